import type { LibraryView } from "../../kernel/library/view.ts";
import type { ProposedEdge, Turn } from "../../kernel/record/rows.ts";
import { copiesCitedBy } from "../drafts/citing.ts";
import { DraftTables, type ProposedArtifact } from "../drafts/record.ts";

/** All that leaned on something, directly or through other things. */
export interface BlastRadius {
  edges: ProposedEdge[];
  replies: Turn[];
  artifacts: ProposedArtifact[];
}

/** What others can lean on, for a work: each of its access copies. */
export function supportsIn({ main }: LibraryView, work: string): string[] {
  return main.copiesOf(work).map(({ id }) => `doc:${id}`);
}

/**
 * Follows reliance outward from `doc:`, `edge:` or `turn:` ids. Each step is one indexed look-up, and for a work the
 * drafts are read too. What was refused or withdrawn is not listed, though what leaned on it is.
 */
export function blastRadius(view: LibraryView, origins: string[]): BlastRadius {
  const { state } = view;
  const reached = new Set(origins);
  const copies = origins.flatMap((id) => /^doc:(.+)/.exec(id)?.[1] ?? []);
  for (const draft of copies.length > 0 ? state.of(DraftTables).proposed.where("kind", "draft") : [])
    if (copiesCitedBy(view, draft, copies).length > 0) reached.add(`artifact:${draft.artifact}`);
  for (const id of reached) {
    for (const { by } of state.map.leaning.where("on", id)) reached.add(by);
  }
  for (const origin of origins) reached.delete(origin);
  const refused = new Set(
    state.items.among([...reached]).flatMap(({ key, status }) => (status === "rejected" ? key : [])),
  );
  const of = (kind: string): string[] =>
    [...reached].flatMap((id) =>
      id.startsWith(`${kind}:`) && !refused.has(id) ? id.slice(kind.length + 1) : [],
    );
  return {
    edges: state.edges.among(of("edge")),
    replies: state.turns.among(of("turn")).filter(({ withdrawn }) => !withdrawn),
    artifacts: state.of(DraftTables).proposed.among(of("artifact")),
  };
}

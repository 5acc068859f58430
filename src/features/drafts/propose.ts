import type { Actor } from "../../base/core/actor.ts";
import { CarrelError } from "../../base/core/errors.ts";
import { sha256 } from "../../base/core/hash.ts";
import { paragraphs } from "../../base/core/words.ts";
import { isPersonalText } from "../../kernel/disclosure/personal.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import type { Drafting } from "../../kernel/record/drafting.ts";
import { bodyOf, describeArtifact } from "./artifact-file.ts";
import { type Artifact, DraftTables, type ProposedArtifact } from "./record.ts";
import { isRefused, withheldUnder } from "./standing.ts";

const PRIVATE = "**Private.** This quotes the library's conversations. Read it through before you share it.";

/** An artifact that has no number yet. */
export interface Manuscript extends Omit<Artifact, "artifact" | "version" | "body"> {
  /** Where it came from, in a sentence of Markdown. */
  provenance: string;
  text: string;
  /** The list of sources that closes the page. */
  references: string;
}

/** The state does not hold an entry's events until it is appended, and one comment may file several versions. */
const PENDING = new WeakMap<Drafting, ProposedArtifact[]>();

/** The version is counted inside the compare-and-swap, so two proposals never share a number or a path. */
export function proposeArtifact(
  draft: Drafting,
  view: LibraryView,
  manuscript: Manuscript,
  { actor, time, reason }: { actor: Actor; time: string; reason: string },
): ProposedArtifact {
  const { state } = draft;
  const { provenance, text, references, ...described } = manuscript;
  const { name, kind } = described;
  const pending = PENDING.get(draft) ?? [];
  const earlier = [...state.of(DraftTables).proposed.where("name", name), ...pending].filter(
    (other) => other.name === name && other.kind === kind,
  );
  const latest = earlier.findLast((other) => !isRefused(state, other));
  if (latest && isSameText(bodyOf(latest), text)) throw unchanged(latest);
  const withheld = withheldUnder(state, manuscript);
  if (withheld) {
    throw new CarrelError(
      "not-allowed",
      `This rests on ${withheld}, which is withheld, so nothing was filed.`,
      "File a text without those words.",
    );
  }

  const version = (earlier.at(-1)?.version ?? 0) + 1;
  const head = `${paragraphs(
    `---\nprivate: ${described.private}\n---`,
    kind === "draft" ? `# ${name}, version ${version}` : `# Review packet ${version} for ${name}`,
    described.private && PRIVATE,
    `${provenance} Filed on ${time.slice(0, 10)}.`,
    "---",
  )}\n\n`;
  const page = `${paragraphs(head + text, references && `## Sources\n\n${references}`)}\n`;
  if (isPersonalText(view, page))
    throw new CarrelError(
      "not-allowed",
      "It names a personal matter, and an artifact is filed in plain text.",
      "File a version without the name.",
    );
  const start = Buffer.byteLength(head);
  const title = `File ${describeArtifact({ ...described, version })}`;
  const proposed: ProposedArtifact = {
    type: "artifact.proposed",
    proposal: draft.proposal({ kind: "artifact", title, reason }, actor),
    artifact: sha256(page),
    ...described,
    version,
    body: { start, end: start + Buffer.byteLength(text) },
    page,
  };
  draft.add({ ...proposed, actor });
  PENDING.set(draft, [...pending, proposed]);
  return proposed;
}

/** A browser and a terminal end the same lines differently. */
export function isSameText(a: string, b: string): boolean {
  const lines = (text: string): string => text.normalize().replace(/\r\n?/g, "\n");
  return lines(a) === lines(b);
}

export function unchanged(artifact: Artifact): CarrelError {
  return new CarrelError(
    "bad-input",
    `That is the same text as ${describeArtifact(artifact)}, so nothing was filed.`,
    "`/drafts` shows where it stands.",
  );
}

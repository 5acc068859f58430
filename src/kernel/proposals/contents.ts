import { jsonFile, readJson } from "../../base/core/hash.ts";
import type { FileWrite, Repository } from "../../base/git/repository.ts";
import { nodeAt } from "../disclosure/personal.ts";
import { CaseFile, casePath } from "../library/case-file.ts";
import { manifestEntryAt, manifestEntryPath } from "../library/manifest.ts";
import type { LibraryView } from "../library/view.ts";
import type { MapNode } from "../map/node.ts";
import type { ProposedFile } from "../record/events/proposals.ts";
import type { Item, Proposal, ProposedEdge } from "../record/rows.ts";
import { kindsOf } from "./item-kind.ts";
import { edgeWrites, nodeWrite } from "./map-files.ts";

export const BRANCH_PREFIX = "proposal/";

export function branchOf(proposal: number): string {
  return `${BRANCH_PREFIX}${proposal}`;
}

export function proposalOn(branch: string | null): number | null {
  return Number(/^proposal\/([1-9]\d*)$/.exec(branch ?? "")?.[1]) || null;
}

export function keysOf(items: Item[]): string[] {
  return items.map(({ key }) => key);
}

export function edgesOf({ state }: LibraryView, items: Item[]): ProposedEdge[] {
  return state.edges.among(
    items.flatMap(({ key }) => (key.startsWith("edge:") ? key.slice("edge:".length) : [])),
  );
}

/** The nodes that these edges join and that the registry lacks. */
export function newNodesOf(view: LibraryView, edges: ProposedEdge[]): MapNode[] {
  const codes = edges.flatMap(({ tuple }) => [tuple.subject, tuple.object]);
  return view.state.nodes
    .among(codes)
    .flatMap(({ code }) => (view.main.registry.get(code) ? [] : (nodeAt(view, code) ?? [])));
}

/** What these items would write on `main`. */
export function filesOf(view: LibraryView, items: Item[]): FileWrite[] {
  const edges = edgesOf(view, items);
  const given = withoutCatalogued(view, items);
  const writes = [
    ...edges.flatMap((edge) => edgeWrites(view, edge)),
    ...newNodesOf(view, edges).map(nodeWrite),
    ...kindsOf(view, items).flatMap(({ kind, id }) => kind.files(view, id)),
    ...given.map(({ path, oid }): FileWrite => (oid ? { path, oid } : { path, remove: true })),
  ];
  return [...new Map(writes.map((write) => [write.path, write])).values()];
}

/** Several proposals may bring files of one work. The first to be merged describes it, and the rest leave that alone. */
function withoutCatalogued({ main }: LibraryView, items: Item[]): ProposedFile[] {
  const files = items.flatMap((item) => item.files ?? []);
  const entries = files.flatMap(({ path }) => manifestEntryAt(path) ?? []);
  const held = new Set(
    (["works", "expressions"] as const).flatMap((kind) => {
      const ids = entries.flatMap((entry) => (entry.kind === kind ? entry.id : []));
      return main.manifest[kind].among(ids).map(({ id }) => manifestEntryPath(kind, id));
    }),
  );
  return files.filter(({ path }) => !held.has(path));
}

export function caseFileOf(proposal: Proposal, items: Item[]): FileWrite {
  const { number, kind, title, reason, basis } = proposal;
  const made: CaseFile = { proposal: number, kind, title, reason, record: basis, items: keysOf(items) };
  return { path: casePath(number), content: jsonFile(made) };
}

export async function caseAt(
  repository: Repository,
  commit: string,
  proposal: number,
): Promise<CaseFile | null> {
  return readJson(await repository.read(commit, casePath(proposal)), CaseFile);
}

import { sha256 } from "../../base/core/hash.ts";
import { parsePointer, pointerTo } from "../../base/core/pointer.ts";
import { isPersonalText } from "../../kernel/disclosure/personal.ts";
import { groundsOf, textFor } from "../../kernel/disclosure/withdrawn.ts";
import type { Source } from "../../kernel/library/approved-main.ts";
import type { MapEdge } from "../../kernel/library/edge-file.ts";
import type { Library } from "../../kernel/library/library.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import { artifactPath } from "../drafts/artifact-file.ts";
import { DraftTables, type ProposedArtifact } from "../drafts/record.ts";
import { Graph } from "../map/queries/graph.ts";

/** All that may go into the reading copy. It is a list of what is allowed, so a new kind of file stays out. */
export interface Shareable {
  graph: Graph;
  sources: Source[];
  edges: MapEdge[];
  artifacts: ProposedArtifact[];
}

export async function shareableIn(library: Library): Promise<Shareable> {
  const graph = new Graph(library);
  const all = library.main.map.all();
  const open = new Set(graph.shown(all).flatMap(({ hash, veiled }) => (veiled ? [] : hash)));
  const edges = graph.edges().filter((edge) => open.has(edge.hash) && hasGrounds(library, edge));
  const personal = all.filter(({ hash }) => !open.has(hash));
  const sources = sourcesIn(library, new Set(personal.flatMap(({ pointers }) => copiesIn(pointers))));
  const copies = new Set(sources.map(({ copy }) => copy.id));
  const artifacts = (await latestArtifacts(library)).filter(
    ({ private: isPrivate, page, sources: rests }) =>
      !isPrivate &&
      !isPersonalText(library, page) &&
      rests.edges.every((hash) => open.has(hash)) &&
      copiesIn(rests.pointers).every((id) => copies.has(id)) &&
      library.state.turns.among(rests.turns).every(({ withdrawn }) => !withdrawn),
  );
  return { graph, sources, edges, artifacts };
}

/** A mechanism may repeat the words of the turn that it came from, so it goes when that turn is withheld. */
function hasGrounds(view: LibraryView, edge: MapEdge): boolean {
  const turns = view.state.turns.among(edge.pointers.map((pointer) => parsePointer(pointer).id));
  return groundsOf(view, edge).length > 0 && turns.every(({ withdrawn }) => withdrawn !== "withheld");
}

/** A publication is no secret for naming a condition. A note that names it, or is the evidence for it, may be. */
function sourcesIn(view: LibraryView, personalEvidence: Set<string>): Source[] {
  const { main } = view;
  return main.works().flatMap((work) => {
    const sources = main.copiesOf(work.id).flatMap(({ id }) => main.source(id) ?? []);
    const isPersonal = ({ copy }: Source): boolean =>
      personalEvidence.has(copy.id) ||
      isPersonalText(
        view,
        [work.title, ...work.authors, textFor("person", view, pointerTo("doc", copy.id))].join("\n"),
      );
    return work.species === "note" && sources.some(isPersonal) ? [] : sources;
  });
}

/** The newest version of each that is on approved `main` as it was proposed, private or not. */
async function latestArtifacts({ repository, state, main }: Library): Promise<ProposedArtifact[]> {
  const files = new Map(
    (await repository.list(main.commit, "artifacts")).map(({ path, oid }) => [path, oid]),
  );
  const latest = new Map<string, ProposedArtifact>();
  for (const artifact of state.of(DraftTables).proposed.all())
    if (files.has(artifactPath(artifact))) latest.set(`${artifact.name} ${artifact.kind}`, artifact);
  const unaltered: ProposedArtifact[] = [];
  for (const artifact of latest.values()) {
    const page = await repository.readBlob(files.get(artifactPath(artifact)) ?? "");
    if (sha256(page ?? "") === artifact.artifact) unaltered.push(artifact);
  }
  return unaltered;
}

function copiesIn(pointers: string[]): string[] {
  return pointers.map(parsePointer).flatMap(({ kind, id }) => (kind === "doc" ? id : []));
}

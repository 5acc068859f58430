import { sha256 } from "../../base/core/hash.ts";
import { parsePointer, pointerTo } from "../../base/core/pointer.ts";
import { restsOnOpenTurns } from "../../kernel/disclosure/open-grounds.ts";
import { isPersonalText, isPersonalTurn } from "../../kernel/disclosure/personal.ts";
import { isExportedConversation, turnsQuotedInEach } from "../../kernel/disclosure/quoted-turns.ts";
import { groundsOf, textFor } from "../../kernel/disclosure/withdrawn.ts";
import type { Source } from "../../kernel/library/approved-main.ts";
import type { MapEdge } from "../../kernel/library/edge-file.ts";
import type { Library } from "../../kernel/library/library.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import { turnNumber } from "../../kernel/record/paths.ts";
import type { Turn } from "../../kernel/record/rows.ts";
import { artifactPath } from "../drafts/artifact-file.ts";
import { DraftTables, type ProposedArtifact } from "../drafts/record.ts";
import { Graph } from "../map/queries/graph.ts";
import { BackupTables } from "./record.ts";

/** All that may go into the reading copy. It is a list of what is allowed, so a new kind of file stays out. */
export interface Shareable {
  graph: Graph;
  sources: Source[];
  edges: MapEdge[];
  artifacts: ProposedArtifact[];
  /** What would go, if she said that it may. */
  fromTranscript: { sources: Source[]; edges: MapEdge[] };
}

export async function shareableIn(library: Library): Promise<Shareable> {
  const graph = new Graph(library);
  const all = library.main.map.all();
  const open = new Set(graph.shown(all).flatMap(({ hash, veiled }) => (veiled ? [] : hash)));
  const personal = all.filter(({ hash }) => !open.has(hash));
  const isAllowed = (id: string): boolean =>
    library.state.of(BackupTables).allowances.get(id)?.allowed === true;

  const ordinary = sourcesIn(library, new Set(personal.flatMap(({ pointers }) => copiesIn(pointers))));
  const quoting = sourcesQuotingTurns(library, ordinary);
  const unasked = [...quoting.keys()].filter(({ work }) => !isAllowed(work.id));
  // Her leave does not outlast a later `/withhold` or `/personal`.
  const isBarred = (source: Source): boolean =>
    quoting.get(source)?.some((turn) => turn.withdrawn === "withheld" || isPersonalTurn(library, turn)) ??
    false;
  const sources = ordinary.filter((source) => !unasked.includes(source) && !isBarred(source));
  const copies = new Set(sources.flatMap((source) => readingsOf(library, source)));

  const standing = graph.edges().filter((edge) => open.has(edge.hash) && hasGrounds(library, edge));
  const mayGo = (edge: MapEdge): boolean =>
    isAllowed(edge.hash) || copiesIn(groundsOf(library, edge)).some((id) => copies.has(id));
  const edges = standing.filter(mayGo);
  const fromTranscript = {
    sources: unasked.filter((source) => !isBarred(source)),
    edges: standing.filter((edge) => !mayGo(edge)),
  };

  const artifacts = (await latestArtifacts(library)).filter(
    ({ private: isPrivate, page, sources: rests }) =>
      !isPrivate &&
      !isPersonalText(library, page) &&
      rests.edges.every((hash) => open.has(hash)) &&
      copiesIn(rests.pointers).every((id) => copies.has(id)) &&
      library.state.turns.among(rests.turns).every(({ withdrawn }) => !withdrawn),
  );
  return { graph, sources, edges, artifacts, fromTranscript };
}

/**
 * The sources that repeat turns, with those turns. A publication is not one of them, whatever she has quoted from it;
 * nor does a turn count that was said here after the source was added.
 */
function sourcesQuotingTurns(view: LibraryView, sources: Source[]): Map<Source, Turn[]> {
  const { state } = view;
  const unpublished = sources.flatMap((source) => {
    const { species, doi, arxiv, isbn, ssrn } = source.work;
    const text = textFor("person", view, pointerTo("doc", source.copy.id));
    const isExport = isExportedConversation(state, source.copy.id);
    return isExport || species === "note" || !(doi || arxiv || isbn || ssrn)
      ? { source, text, isExport, copies: readingsOf(view, source) }
      : [];
  });
  const quoted = turnsQuotedInEach(state, unpublished);
  return new Map(
    unpublished.flatMap(({ source, isExport }, place): [Source, Turn[]][] => {
      const last = state.items.get(`file:${source.file.id}`)?.turnsBefore ?? Infinity;
      const turns = (quoted[place] ?? []).filter(
        ({ id, kind }) => kind === "imported" || turnNumber(id) <= last,
      );
      return isExport || turns.length > 0 ? [[source, turns]] : [];
    }),
  );
}

function hasGrounds(view: LibraryView, edge: MapEdge): boolean {
  return groundsOf(view, edge).length > 0 && restsOnOpenTurns(view, edge);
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
    return work.species === "note" && sources.some(isPersonal)
      ? []
      : sources.filter(({ copy }) => !main.isReplaced(copy.id));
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

/** Its copy, and those that rereads have replaced. What rests on one of them rests on this source. */
function readingsOf({ main }: LibraryView, { file }: Source): string[] {
  return main.manifest.copies.where("master", file.id).map(({ id }) => id);
}

function copiesIn(pointers: string[]): string[] {
  return pointers.map(parsePointer).flatMap(({ kind, id }) => (kind === "doc" ? id : []));
}

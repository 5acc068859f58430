import { readFileSync } from "node:fs";
import { parse } from "yaml";
import { agent } from "../src/base/core/actor.ts";
import { sha256 } from "../src/base/core/hash.ts";
import { packagePath } from "../src/base/core/package-files.ts";
import { padded } from "../src/base/core/shards.ts";
import { Sqlite } from "../src/base/external/sqlite.ts";
import { FEATURES } from "../src/features.ts";
import { ApprovedMain } from "../src/kernel/library/approved-main.ts";
import type { LibraryView } from "../src/kernel/library/view.ts";
import { Legend } from "../src/kernel/map/legend.ts";
import { nodePath } from "../src/kernel/map/node.ts";
import { renderEdge } from "../src/kernel/map/renderers/v2.ts";
import { edgeGist, edgeHash, type Tuple } from "../src/kernel/map/tuple.ts";
import { Drafting } from "../src/kernel/record/drafting.ts";
import { sealEntry } from "../src/kernel/record/entry.ts";
import { foldCommit } from "../src/kernel/record/fold-commit.ts";
import { entryPath } from "../src/kernel/record/paths.ts";
import { RecordState } from "../src/kernel/record/state.ts";

/** For each of these sizes, one node has so many edges, and one paper is the source of them all. */
export const PROBES = [10, 100, 500];

const LEGEND = Legend.parse(parse(readFileSync(packagePath("library-skeleton", "legend.yml"), "utf8")));
const OPERATORS = ["related", "causes", "correlates", "element"];
const EDGES_PER_ENTRY = 20;
const EDGES_PER_NODE = 4;
const EDGES_PER_REPLY = 10;
const TIME = "2026-01-01T00:00:00Z";
const SCRIBE = agent("scribe");

export type Index = LibraryView & { database: Sqlite };

interface Planned {
  tuple: Tuple;
  paper: string;
  /** Whether a later reply is shown it. */
  recalled: boolean;
}

export const hubOf = (probe: number): string => `hub-${probe}`;
export const paperOf = (name: string): string => `doc:${sha256(name)}`;

/** The probes' edges are scattered among the rest, so that they do not share the index's pages. */
function plan(size: number): Planned[] {
  const nodes = size / EDGES_PER_NODE;
  const edge = (place: number, subject: string, object: number, paper: string): Planned => ({
    tuple: {
      subject,
      operator: OPERATORS[place % OPERATORS.length] ?? "",
      object: `node-${object % nodes}`,
      mechanism: `way-${place}`,
    },
    paper: paperOf(paper),
    recalled: place % EDGES_PER_REPLY === 0,
  });
  const probes = PROBES.flatMap((probe) =>
    Array.from({ length: probe }, (_, place) => edge(place, hubOf(probe), place * 7919, hubOf(probe))),
  );
  const others = Array.from({ length: size - probes.length }, (_, place) =>
    edge(place, `node-${place % nodes}`, place * 7918 + 1, `paper-${Math.floor(place / EDGES_PER_ENTRY)}`),
  );
  return [...probes, ...others]
    .map((planned, place) => ({ planned, order: sha256(String(place)) }))
    .sort((a, b) => (a.order < b.order ? -1 : 1))
    .map(({ planned }) => planned);
}

/** An index with so many approved edges. The record's side is sealed and folded; the tables of `main` are put directly. */
export function syntheticMap(file: string, size: number): Index {
  const database = Sqlite.open(file, 1);
  const index = {
    database,
    state: new RecordState(database, FEATURES),
    main: new ApprovedMain(database, FEATURES),
  };
  for (const { tables } of FEATURES.all("record")) index.state.of(tables);
  const edges = plan(size);
  database.run("PRAGMA cache_size = -1000000");
  database.transaction(() => {
    index.main.ruleFiles.put("legend.yml", { path: "legend.yml", value: LEGEND, text: "", fault: null });
    // With one personal node, queries pay for looking out for it.
    for (const code of new Set(["diary", ...edges.flatMap(({ tuple }) => [tuple.subject, tuple.object])])) {
      const veiled = code === "diary";
      const node = { code, label: code.replace("-", " "), aliases: [], ...(veiled && { personal: "ada" }) };
      index.main.registry.put(code, { ...node, path: nodePath(code, veiled), sameAs: null, veiled });
    }
    for (let start = 0; start < size; start += EDGES_PER_ENTRY)
      shelve(index, edges.slice(start, start + EDGES_PER_ENTRY));
  });
  // Only the building gets that large cache: the next call opens the file with Carrel's own settings.
  database.close();
  return index;
}

/** One entry: a conversation proposes these edges, they are merged, and replies recall some of them. */
function shelve({ state, main }: Index, edges: Planned[]): void {
  const draft = new Drafting(state, (words) => words);
  const conversation = draft.conversation(
    { title: "Notes", template: "default", version: 1, overrides: {} },
    SCRIBE,
  );
  const proposal = draft.proposal({ kind: "edges", title: "Edges", reason: "To measure" }, SCRIBE);
  const items = edges.map(({ tuple, paper, recalled }) => {
    const hash = edgeHash(tuple, LEGEND);
    const filed = { tuple, seq: draft.nextSeq(), filed: TIME, pointers: [`${paper}#0-80`] };
    draft.add({
      type: "edge.proposed",
      proposal,
      edge: hash,
      gist: edgeGist(tuple, LEGEND),
      ...filed,
      conversation,
    });
    const { path } = renderEdge(filed, LEGEND);
    main.map.put(hash, {
      ...filed,
      hash,
      path,
      veiled: false,
      subject: tuple.subject,
      object: tuple.object,
      supersedes: null,
    });
    const answer = { binding: "offline", citations: [], recalled: [hash], framing: [], truncated: false };
    if (recalled)
      draft.turn({ conversation, kind: "reply", text: "So it seems.", answer, actor: agent("performer") });
    return `edge:${hash}`;
  });
  const commit = padded(proposal).padStart(40, "0");
  draft.add({
    type: "proposal.merged",
    proposal,
    head: null,
    items,
    reason: "To measure",
    reasonFrom: "proposal",
    commit,
  });
  const entry = draft.finish({ subject: "Add edges", actor: SCRIBE, reason: "To measure" });
  if (!entry) return;
  const { link } = state.head.get();
  const sealed = { path: entryPath((link?.entry ?? 0) + 1), content: sealEntry(FEATURES, entry, link, TIME) };
  foldCommit(state, {
    commit,
    files: [sealed, ...(entry.files ?? [])].map((one) => ({ ...one, added: true })),
  });
}

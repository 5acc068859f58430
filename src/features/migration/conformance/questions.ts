import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Sqlite } from "../../../base/external/sqlite.ts";
import { FeatureList } from "../../../kernel/feature-list.ts";
import { ApprovedMain } from "../../../kernel/library/approved-main.ts";
import type { FiledEdge } from "../../../kernel/map/filing.ts";
import { type Legend, SUPERSEDES } from "../../../kernel/map/legend.ts";
import { edgeAt, edgeHash } from "../../../kernel/map/tuple.ts";
import { RecordState } from "../../../kernel/record/state.ts";
import { Graph } from "../../map/queries/graph.ts";
import { neighbours, route } from "../../map/queries/walks.ts";
import type { Question } from "./protocol.ts";

export interface SmallMap {
  legend: Legend;
  edges: FiledEdge[];
  personal: string[];
}

export type Ask = (map: SmallMap, question: Question) => unknown;

/** Each map is loaded into a scratch index, so that the code behind `carrel map` is what answers. */
export function withScratchIndex<Result>(work: (ask: Ask) => Result): Result {
  const folder = mkdtempSync(join(tmpdir(), "carrel-golden-"));
  const database = Sqlite.open(join(folder, "index.sqlite"), 1);
  const none = new FeatureList({});
  const [state, main] = [new RecordState(database, none), new ApprovedMain(database, none)];
  try {
    return work((map, question) =>
      database.transaction(() => {
        loadMap(main, map);
        return answer(new Graph({ state, main }), question);
      }),
    );
  } finally {
    database.close();
    rmSync(folder, { recursive: true, force: true });
  }
}

function loadMap(main: ApprovedMain, { legend, edges, personal }: SmallMap): void {
  for (const { hash } of main.map.all()) main.map.delete(hash);
  for (const { code } of main.registry.all()) main.registry.delete(code);
  main.ruleFiles.put("legend.yml", { path: "legend.yml", value: legend, text: "", fault: null });
  for (const code of personal)
    main.registry.put(code, {
      code,
      label: code,
      aliases: [],
      personal: code,
      path: "",
      sameAs: null,
      veiled: true,
    });
  for (const edge of edges) {
    const { subject, operator, object } = edge.tuple;
    const hash = edgeHash(edge.tuple, legend);
    const supersedes = operator === SUPERSEDES ? edgeAt(object) : null;
    main.map.put(hash, { ...edge, hash, path: "", veiled: false, subject, object, supersedes });
  }
}

function answer(graph: Graph, question: Question): unknown {
  switch (question.ask) {
    case "standing":
      return graph.edges().map(({ seq }) => seq);
    case "path":
      return route(graph, question.from, question.to, {}).steps?.map(({ edge }) => edge.seq) ?? null;
    case "neighbours":
      return neighbours(graph, question.node)
        .map(({ distance, direction, edge, to }) => `${distance} ${direction} ${edge.tuple.operator} ${to}`)
        .sort((a, b) => Buffer.compare(Buffer.from(a), Buffer.from(b)));
  }
}

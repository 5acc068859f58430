import { z } from "zod";
import { CarrelError } from "../../base/core/errors.ts";
import { operatorsForAgents } from "../../kernel/agents/candidates.ts";
import { legible } from "../../kernel/disclosure/reading.ts";
import type { Loss } from "../../kernel/disclosure/retracted.ts";
import { groundsOf } from "../../kernel/disclosure/withdrawn.ts";
import type { ReadOnlyLibrary } from "../../kernel/library/library.ts";
import { groundsInScope, isSourceInScope } from "../../kernel/library/view.ts";
import { shortSeq } from "../../kernel/map/filing.ts";
import type { Operator } from "../../kernel/map/legend.ts";
import { operation } from "../../kernel/operations/operation.ts";
import { type EdgeStatus, sentence } from "./edges.ts";
import { mapNeighbours, mapPath, mapSearch } from "./explore.ts";
import { Graph } from "./queries/graph.ts";
import { mapRead } from "./read.ts";
import { mapDisagreements, mapSpan } from "./surveys.ts";

const Words = z.string().trim().min(1).max(500);

const KEPT_TO = "\n\nThis conversation is kept to some works, so edges that rest on others were left out.";

const MapQuestion = z.object({
  ask: z.enum(["search", "neighbours", "path", "evidence", "disagreements", "span", "legend"]),
  about: Words.optional().describe(
    "For search, some words. For neighbours and path, a node. For evidence, edge numbers, such as 42 45-47.",
  ),
  to: Words.optional().describe("For path: the node at which it ends."),
  operator: Words.optional().describe("For neighbours and path: follow only this operator."),
  anyDirection: z.boolean().optional().describe("For path: also cross edges backwards."),
  limit: z.int().min(1).max(100).default(20).describe("For search, evidence and span: the most edges."),
});

export const ASKING_THE_MAP = {
  name: "query_map",
  does: "asks the map of what the researcher has concluded: for edges by their words, a node's neighbours, a path between two nodes, the evidence behind edges, standing disagreements, the edges that span the most distant subjects, or the legend of operators",
  sees: "map",
  input: MapQuestion,
} as const;

type Answered =
  | { answer: string }
  | { operators: Operator[] }
  | {
      edges: { edge: string; says: string; status: EdgeStatus; lostEvidence?: Loss; pointers: string[] }[];
      more: number;
    };

/** Every query goes through `Graph`, in which nothing personal is to be found. */
export function askMap(library: ReadOnlyLibrary, question: z.output<typeof MapQuestion>): Answered {
  const { ask, operator, anyDirection = false, limit } = question;
  const answer = ({ text }: { text: string }): Answered => ({ answer: legible(text) });
  const needed = (field: "about" | "to"): string => {
    const value = question[field];
    if (value) return value;
    throw new CarrelError("usage", `A question of the kind "${ask}" needs "${field}".`, "Ask again with it.");
  };
  switch (ask) {
    case "search":
      return answer(mapSearch(library, needed("about"), limit));
    case "neighbours":
      return answer(mapNeighbours(library, needed("about"), operator));
    case "path":
      return answer(mapPath(library, needed("about"), needed("to"), { operator, anyDirection }));
    case "disagreements":
      return answer(mapDisagreements(library));
    case "span":
      return answer(mapSpan(library, limit));
    case "legend":
      return { operators: operatorsForAgents(library.main.rules.legend()) };
    case "evidence": {
      const graph = new Graph(library);
      const edges = graph.inScope(mapRead(library, [needed("about")]).value.edges);
      return {
        edges: edges.slice(0, limit).map((edge) => ({
          edge: edge.seq,
          says: legible(sentence(graph, edge)),
          status: edge.status,
          ...(edge.lostEvidence && { lostEvidence: edge.lostEvidence }),
          pointers: groundsInScope(library, groundsOf(library, edge)),
        })),
        more: Math.max(0, edges.length - limit),
      };
    }
  }
}

export const mapTool = operation({
  ...ASKING_THE_MAP,
  needs: "reader",
  run: ({ library }, question) => askMap(library, question),
  labelled(answered, sources, { library, sights = [] }) {
    const scope = library.only ? [KEPT_TO] : [];
    if ("answer" in answered) return [answered.answer, ...scope];
    if ("operators" in answered) return [JSON.stringify(answered.operators)];
    const mayRead = (pointer: string): boolean =>
      pointer.startsWith("doc:")
        ? sights.includes("holdings") && isSourceInScope(library, pointer)
        : sights.includes("transcript");
    return [
      ...answered.edges.flatMap(({ edge, says, status, pointers }) => [
        `Edge ${shortSeq(edge)} (${status}): ${says}\n\n`,
        ...pointers.filter(mayRead).flatMap((pointer) => sources.show(pointer)),
      ]),
      answered.more > 0 ? `${answered.more} more edges are not shown.` : "",
      ...scope,
    ];
  },
  on: { tool: {} },
});

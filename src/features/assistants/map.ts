import { z } from "zod";
import { CarrelError } from "../../base/core/errors.ts";
import { operatorsForAgents } from "../../kernel/agents/candidates.ts";
import { groundsOf } from "../../kernel/disclosure/withdrawn.ts";
import { operation } from "../../kernel/operations/operation.ts";
import { sentence } from "../map/edges.ts";
import { mapNeighbours, mapPath, mapSearch } from "../map/explore.ts";
import { Graph } from "../map/queries/graph.ts";
import { mapRead } from "../map/read.ts";
import { mapDisagreements, mapSpan } from "../map/surveys.ts";
import { give } from "./passages.ts";

const Words = z.string().trim().min(1).max(500);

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

/** Every query goes through `Graph`, in which nothing personal is to be found. */
export const queryMap = operation({
  name: "query_map",
  does: "Asks the map of what the researcher has concluded: search for edges, a node's neighbours, a path between two nodes, the evidence behind edges, standing disagreements, the edges that span the most distant subjects, or the legend of operators.",
  needs: "assistant",
  input: MapQuestion,
  run({ assistant }, question): object {
    assistant.assertSees("map");
    const { library } = assistant;
    const { ask, operator, anyDirection = false, limit } = question;
    const answer = ({ text }: { text: string }): object => ({ answer: assistant.discreet(text) });
    const needed = (field: "about" | "to"): string => {
      const value = question[field];
      if (value) return value;
      throw new CarrelError(
        "usage",
        `A question of the kind "${ask}" needs "${field}".`,
        "Ask again with it.",
      );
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
        const [graph, { edges }] = [new Graph(library), mapRead(library, [needed("about")]).value];
        return {
          edges: edges.slice(0, limit).map((edge) => ({
            edge: edge.seq,
            says: assistant.discreet(sentence(graph, edge)),
            status: edge.status,
            ...(edge.lostEvidence && { lostEvidence: edge.lostEvidence }),
            passages: give(assistant, groundsOf(library, edge)),
          })),
          more: Math.max(0, edges.length - limit),
        };
      }
    }
  },
  on: { mcp: {} },
});

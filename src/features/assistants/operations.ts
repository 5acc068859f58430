import { z } from "zod";
import { operation } from "../../kernel/operations/operation.ts";
import { MapQuestion, queryMap } from "./map.ts";
import { readPassage } from "./passages.ts";
import { proposeEdge, Suggestion } from "./propose.ts";
import { recordTurn } from "./record-turn.ts";
import { PLACES, searchFor } from "./search.ts";
import { verifyFor } from "./verify.ts";

export const ASSISTANT_OPERATIONS = [
  operation({
    name: "search",
    does: "Keyword search of the researcher's sources (holdings) and past conversations (transcript). Gives numbered passages, best first.",
    needs: "assistant",
    input: z.object({
      query: z.string().trim().min(1).max(2000),
      in: z.enum(PLACES).optional().describe("By default, wherever your role may see."),
      limit: z.int().min(1).max(25).default(5).describe("The most passages from each place."),
    }),
    run: ({ assistant }, { query, in: place, limit }) => searchFor(assistant, query, place, limit),
    on: { mcp: {} },
  }),
  operation({
    name: "read_passage",
    does: "Reads the text at a pointer. Change its byte range to read around a passage, or leave the range off to read from the start. `next` points to the rest of a long text.",
    needs: "assistant",
    input: z.object({ pointer: z.string().max(200).describe("Such as doc:<id>#120-188, or turn:t12.") }),
    run: ({ assistant }, { pointer }) => readPassage(assistant, pointer),
    on: { mcp: {} },
  }),
  operation({
    name: "verify_claim",
    does: "Has the library's verifier rule on each claim of a text, by the holdings. When checkedBy is `offline`, that is only a quotation check, which misses paraphrase. The text and the rulings are recorded, and it may spend the researcher's model budget.",
    needs: "assistant",
    input: z.object({ text: z.string() }),
    run: ({ assistant, session }, { text }) => verifyFor(assistant, session, text),
    on: { mcp: { adds: true } },
  }),
  operation({
    name: "query_map",
    does: "Asks the map of what the researcher has concluded: search for edges, a node's neighbours, a path between two nodes, the evidence behind edges, standing disagreements, the edges that span the most distant subjects, or the legend of operators.",
    needs: "assistant",
    input: MapQuestion,
    run: ({ assistant }, question) => queryMap(assistant, question),
    on: { mcp: {} },
  }),
  operation({
    name: "record_turn",
    does: "Puts your words on the library's permanent record, under your name. Nobody answers them, commands in them are not obeyed, and they are never evidence.",
    needs: "assistant",
    input: z.object({ text: z.string() }),
    run: ({ assistant, session }, { text }) => recordTurn(assistant, session, text),
    on: { mcp: { adds: true } },
  }),
  operation({
    name: "propose_edge",
    does: "Proposes one edge for the map, resting on passages that you were given. It waits for the researcher: you cannot approve or merge it.",
    needs: "assistant",
    input: Suggestion,
    run: ({ assistant, session }, suggestion) => proposeEdge(assistant, session, suggestion),
    on: { mcp: { adds: true } },
  }),
];

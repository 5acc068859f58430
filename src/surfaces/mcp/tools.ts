import type { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";
import { z } from "zod";
import { CarrelError, messageOf } from "../../base/core/errors.ts";
import { MapQuestion, queryMap } from "../../features/assistants/map.ts";
import { readPassage } from "../../features/assistants/passages.ts";
import { proposeEdge, Suggestion } from "../../features/assistants/propose.ts";
import { recordTurn } from "../../features/assistants/record-turn.ts";
import { PLACES, searchFor } from "../../features/assistants/search.ts";
import { verifyFor } from "../../features/assistants/verify.ts";
import type { Assistant } from "../../kernel/operations/assistant.ts";
import type { Session } from "../../kernel/operations/session.ts";

const READS = { readOnlyHint: true, openWorldHint: false };
const ADDS = { readOnlyHint: false, destructiveHint: false, openWorldHint: false };

export function addTools(server: McpServer, caller: () => Assistant, warn: (message: string) => void): void {
  async function answer(work: (assistant: Assistant, session: Session) => object): Promise<CallToolResult> {
    const assistant = caller();
    const json = (value: object): CallToolResult => ({
      content: [{ type: "text", text: JSON.stringify(value) }],
    });
    try {
      return json(await assistant.attend((session) => work(assistant, session)));
    } catch (thrown) {
      const foreseen = thrown instanceof CarrelError;
      // What was not foreseen could quote anything, so only her own log has it.
      if (!foreseen) warn(messageOf(thrown));
      const error = foreseen
        ? { code: thrown.code, message: assistant.discreet(thrown.message) }
        : { code: "internal", message: "Something unexpected happened. The server's log says what." };
      return { ...json({ error }), isError: true };
    }
  }

  server.registerTool(
    "search",
    {
      description:
        "Keyword search of the researcher's sources (holdings) and past conversations (transcript). Gives numbered passages, best first.",
      inputSchema: {
        query: z.string().trim().min(1).max(2000),
        in: z.enum(PLACES).optional().describe("By default, wherever your role may see."),
        limit: z.int().min(1).max(25).default(5).describe("The most passages from each place."),
      },
      annotations: READS,
    },
    ({ query, in: place, limit }) => answer((assistant) => searchFor(assistant, query, place, limit)),
  );
  server.registerTool(
    "read_passage",
    {
      description:
        "Reads the text at a pointer. Change its byte range to read around a passage, or leave the range off to read from the start. `next` points to the rest of a long text.",
      inputSchema: { pointer: z.string().max(200).describe("Such as doc:<id>#120-188, or turn:t12.") },
      annotations: READS,
    },
    ({ pointer }) => answer((assistant) => readPassage(assistant, pointer)),
  );
  server.registerTool(
    "verify_claim",
    {
      description:
        "Has the library's verifier rule on each claim of a text, by the holdings. When checkedBy is `offline`, that is only a quotation check, which misses paraphrase. The text and the rulings are recorded, and it may spend the researcher's model budget.",
      inputSchema: { text: z.string() },
      annotations: ADDS,
    },
    ({ text }) => answer((assistant, session) => verifyFor(assistant, session, text)),
  );
  server.registerTool(
    "query_map",
    {
      description:
        "Asks the map of what the researcher has concluded: search for edges, a node's neighbours, a path between two nodes, the evidence behind edges, standing disagreements, the edges that span the most distant subjects, or the legend of operators.",
      inputSchema: MapQuestion.shape,
      annotations: READS,
    },
    (question) => answer((assistant) => queryMap(assistant, question)),
  );
  server.registerTool(
    "record_turn",
    {
      description:
        "Puts your words on the library's permanent record, under your name. Nobody answers them, commands in them are not obeyed, and they are never evidence.",
      inputSchema: { text: z.string() },
      annotations: ADDS,
    },
    ({ text }) => answer((assistant, session) => recordTurn(assistant, session, text)),
  );
  server.registerTool(
    "propose_edge",
    {
      description:
        "Proposes one edge for the map, resting on passages that you were given. It waits for the researcher: you cannot approve or merge it.",
      inputSchema: Suggestion.shape,
      annotations: ADDS,
    },
    (suggestion) => answer((assistant, session) => proposeEdge(assistant, session, suggestion)),
  );
}

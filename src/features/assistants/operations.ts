import { z } from "zod";
import { CarrelError } from "../../base/core/errors.ts";
import { inMib, LIMITS } from "../../base/core/limits.ts";
import { pointerTo } from "../../base/core/pointer.ts";
import { UNNAMED } from "../../kernel/disclosure/personal.ts";
import { draftRemoval, removalText, withoutKeys } from "../../kernel/library/pasted-secrets.ts";
import type { Assistant } from "../../kernel/operations/assistant.ts";
import { operation } from "../../kernel/operations/operation.ts";
import { assertPrivate, type Session } from "../../kernel/operations/session.ts";
import type { ClaimVerdict } from "../../kernel/record/events/agents.ts";
import { Search } from "../../kernel/search/search.ts";
import { verifyTexts } from "../verification/verify.ts";
import { MapQuestion, queryMap } from "./map.ts";
import { give, type Passage, readPassage } from "./passages.ts";
import { proposeEdge, Suggestion } from "./propose.ts";

export const PLACES = ["holdings", "transcript"] as const;
export type Place = (typeof PLACES)[number];

/** Without a place, it looks wherever the role may see. Her sources come before what was said about them. */
export function searchFor(
  assistant: Assistant,
  query: string,
  place: Place | undefined,
  limit: number,
): { holdings?: Passage[]; transcript?: Passage[] } {
  const seen = PLACES.filter((one) => assistant.sees(one));
  if (place || seen.length === 0) assistant.assertSees(place ?? "holdings");
  // The hits for a personal name would show where it stands, however well they were masked.
  const words = assistant.discreet(query).replaceAll(UNNAMED, " ");
  const search = new Search(assistant.library);
  const found = (one: Place): string[] =>
    search.find(words, one === "holdings" ? "store" : one, limit).map(({ pointer }) => pointer);
  return Object.fromEntries((place ? [place] : seen).map((one) => [one, give(assistant, found(one))]));
}

export interface CheckedText {
  score: number | null;
  /** Why there is no score. */
  unscored: string | null;
  checkedBy: string;
  claims: { text: string; verdict: ClaimVerdict; grounds: string; evidence: Passage[] }[];
  /** Claims past the most that one verification takes. */
  skipped: number;
}

export async function verifyFor(assistant: Assistant, session: Session, text: string): Promise<CheckedText> {
  assistant.assertSees("holdings");
  const [verified] = await verifyTexts(session, [assistant.discreet(text)]);
  if (!verified) throw new Error("a text was given, and none was verified");
  const { score, unscored, binding, rulings, skipped } = verified.verification;
  return {
    score,
    unscored: unscored && assistant.discreet(unscored.message),
    checkedBy: binding,
    claims: rulings.map(({ claim, verdict, grounds, evidence }) => ({
      text: verified.wordsOf(claim),
      verdict,
      grounds: assistant.discreet(grounds),
      evidence: give(assistant, evidence),
    })),
    skipped,
  };
}

/** It is an aside, to which nothing is owed: so no command in it is obeyed, and no role is made to answer. */
export async function recordTurn(
  assistant: Assistant,
  session: Session,
  text: string,
): Promise<{ conversation: string; turn: string; note?: string }> {
  if (!text.trim()) throw new CarrelError("bad-input", "The turn is empty.", "Give the words to record.");
  if (Buffer.byteLength(text) > LIMITS.messageBytes)
    throw new CarrelError(
      "over-limit",
      `The turn is over the limit of ${inMib(LIMITS.messageBytes)}, and was not recorded.`,
      "Record it in parts.",
    );
  await assertPrivate(session);
  const { library, actor } = session;
  const heading = { subject: "Record an assistant's turn", actor, reason: `${actor.name} asked` };
  const recorded = await library.append(heading, (draft) => {
    const conversation = assistant.conversationIn(draft);
    const { text: words, removed } = withoutKeys(library, text);
    const id = draft.turn({ conversation, kind: "aside", actor, text: words });
    const removal = { removed, about: `turn:${id}`, place: `The assistant's turn ${id}` };
    draftRemoval(draft, removal);
    return { conversation, turn: pointerTo("turn", id), ...(removed > 0 && { note: removalText(removal) }) };
  });
  assistant.conversation = recorded.conversation;
  return recorded;
}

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

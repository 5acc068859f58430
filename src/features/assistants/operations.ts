import { z } from "zod";
import { CarrelError } from "../../base/core/errors.ts";
import { inMib, LIMITS } from "../../base/core/limits.ts";
import { pointerTo } from "../../base/core/pointer.ts";
import { UNNAMED } from "../../kernel/disclosure/personal.ts";
import { draftRemoval, removalText, withoutKeys } from "../../kernel/library/pasted-secrets.ts";
import { operation } from "../../kernel/operations/operation.ts";
import { assertPrivate } from "../../kernel/operations/session.ts";
import { retractedNamed } from "../../kernel/search/retracted-works.ts";
import type { Scope } from "../../kernel/search/words-index.ts";
import { ASKING_THE_MAP, askMap } from "../map/ask.ts";
import { keptTo, searchOf, Works } from "../search/in-works.ts";
import { verifyTexts } from "../verification/verify.ts";
import { give, mayRead, type Passage, readPassage } from "./passages.ts";
import { proposeEdge } from "./propose.ts";

const PLACES = ["holdings", "transcript"] as const;
const SIFTED_FOR_OWN_TURNS = 1000;

/** Without a place, it looks wherever the role may see. Her sources come before what was said about them. */
const search = operation({
  name: "search",
  does: "Search of the researcher's sources (holdings) and past conversations (transcript; only your own turns, unless she has allowed more). Gives numbered passages, best first.",
  needs: "assistant",
  input: z.object({
    query: z.string().trim().min(1).max(2000),
    in: z.enum(PLACES).optional().describe("By default, wherever your role may see."),
    work: Works,
    limit: z.int().min(1).max(25).default(5).describe("The most passages from each place."),
  }),
  async run({ assistant }, { query, in: asked, work, limit }) {
    const place = work ? "holdings" : asked;
    if (work) assistant.assertSees("holdings");
    // The hits for a personal name would show where it stands, however well they were masked.
    const words = assistant.discreet(query).replaceAll(UNNAMED, " ");
    const notes: string[] = [];
    const index = await keptTo(await searchOf(assistant.library, (note) => notes.push(note)), work);
    const found = async (scope: Scope, among: number): Promise<Passage[]> => {
      const pointers = (await index.seek(words, scope, among)).map(({ pointer }) => pointer);
      return give(assistant, pointers.filter((one) => mayRead(assistant, one)).slice(0, limit));
    };
    const seesAll = assistant.sees("transcript");
    const holdings = place !== "transcript" && assistant.sees("holdings") && (await found("store", limit));
    const turns =
      place === "holdings" ? [] : await found("transcript", seesAll ? limit : SIFTED_FOR_OWN_TURNS);
    const transcript = ((seesAll && place !== "holdings") || turns.length > 0) && turns;
    if (!holdings && !transcript) assistant.assertSees(place ?? "holdings");
    const retracted = holdings ? retractedNamed(assistant.library, words) : [];
    return {
      ...(holdings && { holdings }),
      ...(transcript && { transcript }),
      ...(retracted.length > 0 && { retracted }),
      ...(notes.length > 0 && { notes }),
    };
  },
  on: { mcp: {} },
});

const read = operation({
  name: "read_passage",
  does: "Reads the text at a pointer. Change its byte range to read around a passage, or leave the range off to read from the start. `next` points to the rest of a long text.",
  needs: "assistant",
  input: z.object({ pointer: z.string().max(200).describe("Such as doc:<id>#120-188, or turn:t12.") }),
  run: ({ assistant }, { pointer }) => readPassage(assistant, pointer),
  on: { mcp: {} },
});

const queryMap = operation({
  ...ASKING_THE_MAP,
  does: `It ${ASKING_THE_MAP.does}.`,
  needs: "assistant",
  run({ assistant }, question): object {
    const answered = askMap(assistant.library, question);
    if (!("edges" in answered)) return answered;
    const edges = answered.edges.map(({ pointers, ...edge }) => ({
      ...edge,
      passages: give(assistant, pointers),
    }));
    return { ...answered, edges };
  },
  on: { mcp: {} },
});

const verifyClaim = operation({
  name: "verify_claim",
  does: "Has the library's verifier rule on each claim of a text, by the holdings. When checkedBy is `offline`, that is a quotation check, and a small local entailment model where one is installed. Both miss much paraphrase. The text and the rulings are recorded, and it may spend the researcher's model budget.",
  needs: "assistant",
  input: z.object({ text: z.string() }),
  async run({ assistant, session }, { text }) {
    assistant.assertSees("holdings");
    const [verified] = await verifyTexts(session, [assistant.discreet(text)]);
    if (!verified) throw new Error("a text was given, and none was verified");
    const { score, unscored, binding, rulings, skipped } = verified.verification;
    return {
      score,
      unscored: unscored && assistant.discreet(unscored.message),
      checkedBy: binding,
      claims: rulings.map(verified.listed).map(({ grounds, evidence, cites: _, ...claim }) => ({
        ...claim,
        grounds: assistant.discreet(grounds),
        evidence: give(assistant, evidence),
      })),
      skipped,
    };
  },
  on: { mcp: { adds: true } },
});

/** The turn is recorded as an aside, so no command in it is obeyed, and no role answers it. */
const recordTurn = operation({
  name: "record_turn",
  does: "Puts your words on the library's permanent record, under your name. Nobody answers them, commands in them are not obeyed, and they are never evidence.",
  needs: "assistant",
  input: z.object({ text: z.string() }),
  async run({ assistant, session }, { text }) {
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
      return {
        conversation,
        turn: pointerTo("turn", id),
        ...(removed > 0 && { note: removalText(removal) }),
      };
    });
    assistant.conversation = recorded.conversation;
    return recorded;
  },
  on: { mcp: { adds: true } },
});

export const ASSISTANT_OPERATIONS = [search, read, verifyClaim, queryMap, recordTurn, proposeEdge];

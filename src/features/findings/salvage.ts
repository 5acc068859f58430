import { actorKey } from "../../base/core/actor.ts";
import { CarrelError, misuse } from "../../base/core/errors.ts";
import { plain } from "../../base/core/markdown-text.ts";
import { parsePointer } from "../../base/core/pointer.ts";
import { bullets, count, paragraphs } from "../../base/core/words.ts";
import { shareText } from "../../kernel/agents/sources.ts";
import { quotable, turnText } from "../../kernel/disclosure/withdrawn.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import type { SlashCommand } from "../../kernel/operations/slash-command.ts";
import { quotationOf } from "../../kernel/proposals/display/quotation.ts";
import type { Turn } from "../../kernel/record/rows.ts";
import type { RecordState } from "../../kernel/record/state.ts";
import type { Search } from "../../kernel/search/search.ts";
import { termsOf } from "../../kernel/search/terms.ts";
import { FindingTables, type ScoreOverride } from "./record.ts";
import { turnLink } from "./text.ts";

const SHOWN = 8;
const HITS_SIFTED = 300;
const TURNS_LOOKED_BACK = 100;
const SCORING = /^(?:(?:turn:)?(?<id>t\d+)[,:]?\s+)?(?<score>\d{1,3})\s?%?(?:[,:;.]?\s+(?<reason>\S.*))?$/is;

interface Unused {
  pointer: string;
  turn: string;
}

export const score: SlashCommand = {
  name: "score",
  takes: "[TURN] 0-100 REASON",
  does: "puts your own score beside the verifier's, on the last reply or another",
  run({ worker: { library }, turn, conversation, argument }) {
    const { id, score: written, reason } = SCORING.exec(argument)?.groups ?? {};
    if (!written || Number(written) > 100) throw misuse(score, "Give a whole number from 0 to 100.");
    if (!reason) throw misuse(score, "Say why.");
    return (draft) => {
      const { turns } = draft.state;
      const named = id
        ? turns.among([id.toLowerCase()])
        : turns.last("conversation", conversation.id, TURNS_LOOKED_BACK);
      const reply = named.findLast(({ kind, withdrawn }) => kind === "reply" && !withdrawn);
      if (!reply) {
        const remedy = "Name one by the id that stands under it, as in `/score t12 90 REASON`.";
        throw new CarrelError("not-found", "There is no such reply to score.", remedy);
      }
      const override = { turn: reply.id, score: Number(written), reason, command: turn.id };
      const last = draft.state.of(FindingTables).overrides.get(`${reply.id} ${actorKey(turn.actor)}`);
      if (last?.score !== override.score || last.reason !== reason)
        draft.add({ type: "score.overridden", ...override, actor: turn.actor });
      return `${turnLink(library, reply.id)} now shows your score, ${override.score}%. The verifier gave ${verifiersScore(reply)}, which stays on the record.`;
    };
  },
};

export const salvage: SlashCommand = {
  name: "salvage",
  takes: "[WORDS]",
  does: "searches passages that were retrieved and not used, and scores that were overridden",
  run({ worker: { library, search }, conversation, argument }) {
    const { state } = library;
    const found = argument ? unusedMatching(state, search, argument) : unusedLately(state, conversation.id);
    const passages = [...new Map(found.map((unused) => [unused.pointer, unused])).values()].filter(
      ({ pointer, turn }) => quotable(library, pointer) && isKept(state, turn),
    );
    const overridden = state.of(FindingTables).overrides.all().reverse();
    const overrides = overridden.filter((one) => isKept(state, one.turn) && mentions(state, one, argument));
    if (passages.length + overrides.length === 0)
      return `Nothing ${argument ? "with those words " : ""}was left unused, and no such score was overridden.`;
    const heading = (found: number, what: string): string | false =>
      found > 0 && `### ${what}${found > SHOWN ? `: ${SHOWN} of ${count(found, "match", "matches")}` : ""}`;
    const quotation = ({ pointer, turn }: Unused): string =>
      `${quotationOf(library, pointer)}, retrieved for ${turnLink(library, turn)}`;
    return paragraphs(
      heading(passages.length, "Retrieved, and not used"),
      ...passages.slice(0, SHOWN).map(quotation),
      heading(overrides.length, "Scores that were overridden"),
      bullets(overrides.slice(0, SHOWN).map((override) => overrideLine(library, override))),
    );
  },
};

function verifiersScore(reply: Turn | null): string {
  const given = reply?.verified?.verification.score;
  return typeof given === "number" ? `${given}%` : "no score";
}

/** What was retrieved for a withdrawn question would hint at it. */
function isKept({ turns }: RecordState, id: string): boolean {
  const reply = turns.get(id);
  return reply?.withdrawn === null && !turns.get(reply.answers ?? "")?.withdrawn;
}

function unusedMatching(state: RecordState, search: Search, words: string): Unused[] {
  return search.find(words, "store", HITS_SIFTED).flatMap((hit) =>
    state
      .of(FindingTables)
      .unused.where("source", parsePointer(hit.pointer).id)
      .filter(({ pointer }) => shareText(pointer, hit.pointer)),
  );
}

/** Newest first: from this conversation, or if it has had no reply, from the library's last turns. */
function unusedLately({ turns, counters, conversations }: RecordState, conversation: string): Unused[] {
  const last = counters.get().turn;
  const recent = conversations.get(conversation)?.replies
    ? turns.last("conversation", conversation, TURNS_LOOKED_BACK)
    : turns.among(Array.from({ length: TURNS_LOOKED_BACK }, (_, back) => `t${last - back}`));
  return recent
    .reverse()
    .flatMap(({ id, answer }) => (answer?.unused ?? []).map((pointer) => ({ pointer, turn: id })));
}

/** Whether the reply, its question and the person's reason hold all these words between them. */
function mentions(state: RecordState, { turn, command = "" }: ScoreOverride, words: string): boolean {
  const said = state.turns.among([turn, state.turns.get(turn)?.answers ?? "", command]);
  const terms = new Set(said.flatMap((one) => (one.withdrawn ? [] : termsOf(turnText(state, one)))));
  return termsOf(words).every((term) => terms.has(term));
}

function overrideLine(view: LibraryView, { turn, score, by, time, command }: ScoreOverride): string {
  const why = command ? ` (reason in ${turnLink(view, command)})` : "";
  return `${turnLink(view, turn)}: the verifier gave ${verifiersScore(view.state.turns.get(turn))}, and ${plain(by.name)} gave ${score}% on ${time.slice(0, 10)}${why}.`;
}

import { LIMITS } from "../../base/core/limits.ts";
import type { Sqlite } from "../../base/external/sqlite.ts";
import type { TurnKind } from "../record/events/conversation.ts";
import type { Turn } from "../record/rows.ts";
import type { RecordState } from "../record/state.ts";
import { mannerMarks } from "./marks.ts";
import { passagesOf } from "./passages.ts";
import { indexForm } from "./terms.ts";
import { timeMarks } from "./times.ts";
import { KEYS_PER_CONVERSATION } from "./words-index.ts";
import type { WordsWriter } from "./words-writer.ts";

const WHOLE_TURN_BYTES = 1500;
const SEARCHED_KINDS: TurnKind[] = ["message", "aside", "reply", "imported"];
/** A command is given keys with no words, since it may become an aside once it has run. */
const KEYED_KINDS: TurnKind[] = [...SEARCHED_KINDS, "command"];

interface Progress {
  turns: number;
  /** The record's commit when withdrawals and changes of kind were last looked at. */
  head: string | null;
}

/** Indexes up to `most` new turns, and says whether any remain. Once none does, it indexes changed turns again. */
export function indexTurns(state: RecordState, database: Sqlite, words: WordsWriter, most: number): boolean {
  database.run(
    "CREATE TABLE IF NOT EXISTS turns_indexed (only INTEGER PRIMARY KEY, turns INTEGER, head TEXT)",
  );
  database.run("CREATE TABLE IF NOT EXISTS turns_revised (change TEXT PRIMARY KEY) WITHOUT ROWID");
  const done = database.get<Progress>("SELECT * FROM turns_indexed") ?? { turns: 0, head: null };
  const [{ turn: last }, { commit }] = [state.counters.get(), state.head.get()];
  if (done.turns === last && done.head === commit) return false;

  const through = Math.min(last, done.turns + most);
  for (let number = done.turns + 1; number <= through; number++) addTurn(state, words, `t${number}`);
  if (through === last) reviseChanged(state, database, words);
  database.run("INSERT OR REPLACE INTO turns_indexed VALUES (1, ?, ?)", [through, commit]);
  return through < last;
}

function addTurn(state: RecordState, words: WordsWriter, id: string): void {
  const turn = state.turns.get(id);
  if (!turn) return;
  if (turn.replaces) revise(state, words, turn.replaces);
  if (!KEYED_KINDS.includes(turn.kind) || turn.bytes > LIMITS.messageBytes) return;
  const base = Number(turn.conversation.slice(1)) * KEYS_PER_CONVERSATION;
  write(state, words, turn, (words.lastKey(base, base + KEYS_PER_CONVERSATION - 1) ?? base) + 1);
}

function reviseChanged(state: RecordState, database: Sqlite, words: WordsWriter): void {
  const changes = [
    ...state.turns.having("withdrawn").map(({ id }) => `withdrawn ${id}`),
    ...state.turns.having("formerKind").map(({ id }) => `changed ${id}`),
  ];
  const unseen = database.all<{ change: string }>(
    "INSERT OR IGNORE INTO turns_revised SELECT value FROM json_each(?) RETURNING change",
    [JSON.stringify(changes)],
  );
  for (const { change } of unseen) revise(state, words, change.slice(change.indexOf(" ") + 1));
}

function revise(state: RecordState, words: WordsWriter, id: string): void {
  const turn = state.turns.get(id);
  const [first] = words.remove(id);
  if (turn && first) write(state, words, turn, first.key);
}

/** A turn that may not be found leaves no word in the index, so it can have no effect on another's score. */
function write(state: RecordState, words: WordsWriter, turn: Turn, firstKey: number): void {
  const whole = state.texts.text(`turn:${turn.id}`);
  const pieces =
    turn.bytes > WHOLE_TURN_BYTES ? passagesOf(whole) : [{ start: 0, end: turn.bytes, text: whole }];
  const searched = SEARCHED_KINDS.includes(turn.kind) && state.stands(turn);
  for (const [i, { start, end, text }] of pieces.entries()) {
    const forms = searched ? { label: labelOf(turn, text), body: indexForm(text) } : { label: "", body: "" };
    words.add({ key: firstKey + i, id: turn.id, start, end, section: "body", ...forms });
  }
}

function labelOf({ kind, actor, said }: Turn, text: string): string {
  const speaker = kind === "reply" ? [] : [indexForm(actor.name)];
  return [...speaker, ...timeMarks(said, text), ...mannerMarks(text)].join(" ");
}

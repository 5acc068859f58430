import { turnWords } from "../disclosure/withdrawn.ts";
import { commandFormsOf } from "../operations/command-forms.ts";
import { type CommandLine, commandsIn } from "../operations/command-lines.ts";
import type { Proposal, Turn } from "../record/rows.ts";
import type { RecordState } from "../record/state.ts";

export type Decision = "merge" | "close" | "drop";

const QUESTION = /[?？؟]["'”’)*_]*(\s|$)/;

/**
 * What an administrator meant as the reason for a decision, or nothing: her `/reason`; else, for a merge, the words
 * of her approving review, and for a closing her last comment, unless that asks something or is about one file.
 */
export function reasonMeant(
  state: RecordState,
  { remark, remarks = [] }: Proposal,
  decision: Decision,
): string {
  const wordsOf = (turn?: Turn | null): string =>
    turn && !turn.withdrawn ? turnWords(state, turn).trim() : "";
  const commands = (text: string): CommandLine[] => commandsIn(text, commandFormsOf({ state }));

  const stated = commands(remark?.stated ? wordsOf(state.turns.get(remark.turn)) : "");
  const given = stated.findLast(({ name, argument }) => name === "reason" && argument)?.argument;
  if (given || decision === "drop") return given ?? "";

  const turns = remarks.flatMap((id) => state.turns.get(id) ?? []);
  // A later request for changes takes an approval back.
  const last =
    decision === "merge" ? turns.findLast(({ verdict }) => verdict && verdict !== "commented") : turns.at(-1);
  if (!last || (last.verdict === "approved") !== (decision === "merge")) return "";
  if (last.alias?.startsWith("line:") || last.to) return "";
  const text = wordsOf(last);
  const words = Buffer.from(text).toString("utf8", 0, commands(text)[0]?.start).trim();
  return QUESTION.test(words) ? "" : words;
}

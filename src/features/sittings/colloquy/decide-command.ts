import { actorKey } from "../../../base/core/actor.ts";
import { CarrelError, misuse } from "../../../base/core/errors.ts";
import { plain } from "../../../base/core/markdown-text.ts";
import { quotedText } from "../../../kernel/disclosure/reading.ts";
import { turnWords } from "../../../kernel/disclosure/withdrawn.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { commandsIn } from "../../../kernel/operations/command-lines.ts";
import { commandsOf } from "../../../kernel/operations/derived.ts";
import type { Invocation, SlashCommand } from "../../../kernel/operations/slash-command.ts";
import { Page } from "../engine/page.ts";
import { type SittingRow, SittingTables } from "../engine/record.ts";
import { endOf } from "../engine/request.ts";
import { sittingStands } from "../engine/standing.ts";
import { titleOf } from "../engine/wording.ts";
import { ColloquyTables } from "./record.ts";

/** A bare number is not enough, since a decision may begin with one: "3 replicates will do". */
const NUMBERED = /^sitting\s+#?(\d+)(?:[,:.]?\s+|[,:.]?$)/i;

export const decide: SlashCommand = {
  name: "decide",
  takes: "[sitting N] YOUR DECISION",
  does: "records what you decided after a sitting, in your own words",
  run(invocation) {
    const { worker, turn, argument, pointer } = invocation;
    if (turn.actor.kind === "agent")
      throw new CarrelError("not-allowed", "Only a person can decide.", "Leave it to the researcher.");
    // Models will be shown this whole turn, and another command in it may hold what they should not see.
    if (commandsIn(turnWords(worker.library.state, turn), commandsOf(worker.library)).length > 1)
      throw new CarrelError(
        "usage",
        "`/decide` cannot share a comment with another command, so no decision was recorded.",
        "Send it by itself.",
      );
    const [numbered = "", digits] = NUMBERED.exec(argument) ?? [];
    const decision = argument.slice(numbered.length);
    if (!decision) throw misuse(decide, "Say what you have decided.");
    const words = endOf(pointer, decision);

    return (draft, time) => {
      const { library } = worker;
      const sitting = writtenUp(library, sittingMeant(library, invocation, digits));
      const again = draft.state.of(ColloquyTables).decisions.where("sitting", sitting.number).at(-1);
      if (
        again &&
        actorKey(again.by) === actorKey(turn.actor) &&
        quotedText(library, again.words) === quotedText(library, words)
      )
        return `Your decision on **${titleOf(sitting)}** is recorded already, in those words.`;
      const page = new Page(library)
        .frame(
          `## ${titleOf(sitting)}`,
          `${plain(turn.actor.name)} decided, on ${time.slice(0, 10)} (${words}):`,
        )
        .topic(words);
      draft.add({ type: "sitting.decided", sitting: sitting.number, words, actor: turn.actor });
      const path = `${sitting.folder}/decisions/${turn.id}.md`;
      draft.attach({ path, content: Buffer.from(page.asFile()) });
      const kept = again ? " What was decided before stays on the record beside it." : "";
      return `Your decision on **${titleOf(sitting)}** is recorded, in your own words (${turn.id}). Later sittings on such matters will be shown it.${kept}`;
    };
  },
};

/** The one that she numbers, or else this conversation's latest. At the command line a lone command means the library's. */
function sittingMeant(
  { state }: LibraryView,
  { conversation, turn }: Invocation,
  digits: string | undefined,
): SittingRow | null {
  const { all } = state.of(SittingTables);
  if (digits) return all.get(Number(digits));
  const alone = turn.alias === undefined && state.turns.last("conversation", conversation.id, 2).length === 1;
  const among = alone ? all.all() : all.where("conversation", conversation.id);
  return among.findLast(({ silent }) => !silent) ?? null;
}

function writtenUp(view: LibraryView, sitting: SittingRow | null): SittingRow {
  if (!sitting || sitting.silent || !sittingStands(view, sitting.number))
    throw new CarrelError(
      "not-found",
      "There is no such sitting to decide on, so no decision was recorded.",
      "`/sittings` lists them, and `/decide sitting N …` names one.",
    );
  if (sitting.folder) return sitting;
  throw new CarrelError(
    "not-allowed",
    `Sitting ${sitting.number} has not ended, so no decision was recorded.`,
    sitting.status === "suspended"
      ? `\`/reconvene ${sitting.number}\` or \`/adjourn ${sitting.number}\` it first.`
      : "Wait for its result, or `/adjourn` it.",
  );
}

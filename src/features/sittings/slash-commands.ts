import { CarrelError } from "../../base/core/errors.ts";
import { count, series } from "../../base/core/words.ts";
import type { Invocation, SlashCommand } from "../../kernel/operations/slash-command.ts";
import { claim } from "../../kernel/reconciler/claims.ts";
import type { Worker } from "../../kernel/reconciler/worker.ts";
import type { RecordState } from "../../kernel/record/state.ts";
import { turnLink } from "../findings/text.ts";
import { stoppedSittings, waysOn } from "./engine/abandoned.ts";
import { convene } from "./engine/convene.ts";
import type { Form } from "./engine/form.ts";
import { type SittingRow, SittingTables } from "./engine/record.ts";
import { titleOf } from "./engine/wording.ts";
import { FORMS } from "./forms.ts";

const MOST_LISTED = 30;

function convening(form: Form): SlashCommand {
  const { name, takes, does } = form;
  const run: SlashCommand["run"] = ({ turn, conversation, argument, pointer, agents }) => {
    const open = convene(agents(), form, argument);
    return (draft) =>
      open(draft, { turn: turn.id, conversation: conversation.id, actor: turn.actor, pointer });
  };
  return { name, takes, does, run };
}

/** The one that she numbers, or else this conversation's. At the command line a lone command means any. */
function sittingsMeant(
  state: RecordState,
  { argument, conversation, turn }: Invocation,
  statuses: SittingRow["status"][],
): { meant: SittingRow[]; reason: string } {
  const [numbered = "", digits] = /^(?:sitting\s+)?#?(\d+)(?:[,:.]?\s+|$)/i.exec(argument) ?? [];
  const alone = turn.alias === undefined && state.turns.last("conversation", conversation.id, 2).length === 1;
  const meant = statuses
    .flatMap((status) => state.of(SittingTables).all.where("status", status))
    .filter((sitting) =>
      digits ? sitting.number === Number(digits) : alone || sitting.conversation === conversation.id,
    );
  return { meant, reason: argument.slice(numbered.length) || "No reason was given" };
}

/** Those that go no further unless she asks. */
function waitingAmong(worker: Worker, sittings: SittingRow[]): SittingRow[] {
  const stopped = stoppedSittings(worker).map(({ number }) => number);
  return sittings.filter(({ number, status }) => status === "suspended" || stopped.includes(number));
}

function claimOf(worker: Worker, { turn, status }: SittingRow, time: string): ReturnType<typeof claim> {
  const holder = status === "suspended" ? undefined : worker.library.state.turns.get(turn)?.claim?.worker;
  return claim(worker, turn, time, holder);
}

const adjourn: SlashCommand = {
  name: "adjourn",
  takes: "[SITTING] [reason]",
  does: "stops a sitting before its next call, and writes up what was said",
  run: (invocation) => (draft, time) => {
    const { worker, turn } = invocation;
    const { meant, reason } = sittingsMeant(draft.state, invocation, ["sitting", "adjourning", "suspended"]);
    if (meant.length === 0)
      throw new CarrelError("not-found", "No such sitting is under way.", "`/sittings` lists them.");
    const waiting = waitingAmong(worker, meant);
    for (const { number } of meant.filter(({ status }) => status !== "adjourning"))
      draft.add({ type: "sitting.adjourned", sitting: number, reason, actor: turn.actor });
    for (const sitting of waiting) draft.add(claimOf(worker, sitting, time));
    const numbers = series(meant.map(({ number }) => `sitting ${number}`));
    return `Adjourning ${numbers}. A seat that is speaking may finish, and no other is called.`;
  },
};

const reconvene: SlashCommand = {
  name: "reconvene",
  takes: "[SITTING]",
  does: "goes on with a suspended or stopped sitting, without repeating a finished call",
  run: (invocation) => (draft, time) => {
    const { meant } = sittingsMeant(draft.state, invocation, ["suspended", "sitting", "adjourning"]);
    const [sitting] = waitingAmong(invocation.worker, meant).sort((a, b) => b.number - a.number);
    if (!sitting)
      throw new CarrelError(
        "not-found",
        "No such sitting is suspended or stopped.",
        "`/sittings` lists them.",
      );
    draft.add(
      { type: "sitting.reconvened", sitting: sitting.number },
      claimOf(invocation.worker, sitting, time),
    );
    return `Sitting ${sitting.number} goes on from where it stopped.`;
  },
};

const sittings: SlashCommand = {
  name: "sittings",
  takes: "",
  does: "lists the latest sittings, with what each cost",
  run({ worker }) {
    const { library } = worker;
    const tables = library.state.of(SittingTables);
    const last = tables.all.size();
    const latest = tables.all.among(Array.from({ length: MOST_LISTED }, (_, back) => String(last - back)));
    const waiting = waitingAmong(worker, latest);
    const lines = latest.toReversed().map((sitting) => {
      const { number, time, status, callsMade, tokens, checking, result } = sitting;
      const waits = waiting.includes(sitting);
      return [
        `- **${titleOf(sitting)}**, ${time.slice(0, 10)}: ${waits && status !== "suspended" ? "stopped" : status}.`,
        `${count(callsMade + checking.calls, "call")}, ${count(tokens + checking.tokens, "token")}` +
          `${checking.tokens > 0 ? `, of which ${checking.tokens.toLocaleString("en")} went on checking its result` : ""}.`,
        result && `Its result is ${turnLink(library, result)}.`,
        waits && waysOn(number),
      ]
        .filter(Boolean)
        .join(" ");
    });
    const commands = FORMS.map(({ name }) => `\`/${name}\``);
    return lines.join("\n") || `There has been no sitting yet. ${series(commands, "or")} convenes one.`;
  },
};

export const SITTING_COMMANDS = [...FORMS.map(convening), adjourn, reconvene, sittings];

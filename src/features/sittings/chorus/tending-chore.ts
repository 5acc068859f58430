import { CARREL } from "../../../base/core/actor.ts";
import { timestamp } from "../../../base/core/machine.ts";
import { pointerTo } from "../../../base/core/pointer.ts";
import type { ReadOnlyLibrary } from "../../../kernel/operations/operation.ts";
import { agentsFor } from "../../../kernel/reconciler/agent-context.ts";
import { claim } from "../../../kernel/reconciler/claims.ts";
import type { Chore } from "../../../kernel/reconciler/duties.ts";
import { doOwedStages } from "../../../kernel/reconciler/work.ts";
import type { Worker } from "../../../kernel/reconciler/worker.ts";
import { opening } from "../../conversation/directions.ts";
import { castFileOf } from "../casts.ts";
import { waysOn } from "../engine/abandoned.ts";
import { convene } from "../engine/convene.ts";
import { SittingTables } from "../engine/record.ts";
import { chorus } from "./chorus.ts";

const DAY_MS = 86_400_000;
const MODE = "tending";
const COMMAND = `/chorus ${MODE}`;

export const TENDING_CHORE: Chore = {
  name: MODE,
  command: `carrel say "${COMMAND}"`,
  schedule,
  calendar: schedule,
  run,
};

/** A tending that she asked for counts too. Days count from midnight, so a nightly run that is a little early skips none. */
function schedule(view: ReadOnlyLibrary): ReturnType<Chore["schedule"]> {
  const { main, state, machine } = view;
  const days = main.rules.has("casts/chorus.yml")
    ? castFileOf(view, "chorus").tending["every-days"]
    : undefined;
  if (days === undefined) return null;
  const sittings = state.of(SittingTables).all.where("form", chorus.name);
  const last = sittings.findLast(({ mode }) => mode === MODE)?.time ?? null;
  const due = Date.parse((last ?? timestamp(machine.now())).slice(0, 10)) + (last ? days * DAY_MS : 0);
  return { last, due: timestamp(new Date(due)) };
}

/** Its conversation has no thread, so there is nowhere for a comment to go. */
async function run(worker: Worker): ReturnType<Chore["run"]> {
  const { library, search } = worker;
  const { rules } = library.main;
  const setUp = { template: rules.settings().template, overrides: {} };
  const open = convene(agentsFor(library, search, { setUp, payer: CARREL }), chorus, MODE);
  const heading = { subject: "Convene a tending", actor: CARREL, reason: "It fell due" };
  const convening = await library.append(heading, (draft, time) => {
    const conversation = draft.conversation({ title: "Tending", ...opening(rules, setUp) }, CARREL);
    const turn = draft.turn({ conversation, kind: "command", actor: CARREL, text: COMMAND });
    open(draft, { turn, conversation, actor: CARREL, pointer: pointerTo("turn", turn) });
    draft.add(claim(worker, turn, time));
    return turn;
  });
  await doOwedStages(worker, ({ id }) => id === convening);
  const sitting = library.state.of(SittingTables).convenedBy(convening);
  const ok = sitting?.status === "complete" && sitting.facts.absent === 0;
  const fault = `The tending was not finished, or a voice was absent. It is sitting ${sitting?.number}.`;
  const remedy = sitting?.status === "suspended" ? ` ${waysOn(sitting.number)}` : "";
  return { ok, summary: ok ? "The grove was tended." : fault + remedy };
}

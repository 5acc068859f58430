import { CARREL } from "../../../base/core/actor.ts";
import { CarrelError, isAboutTheRequest } from "../../../base/core/errors.ts";
import { readJson, sha256 } from "../../../base/core/hash.ts";
import type { Failure } from "../../../kernel/agents/calling/failure.ts";
import { ledgerOf } from "../../../kernel/library/ledger.ts";
import { emptyScope } from "../../../kernel/library/scope.ts";
import { toolsFor } from "../../../kernel/operations/derived.ts";
import { agentsFor, termsOfTurn } from "../../../kernel/reconciler/agent-context.ts";
import { claim, holds, renewClaim } from "../../../kernel/reconciler/claims.ts";
import type { Stage } from "../../../kernel/reconciler/work.ts";
import { stopOf, type Worker } from "../../../kernel/reconciler/worker.ts";
import { CallManifest } from "../../../kernel/record/call-manifest.ts";
import type { Drafting } from "../../../kernel/record/drafting.ts";
import { manifestPath } from "../../../kernel/record/paths.ts";
import type { Conversation, Turn } from "../../../kernel/record/rows.ts";
import { runUrgentCommands } from "../../conversation/commands/urgent.ts";
import { announce } from "../../conversation/respond.ts";
import { castFileOf } from "../casts.ts";
import { FORMS } from "../forms.ts";
import { remember } from "../voices/remember.ts";
import { stoppedSittings, waysOn, withSittingLock } from "./abandoned.ts";
import { adjournedOutcome, draftClosing } from "./closing.ts";
import type { Outcome } from "./form.ts";
import { Interruption, isOutage } from "./interruption.ts";
import { isUnderWay, type SittingRow, SittingTables } from "./record.ts";
import { isPresent } from "./said.ts";
import { Sitting } from "./sitting.ts";
import { sittingStands } from "./standing.ts";
import { entryHeading, StepRecorder } from "./step-recorder.ts";
import { titleOf } from "./wording.ts";

/** A slow seat is waited for, and the claim must not run out meanwhile. */
const HEARTBEAT_MS = 60_000;

const STOPPED = { cause: "stopped", message: "It was stopped before its end." };

type Ending = { outcome: Outcome; ending: "complete" | "adjourned" };

/** Holds the sitting that a command convened, from wherever it has got to. Returns the turn that tells how it ended. */
async function sit(worker: Worker, turn: Turn, conversation: Conversation): Promise<string | null> {
  const opening = worker.library.state.of(SittingTables).convenedBy(turn.id);
  if (!opening || !isUnderWay(opening)) return null;
  const recorder = new StepRecorder(worker.library, opening, (draft, time) =>
    renewClaim(worker, draft, turn.id, time),
  );
  // An empty write renews the claim. If it fails, the next step's own write will report why.
  const heartbeat = setInterval(() => recorder.write({}).catch(() => undefined), HEARTBEAT_MS);
  try {
    return await withSittingLock(worker.library, opening, async () => {
      const ended = await proceed(worker, opening, recorder, conversation).catch(asInterruption);
      return recorder.enqueue(() => writeUp(worker, opening, ended));
    });
  } finally {
    clearInterval(heartbeat);
  }
}

async function proceed(
  worker: Worker,
  opening: SittingRow,
  recorder: StepRecorder,
  conversation: Conversation,
): Promise<Ending> {
  const { library, search, progress, signal } = worker;
  const { state } = library;
  const form = FORMS.find(({ name }) => name === opening.form);
  const turn = state.turns.get(opening.turn);
  if (!form || !turn)
    throw new CarrelError("bad-governance", "A newer Carrel convened it.", "Upgrade Carrel.");
  const ledger = ledgerOf(library, (work) => recorder.enqueue(work));
  const terms = termsOfTurn(worker, turn, conversation);
  const agents = agentsFor(library, search, { ...terms, turn: undefined, sitting: opening.number, ledger });
  const empty = emptyScope(agents.keptTo);
  if (empty) throw empty;
  agents.caller.conversation = conversation.id;

  let checking: Promise<void> | null = null;
  const isAdjourned = (): boolean =>
    state.of(SittingTables).all.get(opening.number)?.status === "adjourning" ||
    !sittingStands(library, opening.number);
  const isStopping = (): boolean => signal?.aborted === true;
  const mayGoOn = async (): Promise<void> => {
    // Seats that are called together share one check for `/adjourn`.
    checking ??= recorder
      .enqueue(() => runUrgentCommands(worker, "adjourn"))
      .finally(() => {
        checking = null;
      });
    await checking;
    if (isStopping() || !holds(worker, state.turns.get(turn.id))) throw new Interruption("stopped");
    if (isAdjourned()) throw new Interruption("adjourned");
  };
  const manifest = async (hash: string): Promise<CallManifest | null> => {
    const bytes = await recorder.enqueue(() =>
      library.repository.read(state.head.get().commit ?? "", manifestPath(hash)),
    );
    return bytes && sha256(bytes) === hash ? readJson(bytes, CallManifest) : null;
  };
  const { sees } = castFileOf(library, form.name);
  const tools = toolsFor(worker, turn);
  const sitting = new Sitting(
    { agents, tools, recorder, sees, mayGoOn, isStopping, progress, manifest },
    opening,
  );

  try {
    if (!sittingStands(library, opening.number)) throw new Interruption("adjourned");
    const outcome = await form.sit(sitting);
    const heard = sitting.proceedings();
    // When nobody could speak, there is no result to give.
    if (heard[0] && !isPresent(heard[0]) && !heard.some(isPresent)) {
      const { cause, message } = heard[0].absent;
      throw new Interruption("suspended", {
        cause,
        message: `No seat gave an answer. ${message}`,
        // An outage would have suspended it at the first seat.
        rejected: true,
      });
    }
    return { outcome: await remember(sitting, outcome), ending: "complete" };
  } catch (error) {
    await sitting.waitForSteps();
    const interruption = asInterruption(error);
    if (interruption.kind === "stopped" || !(isAdjourned() || endsQuietly(opening, interruption)))
      throw error;
    return { outcome: adjournedOutcome(sitting), ending: "adjourned" };
  }
}

/** A silent sitting does not wait for her, unless an outage stopped it. */
function endsQuietly({ silent }: SittingRow, { failure }: Interruption): boolean {
  return silent === true && !isOutage(failure);
}

/** A fault in the library's own files is hers to mend. Trouble with git or the forge leaves the sitting to the next run. */
function asInterruption(error: unknown): Interruption {
  if (error instanceof Interruption) return error;
  if (isAboutTheRequest(error))
    return new Interruption("suspended", { cause: error.code, message: error.message });
  throw error;
}

function writeUp(worker: Worker, opening: SittingRow, ended: Ending | Interruption): Promise<string | null> {
  const { library } = worker;
  const { number, turn } = opening;
  const heading = entryHeading(ended instanceof Interruption ? "Suspend" : "Close", opening);
  return library.append(heading, (draft, time) => {
    const sitting = draft.state.of(SittingTables).all.get(number);
    if (!sitting || !isUnderWay(sitting) || !holds(worker, draft.state.turns.get(turn))) return null;
    if (ended instanceof Interruption && ended.kind === "stopped")
      return stopOf(worker) === "asked" && !sitting.silent ? draftSuspension(draft, sitting, STOPPED) : null;
    draft.add(claim(worker, turn, time));
    const nothing: Ending = { outcome: { result: null, files: {} }, ending: "adjourned" };
    if (!sittingStands(library, number)) {
      draftClosing(draft, library, { ...sitting, topic: null }, { ...nothing, time });
      const text = `**${titleOf(sitting)}** is closed with no result, because words that it rests on were withdrawn.`;
      const { conversation, silent } = sitting;
      return silent ? null : draft.turn({ conversation, kind: "notice", answers: turn, actor: CARREL, text });
    }
    if (!(ended instanceof Interruption)) return draftClosing(draft, library, sitting, { ...ended, time });
    if (endsQuietly(sitting, ended) || sitting.status === "adjourning")
      return draftClosing(draft, library, sitting, { ...nothing, time });
    return draftSuspension(draft, sitting, ended.failure);
  });
}

function draftSuspension(draft: Drafting, sitting: SittingRow, { cause, message }: Failure): string {
  const { number, conversation, turn } = sitting;
  draft.add({ type: "sitting.suspended", sitting: number, cause });
  const text = `**${titleOf(sitting)}** is suspended. ${message} All that was said is safe on the record. ${waysOn(number)}`;
  return draft.turn({ conversation, kind: "notice", answers: turn, actor: CARREL, text, failure: cause });
}

/** A bot that finds a sitting stopped says so before it spends anything. Where she would not see that, it waits for her. */
function takeOver(worker: Worker, turn: Turn, conversation: Conversation): Promise<string | null> | null {
  const opening = worker.library.state.of(SittingTables).convenedBy(turn.id);
  // A sitting that fell due by itself has nobody to tell.
  if (opening?.by.kind !== "person") return null;
  return worker.library.append(entryHeading("Take up", opening), (draft) => {
    const sitting = draft.state.of(SittingTables).convenedBy(turn.id);
    if (sitting?.status !== "sitting" || !holds(worker, draft.state.turns.get(turn.id))) return null;
    if (conversation.thread === undefined) return draftSuspension(draft, sitting, STOPPED);
    const text =
      `**${titleOf(sitting)}** was stopped before its end, and now goes on from there. ` +
      `No finished call is made again. \`/adjourn ${sitting.number}\` stops it.`;
    return draft.turn({
      conversation: conversation.id,
      kind: "notice",
      answers: turn.id,
      actor: CARREL,
      text,
    });
  });
}

export const SITTING_STAGE: Stage = {
  name: "sitting",
  long: true,
  async run({ worker, turn, conversation }) {
    // `turn` is as it was before this worker claimed it.
    if (!holds(worker, turn)) await announce(worker, await takeOver(worker, turn, conversation));
    await announce(worker, await sit(worker, turn, conversation));
  },
  stopped: (worker) =>
    stoppedSittings(worker).map(({ turn, number }) => ({
      turn,
      remedy: `Sitting ${number} is stopped. ${waysOn(number)}`,
    })),
};

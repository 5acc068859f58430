import { CarrelError, type ErrorCode, isInputCode } from "../../base/core/errors.ts";
import { pointerTo } from "../../base/core/pointer.ts";
import { turnText } from "../../kernel/disclosure/withdrawn.ts";
import { SECRET_REMOVED } from "../../kernel/library/pasted-secrets.ts";
import { proceedingsOf } from "../../kernel/library/proceedings.ts";
import { assertPrivate, judgeLandings, localWorker, type Session } from "../../kernel/operations/session.ts";
import { release } from "../../kernel/reconciler/claims.ts";
import { reconcile } from "../../kernel/reconciler/reconcile.ts";
import type { Worker } from "../../kernel/reconciler/worker.ts";
import type { Turn } from "../../kernel/record/rows.ts";
import { proposalsAfter, type ReplyText, remarksOn, replyText } from "./display/reply.ts";
import { type LocalMessage, takeInLocally } from "./local-turn.ts";

export interface Said {
  conversation: string;
  turn: string;
  /** Null for an aside, and in a paused conversation. */
  reply: { id: string; text: string; citations: string[] } | null;
  score: number | null;
  proposal: number | null;
  gallery: { role: string; text: string }[];
  /** The sitting that these words convened, or that the reply is the result of. */
  sitting: number | null;
  /** What was left out or changed on the way, such as a turn that did not fit or a key that was removed. */
  notes: string[];
}

export interface Exchange {
  said: Said;
  /** The reply as a person reads it. */
  shown: ReplyText | null;
  /** Set when the response reports a failure or a refusal. The turn is on the record all the same. */
  failure: CarrelError | null;
}

/** For an entry point that shows a turn as it happens. */
export interface TurnListener {
  /** Her words are safe from this moment. */
  onRecorded?(recorded: { conversation: string; turn: string }): void;
  /** The reply so far, while a model writes it. */
  onText?(text: string, turn: string): void;
  /** The name under which this run will claim turns. */
  onWorker?(id: string): void;
  /** Stops the work. What has been written and spent is recorded. */
  signal?: AbortSignal;
}

type OnReply = (shown: ReplyText, reply: Turn) => void;

/** One whole turn, from the record of her words to the watchers' work. `onReply` hears of a reply before it is checked. */
export function say(
  session: Session,
  message: Omit<LocalMessage, "actor">,
  onReply?: OnReply,
  listener?: TurnListener,
): Promise<Exchange> {
  const begin = (worker: Worker): Promise<string> =>
    takeInLocally(worker, { ...message, actor: session.actor });
  return seeThrough(session, begin, onReply, listener);
}

/** Does all that is owed to the turn that `begin` claims and names. */
export async function seeThrough(
  session: Session,
  begin: (worker: Worker) => Promise<string>,
  onReply?: OnReply,
  { onRecorded, onText, onWorker, signal }: TurnListener = {},
): Promise<Exchange> {
  const { library } = session;
  const { state } = library;
  const responses: string[] = [];
  const textOf = (reply: Turn): ReplyText =>
    replyText(library, reply, (proposal) => worker.connection?.pulls.numberOf(proposal) ?? proposal.pull);
  const worker = localWorker(session, (id) => {
    const reply = state.turns.get(id);
    const asked = state.turns.get(reply?.answers ?? "");
    responses.push(id);
    if (reply && (reply.kind === "reply" || (asked?.kind === "command" && asked.owed)))
      onReply?.(textOf(reply), reply);
  });
  worker.onText = onText;
  if (signal) worker.signal = AbortSignal.any([signal, worker.signal ?? signal]);
  onWorker?.(worker.id);
  await assertPrivate(session);
  const id = await begin(worker);
  onRecorded?.({ conversation: state.turns.get(id)?.conversation ?? "", turn: id });
  await judgeLandings(session).catch(async (error: unknown) => {
    await release(worker).catch(() => undefined);
    throw error;
  });
  await reconcile(worker);
  if (worker.signal?.aborted) assertFinished(worker, id);

  // After `/retry` the last response is the new answer, which is what she asked for, and she goes on in its conversation.
  const [turn, response] = [state.turns.get(id), state.turns.get(responses.at(-1) ?? "")];
  const text = response ? turnText(state, response) : "";
  const verification = (response?.verified ?? turn?.verified)?.verification;
  const cited =
    response?.answer?.citations.map(({ pointers }) => pointers) ??
    verification?.rulings.map(({ evidence }) => evidence);
  const removals = state.findings.where("turn", id).filter(({ kind }) => kind === SECRET_REMOVED);
  const notes = [
    ...(state.turns.get(response?.answers ?? id)?.notes ?? []),
    ...removals.map(({ message }) => message),
  ];
  const citations = [...new Set(cited?.flat())];
  return {
    said: {
      conversation: (response ?? turn)?.conversation ?? "",
      turn: pointerTo("turn", id, { start: 0, end: turn?.bytes ?? 0 }),
      reply: response && { id: response.id, text, citations },
      score: verification?.score ?? null,
      proposal: (response && proposalsAfter(library, response)[0]?.proposal.number) ?? null,
      gallery: (response ? remarksOn(library, response) : []).map((remark) => ({
        role: remark.actor.name,
        text: turnText(state, remark),
      })),
      notes,
      sitting: response?.sitting ?? (turn && proceedingsOf(library, turn)?.number) ?? null,
    },
    shown: response && textOf(response),
    failure: response && failureIn(response, text, notes),
  };
}

function assertFinished(worker: Worker, id: string): void {
  const { features, turns } = worker.library.state;
  const stopped = features.all("stages").flatMap((stage) => stage.stopped?.(worker) ?? []);
  const remedies = stopped.map(({ remedy }) => remedy);
  if (turns.get(id)?.owed && !stopped.some(({ turn }) => turn === id))
    remedies.unshift("What was said and spent is on the record, and `/retry` asks again.");
  if (remedies.length > 0)
    throw new CarrelError(
      "interrupted",
      `Carrel was stopped before it had finished with ${id}.`,
      remedies.join(" "),
    );
}

function failureIn({ id, failure, answer }: Turn, text: string, notes: string[]): CarrelError | null {
  if (failure) return new CarrelError(errorCodeOf(failure), text, notes.join(" "));
  if (!answer?.stopped) return null;
  const remedy = `What was written is on the record as ${id}, and \`/retry\` asks again.`;
  return new CarrelError("interrupted", "The reply was stopped before its end, and was not checked.", remedy);
}

function errorCodeOf(failure: string): ErrorCode {
  return isInputCode(failure) ||
    failure === "over-budget" ||
    failure === "conflict" ||
    failure === "interrupted"
    ? failure
    : "model-failed";
}

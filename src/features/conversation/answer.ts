import { agent, CARREL } from "../../base/core/actor.ts";
import { CarrelError } from "../../base/core/errors.ts";
import type { AgentContext } from "../../kernel/agents/calling/task.ts";
import { hiddenNote } from "../../kernel/disclosure/reading.ts";
import { emptyScope } from "../../kernel/library/scope.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import { commandsIn } from "../../kernel/operations/command-lines.ts";
import { commandsOf } from "../../kernel/operations/derived.ts";
import { agentsFor, callsOf, termsOfTurn } from "../../kernel/reconciler/agent-context.ts";
import { claim, holds } from "../../kernel/reconciler/claims.ts";
import { stopOf, type Worker } from "../../kernel/reconciler/worker.ts";
import type { Conversation, Turn } from "../../kernel/record/rows.ts";
import { receivePapers } from "../attachments/papers.ts";
import { type Response, respond } from "./addressed.ts";
import { offersIn } from "./offers/text.ts";

const ONLY_COMMENTS =
  "The model was not shown the text that opens this thread, nor any words of people without write access.";

export const RETRY_ADVICE = "`/retry` asks it again.";

const UNBEGUN = {
  asked: "It was stopped before any of it was written.",
  interrupted: "Carrel was stopped before any of it was written.",
};

/** The dashboard, an alarm, a reader's issue or someone's own pull request. */
function isOthersThread({ state }: LibraryView, { review, thread = 0 }: Conversation): boolean {
  return review === true && state.proposals.last("pull", thread, 1).length === 0;
}

/** Has the performer, or the role that is addressed, answer a message, and records the reply, or the failure with its remedy. */
export async function answer(
  worker: Worker,
  message: Turn,
  conversation: Conversation,
): Promise<{ response: string | null; agents: AgentContext | null }> {
  const { library } = worker;
  let agents: AgentContext | null = null;
  let result: Response;
  const role = message.to ?? "performer";
  try {
    agents = agentsFor(library, worker.search, termsOfTurn(worker, message, conversation));
    const part = agents.cast.partOf(role);
    const hidden = hiddenNote(library, message);
    if (hidden) agents.caller.tell(hidden);
    const empty = emptyScope(agents.keptTo);
    const received = await receivePapers(worker, message);
    if (received) result = { notice: received };
    else if (empty) result = { cause: empty.code, message: empty.message };
    else result = await respond({ worker, agents, part, message, conversation });
    if ("answer" in result && isOthersThread(library, conversation)) agents.caller.tell(ONLY_COMMENTS);
    if (agents.keptTo && "answer" in result) result.answer.keptTo = agents.keptTo;
    const commands = commandsOf(library);
    const offered = "text" in result ? offersIn(result.text, result.answer) : [];
    for (const { name, argument } of "text" in result ? commandsIn(result.text, commands) : []) {
      // To repeat an offer is no attempt to run it.
      if (offered.includes(`/${name} ${argument.split("\n", 1)[0]}`.trim())) continue;
      if (commands.some((command) => command.name === name))
        agents.caller.refuse(part, `/${name} ${argument}`, "A command in a reply is only text.");
    }
  } catch (error) {
    if (!(error instanceof CarrelError && error.code === "bad-governance")) throw error;
    result = { cause: error.code, message: error.message };
  }

  const addCalls = callsOf(agents);
  const actor = "cause" in result ? CARREL : agent(role);
  const heading = {
    subject: `${"cause" in result ? "Fail to answer" : "Answer"} ${message.id}`,
    actor,
    reason: `${message.actor.name} asked`,
  };
  const response = await library.append(heading, (draft, time) => {
    // The calls were paid for, so they are recorded even when another worker has taken the turn over.
    addCalls(draft);
    const now = draft.state.turns.get(message.id);
    if (!holds(worker, now) || now?.owed !== "response") return null;
    const stopped = stopOf(worker);
    // A bot that is stopped has not failed to answer: the turn stays owed, for its next run.
    if ("cause" in result && worker.signal?.aborted && !stopped) return null;
    const turn = { conversation: conversation.id, answers: message.id, actor };
    draft.add(claim(worker, message.id, time));
    const replaces = draft.state.turns
      .where("answers", message.id)
      .findLast(({ kind }) => kind === "reply")?.id;
    if ("answer" in result) {
      const reply = draft.turn({ ...turn, kind: "reply", replaces, ...result });
      if (result.answer.stopped) draft.add({ type: "turn.settled", turn: message.id });
      return reply;
    }
    if ("notice" in result) {
      const text = typeof result.notice === "string" ? result.notice : result.notice(draft, time);
      return draft.turn({ ...turn, kind: "notice", actor: CARREL, text });
    }
    const { cause, message: why } = stopped ? { cause: "interrupted", message: UNBEGUN[stopped] } : result;
    const text = `There is no answer this time. ${why} Your message is safe on the record as ${message.id}; ${RETRY_ADVICE}`;
    return draft.turn({ ...turn, kind: "notice", text, failure: cause });
  });
  return { response, agents };
}

import { CarrelError } from "../../../base/core/errors.ts";
import type { Invocation, SlashCommand } from "../../../kernel/operations/slash-command.ts";
import { claim, holds, isClaimed } from "../../../kernel/reconciler/claims.ts";
import { turnNumber } from "../../../kernel/record/paths.ts";
import type { Turn } from "../../../kernel/record/rows.ts";
import type { RecordState } from "../../../kernel/record/state.ts";

const TURNS_LOOKED_BACK = 50;
export function turnNamed(state: RecordState, name: string): Turn {
  const comment = /#issuecomment-(\d+)$/.exec(name)?.[1];
  const id = /^(?:turn:)?t?(\d+)(?:#[\d-]+)?$/i.exec(name)?.[1];
  const turn = comment
    ? (state.turnByAlias(`comment:${comment}`) ?? state.turns.last("comment", Number(comment), 1)[0])
    : state.turns.get(`t${id}`);
  if (turn) return turn;
  throw new CarrelError(
    "not-found",
    "There is no such turn.",
    "Give its id, such as t12, which stands under each reply; or the comment's link.",
  );
}

/** The conversation's last turn of a kind. At the command line a lone command opens a conversation, and means the last of all. */
export function lastTurn(
  state: RecordState,
  { turn, conversation }: Invocation,
  kind: Turn["kind"],
): Turn | undefined {
  const here = state.turns.last("conversation", conversation.id, TURNS_LOOKED_BACK);
  const anywhere = Array.from({ length: TURNS_LOOKED_BACK }, (_, back) => `t${turnNumber(turn.id) - back}`);
  const turns =
    conversation.thread === undefined && here.length === 1
      ? state.turns.among(anywhere).filter(({ alias }) => !alias)
      : here;
  return turns.findLast((candidate) => candidate.kind === kind && state.stands(candidate));
}

export const retry: SlashCommand = {
  name: "retry",
  takes: "[TURN]",
  does: "asks the last message again",
  run: (invocation) => (draft, time) => {
    const { worker, argument } = invocation;
    const message = /^t\d+$/i.test(argument)
      ? turnNamed(draft.state, argument)
      : lastTurn(draft.state, invocation, "message");
    if (message?.kind !== "message" || !draft.state.stands(message)) {
      throw new CarrelError("not-found", "There is no message to ask again.", "Write your question instead.");
    }
    // A turn typed at a keyboard may have been cut short there, and she knows that better than its claim does.
    if (message.alias && message.owed && isClaimed(worker, message) && !holds(worker, message)) {
      return `${message.id} is still being worked on.`;
    }
    draft.add(
      { type: "turn.retried", turn: message.id, model: invocation.conversation.model },
      claim(worker, message.id, time, message.owed ? message.claim?.worker : undefined),
    );
    return `Asking ${message.id} again.`;
  },
};

export const aside: SlashCommand = {
  name: "aside",
  takes: "WORDS",
  does: "is recorded and not answered, as is a comment that opens with @ and a member's name",
  // Alone, it makes the whole turn an aside. This is reached only beside another command.
  run: () => "Noted.",
};

function setPaused(paused: boolean, answer: string): SlashCommand["run"] {
  return ({ conversation }) =>
    (draft) => {
      draft.add({ type: "conversation.changed", conversation: conversation.id, paused });
      return answer;
    };
}

export const pause: SlashCommand = {
  name: "pause",
  takes: "",
  does: "records this conversation without answering",
  run: setPaused(true, "Paused. What is said here is recorded, and not answered until `/resume`."),
};

export const resume: SlashCommand = {
  name: "resume",
  takes: "",
  does: "answers again",
  run: setPaused(false, "Answering again."),
};

import type { Actor } from "../../base/core/actor.ts";
import type { AgentContext } from "../agents/calling/task.ts";
import type { Drafting } from "../record/drafting.ts";
import type { Conversation, Turn } from "../record/rows.ts";
import { agentsFor, type CallTerms, termsOfTurn } from "./agent-context.ts";
import { holds, renewClaim } from "./claims.ts";
import type { Worker } from "./worker.ts";

interface LongCommand extends Pick<Worker, "library" | "progress"> {
  actor: Actor;
  agents(): AgentContext;
  /** Renews the turn's claim, and says whether this worker still has it. */
  keepClaim(draft: Drafting, time: string): boolean;
}

/** For a command that records its work as it goes. Its calls are billed to the conversation, since they outgrow a turn's budget. */
export function longCommand(
  worker: Worker,
  turn: Turn,
  conversation: Conversation,
  departures: Partial<CallTerms> = {},
): LongCommand {
  const { library, search, progress } = worker;
  const terms = {
    ...termsOfTurn(worker, turn, conversation),
    turn: undefined,
    claim: undefined,
    ...departures,
  };
  return {
    library,
    actor: turn.actor,
    progress,
    agents() {
      const fresh = agentsFor(library, search, terms);
      fresh.caller.conversation = conversation.id;
      return fresh;
    },
    keepClaim(draft, time) {
      renewClaim(worker, draft, turn.id, time);
      return holds(worker, draft.state.turns.get(turn.id));
    },
  };
}

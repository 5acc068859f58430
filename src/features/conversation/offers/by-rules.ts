import type { Failure } from "../../../kernel/agents/calling/failure.ts";
import type { Request } from "../../../kernel/agents/calling/request.ts";
import type { AgentContext } from "../../../kernel/agents/calling/task.ts";
import type { TurnContext } from "../roles/performer-context.ts";
import type { Words } from "../roles/tool-rounds.ts";
import { requested } from "./requests.ts";

/** The reply with no model to a request for an act. Null for any other message. */
export function requestByRules(
  agents: AgentContext,
  request: Request,
  context: TurnContext,
): Words | Failure | null {
  const reply = requested(agents.view, context.message, context);
  if (!reply) return null;
  const framing = [{ start: 0, end: Buffer.byteLength(reply.text) }];
  return agents.caller.offline(request, reply.text) ?? { ...reply, framing, truncated: false };
}

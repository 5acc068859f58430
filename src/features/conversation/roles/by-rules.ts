import type { Section } from "../../../kernel/agents/calling/context.ts";
import type { Failure } from "../../../kernel/agents/calling/failure.ts";
import { composeReply, standalone } from "../../offline/reply.ts";
import { consult } from "./librarian.ts";
import type { TurnContext } from "./performer-context.ts";
import { mayConsult, type Performance, toolResult, type Words } from "./tool-rounds.ts";

/** The reply with no model. */
export async function byRules(
  { agents, request, sources, onConsult }: Performance,
  context: TurnContext,
): Promise<Words | Failure> {
  const question = standalone(context.question, context.previous);
  onConsult(question);
  const consultation = mayConsult(agents, request.part)
    ? await consult(agents, question, sources)
    : { nothing: "This conversation does not consult the holdings." };
  if ("cause" in consultation) return consultation;
  const reply = composeReply(agents.view, { question, consultation, edges: context.edges }, sources);
  const result: Section = { kind: "tool-result", id: "offline", pieces: toolResult(consultation, sources) };
  const failure = agents.caller.offline({ ...request, context: [...request.context, result] }, reply.text);
  return failure ?? { ...reply, truncated: false };
}

import type { Piece, Section } from "../../../kernel/agents/calling/context.ts";
import type { Failure } from "../../../kernel/agents/calling/failure.ts";
import { readingReply } from "../../offline/reading-reply.ts";
import { composeReply, joined, standalone } from "../../offline/reply.ts";
import { requestByRules } from "../offers/by-rules.ts";
import { accountByRules } from "../on-a-proposal/by-rules.ts";
import { consult } from "./librarian.ts";
import type { TurnContext } from "./performer-context.ts";
import { mayConsult, type Performance, toolResult, type Words } from "./tool-rounds.ts";

/** The reply with no model. */
export async function byRules(
  { agents, request, sources, onConsult, now }: Performance,
  context: TurnContext,
): Promise<Words | Failure> {
  const offered = requestByRules(agents, request, context);
  if (offered) return offered;
  const read = context.proposal
    ? accountByRules(agents.view, context.proposal, sources)
    : readingReply({ agents, part: request.part, sources, now, recent: context.recent }, context.question);
  if (read) {
    const pieces = read.flatMap(({ text, pointer }) => (pointer ? sources.show(pointer) : `${text}\n\n`));
    return recorded({ agents, request }, joined(read), pieces);
  }
  const question = standalone(context.question, context.previous);
  onConsult(question);
  const consultation = mayConsult(agents, request.part)
    ? await consult(agents, question, sources)
    : { nothing: "This conversation does not consult the holdings." };
  if ("cause" in consultation) return consultation;
  const reply = composeReply(agents.view, { question, consultation, edges: context.edges }, sources);
  return recorded({ agents, request }, reply, toolResult(consultation, sources));
}

/** Puts the call on the record, with all that the reply was made from. */
function recorded(
  { agents, request }: Pick<Performance, "agents" | "request">,
  reply: Omit<Words, "truncated">,
  pieces: Piece[],
): Words | Failure {
  const result: Section = { kind: "tool-result", id: "offline", pieces };
  const failure = agents.caller.offline({ ...request, context: [...request.context, result] }, reply.text);
  return failure ?? { ...reply, truncated: false };
}

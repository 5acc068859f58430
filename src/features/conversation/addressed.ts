import { clip, plain } from "../../base/core/markdown-text.ts";
import { pointerTo } from "../../base/core/pointer.ts";
import { count, paragraphs } from "../../base/core/words.ts";
import type { Part } from "../../kernel/agents/calling/cast.ts";
import type { Failure } from "../../kernel/agents/calling/failure.ts";
import type { AgentContext } from "../../kernel/agents/calling/task.ts";
import { sayEdge } from "../../kernel/agents/candidates.ts";
import { Reading } from "../../kernel/disclosure/reading.ts";
import { toolsFor } from "../../kernel/operations/derived.ts";
import type { Effect } from "../../kernel/operations/slash-command.ts";
import { wordsAt } from "../../kernel/proposals/display/quotation.ts";
import { stopOf, type Worker } from "../../kernel/reconciler/worker.ts";
import type { Conversation, Turn } from "../../kernel/record/rows.ts";
import { attachedPictures } from "../attachments/pictures.ts";
import { verify } from "../verification/roles/verifier.ts";
import { verificationText } from "../verification/text.ts";
import { draftVerified } from "../verification/verify.ts";
import { draftObservations } from "../watchers/observations.ts";
import { Watchers } from "../watchers/roles/watchers.ts";
import { fillForm } from "./roles/form-filler.ts";
import { perform, type Reply, report } from "./roles/performer.ts";

const TURNS_LOOKED_BACK = 50;

/** A watcher does its work and does not converse, so code reports what it did. */
export type Response = Reply | Failure | { notice: Effect };

interface Addressed {
  worker: Worker;
  agents: AgentContext;
  part: Part;
  message: Turn;
  conversation: Conversation;
}

/** Has a role answer a message in the shape that roles.yml gives it. */
export async function respond(addressed: Addressed): Promise<Response> {
  const { worker, agents, part, message } = addressed;
  const { answers } = part.contract;
  const attached = await attachedPictures(worker, agents, part, message);
  if (typeof answers !== "string") return fillForm(agents, part, answers, message);
  // A bot's progress goes to a log, which `/withhold` cannot reach.
  const onConsult = (question: string): void =>
    worker.progress(`Consulting the holdings: ${worker.role === "bot" ? message.id : clip(question, 70)}`);
  switch (answers) {
    case "prose":
      return perform(agents, part, message, {
        tools: toolsFor(worker, message),
        briefing: agents.view.state.features.all("briefings").flatMap((brief) => brief(agents.view, part)),
        attached,
        now: worker.library.machine.now(),
        onText: worker.onText && ((text) => worker.onText?.(text, message.id)),
        stopped: () => stopOf(worker),
        onConsult,
      });
    case "report":
      return report(agents, part, message);
    case "rulings":
      return rulings(addressed);
    case "edges":
    case "audit":
      return observations(addressed);
    case "objections":
      return { notice: `The ${part.role} works on drafts. Write \`/hostile-review NAME\`.` };
    case "packet":
      return { notice: `The ${part.role} works on drafts. Write \`/review-packet NAME\`.` };
  }
}

function lastReply({ agents: { view }, message }: Addressed): Turn | undefined {
  return view.state.turns
    .last("conversation", message.conversation, TURNS_LOOKED_BACK)
    .findLast((turn) => turn.kind === "reply" && view.state.stands(turn));
}

/** A statement is the claim to check. A question, or nothing, means the last reply. */
async function rulings(addressed: Addressed): Promise<Response> {
  const { worker, agents, part, message } = addressed;
  const read = ({ id }: Turn): Reading => Reading.at(agents.view, pointerTo("turn", id));
  const subject = /(^|[?？])$/.test(read(message).text()) ? lastReply(addressed) : message;
  if (!subject) return { notice: `There is no reply to check yet. Write a claim after \`@${part.role}\`.` };
  agents.caller.exchange.add(subject.id);
  const verification = await verify(agents, part, read(subject), subject);
  return {
    notice: (draft) => {
      draftVerified(draft, pointerTo("turn", message.id), verification, part.role);
      return verificationText(worker.library, verification, (claim) => wordsAt(agents.view, claim));
    },
  };
}

async function observations(addressed: Addressed): Promise<Response> {
  const { agents, part, message, conversation } = addressed;
  const reply = lastReply(addressed);
  const exchange = agents.view.state.turns.among([reply?.answers ?? "", reply?.id ?? "", message.id]);
  const seen = await new Watchers(agents, conversation).onRequest(part, exchange);
  const failure = seen.failures.find(({ role }) => role === part.role);
  if (failure) return failure;
  return {
    notice: (draft, time) => {
      const proposed = draftObservations(draft, time, conversation, seen);
      const fresh = [...seen.scribed, ...seen.missed].filter(({ hash }) => proposed.has(hash));
      const doubts = seen.judgements.filter(({ verdict }) => verdict === "wrong");
      const doubted = doubts.flatMap(({ edge: hash, grounds }) => {
        const edge = draft.state.edges.get(hash);
        return edge ? `- Doubts “${plain(sayEdge(agents.view, edge))}”. ${plain(grounds)}` : [];
      });
      const proposals = fresh.map((edge) => `- Proposes “${plain(sayEdge(agents.view, edge))}”.`);
      const doubt = part.contract.answers === "audit" ? `, and doubts ${doubted.length || "none"}` : "";
      return paragraphs(
        `The ${part.role} proposes ${fresh.length > 0 ? count(fresh.length, "new edge") : "no new edge"}${doubt}.`,
        [...proposals, ...doubted].join("\n"),
      );
    },
  };
}

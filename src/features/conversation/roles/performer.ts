import { z } from "zod";
import { LIMITS } from "../../../base/core/limits.ts";
import { pointerTo } from "../../../base/core/pointer.ts";
import { paragraphs } from "../../../base/core/words.ts";
import type { ToolCall } from "../../../base/providers/provider.ts";
import type { Part } from "../../../kernel/agents/calling/cast.ts";
import type { Piece, Section } from "../../../kernel/agents/calling/context.ts";
import { type Failure, failureOf, needsModel } from "../../../kernel/agents/calling/failure.ts";
import { isWithinLength, promptFor } from "../../../kernel/agents/calling/prompt.ts";
import type { MadeCall, Request } from "../../../kernel/agents/calling/request.ts";
import type { AgentContext } from "../../../kernel/agents/calling/task.ts";
import type { Tool } from "../../../kernel/agents/calling/tool.ts";
import { Sources } from "../../../kernel/agents/sources.ts";
import { Reading } from "../../../kernel/disclosure/reading.ts";
import { OFFLINE } from "../../../kernel/library/governance/binding.ts";
import type { Answer } from "../../../kernel/record/events/conversation.ts";
import type { Turn } from "../../../kernel/record/rows.ts";
import { composeReply, standalone } from "../../offline/reply.ts";
import { type Consultation, consult } from "./librarian.ts";
import { type TurnContext, turnContext } from "./performer-context.ts";

const CALLS_PER_ROUND = 4;

const Question = z.object({
  question: z
    .string()
    .min(1)
    .describe("One question that stands by itself, in the terms that a source would use."),
});

const CONSULT_RESEARCH = {
  name: "consult_research",
  description:
    "Puts one question to the librarian, who searches the researcher's own papers and notes and returns " +
    "the passages that bear on it, each with a label to cite, or says that the holdings have nothing.",
  input: z.toJSONSchema(Question),
};

export interface Reply {
  text: string;
  answer: Answer;
}

/** What a role may use while it answers. */
interface PerformerTools {
  tools: Tool[];
  /** What it reads before the conversation, such as an individual's memory. */
  briefing?: Piece[];
  onConsult(question: string): void;
  onText?: Request["onText"];
}

/** One turn of the performer's work. */
interface Performance extends PerformerTools {
  agents: AgentContext;
  request: Request;
  sources: Sources;
}

type Words = Pick<Answer, "framing" | "truncated"> & { text: string };

/** Answers a message in prose, using its tools as often as the limit on tool rounds allows. */
export async function perform(
  agents: AgentContext,
  part: Part,
  message: Turn,
  given: PerformerTools,
): Promise<Reply | Failure> {
  if (part.binding === OFFLINE && part !== agents.cast.performer) return needsModel(part);
  const sources = new Sources(agents.view);
  const context = turnContext(agents, part, message, sources);
  const prompt = promptFor(agents.view, part);
  const tools = [
    ...(mayConsult(agents, part) ? [CONSULT_RESEARCH] : []),
    ...given.tools.flatMap(({ name, input, offer }) => {
      const description = offer(part);
      return description ? { name, description, input: z.toJSONSchema(input) } : [];
    }),
  ];
  const sections: Section[] = [{ kind: "system", pieces: [{ whole: prompt.text }] }, ...context.sections];
  if (given.briefing?.length) sections.splice(1, 0, { kind: "user", pieces: given.briefing });
  if (tools.length > 0) sections.unshift({ kind: "tools", pieces: [{ whole: JSON.stringify(tools) }] });
  const edges = context.edges.map(({ hash }) => hash);
  const { codec } = agents.cast.template;
  const request = { part, prompt, codec, edges, context: sections, onText: given.onText };
  const performance = { agents, request, sources, ...given };

  const words = await (part.binding === OFFLINE ? byRules(performance, context) : byModel(performance));
  if (!("cause" in words)) return replyOf(part, words, sources, context);
  return agents.caller.passOn(part, words)
    ? perform(agents, agents.caller.playing(part), message, given)
    : words;
}

/** A librarian that is addressed gives the passages themselves, and then what it makes of them. */
export async function report(agents: AgentContext, part: Part, message: Turn): Promise<Reply | Failure> {
  const question = Reading.at(agents.view, pointerTo("turn", message.id)).text();
  const sources = new Sources(agents.view);
  const consultation = await consult(agents, question, sources, part);
  if ("cause" in consultation) return consultation;
  const { text, framing } = composeReply(agents.view, { question, consultation, edges: [] }, sources);
  const summary = "report" in consultation && consultation.report;
  const words = { text: paragraphs(text, summary), framing, truncated: false };
  return replyOf(agents.caller.playing(part), words, sources, { question, edges: [] });
}

export function replyOf(
  { binding }: Part,
  { text: written, framing, truncated }: Words,
  sources: Sources,
  { question, edges }: Pick<TurnContext, "question" | "edges">,
): Reply {
  const text = Buffer.from(written).toString();
  const recalled = edges.map(({ hash }) => hash);
  const citations = sources.resolve(text, question);
  const unused = sources.unused(citations);
  return {
    text,
    answer: {
      ...{ binding, citations, recalled, framing, truncated },
      ...(unused.length > 0 && { unused }),
      ...(sources.consulted.length > 0 && { consulted: sources.consulted }),
    },
  };
}

function mayConsult({ cast }: AgentContext, part: Part): boolean {
  return part.sees.includes("holdings") && cast.parts.has("librarian");
}

async function byModel(performance: Performance): Promise<Words | Failure> {
  let { request } = performance;
  const { part } = request;
  const problem = `The ${part.role} wrote more than the ${part.contract["most-words"]} words that roles.yml allows it.`;
  for (let round = 1; ; round++) {
    const made: MadeCall | Failure = await performance.agents.caller.call(request, (completion) =>
      isWithinLength(part, completion.text) ? completion : { ...completion, outcome: "invalid", problem },
    );
    if ("cause" in made) return made;
    const { outcome, text, toolCalls, carry } = made.completion;
    if ((outcome === "complete" || outcome === "truncated") && text.trim()) {
      return { text, framing: [], truncated: outcome === "truncated" };
    }
    if (outcome !== "tool-use") return failureOf(made.completion);
    if (round > LIMITS.toolRounds) {
      const message = `The ${part.role} was still using its tools after the limit of ${LIMITS.toolRounds} rounds. Ask a narrower question.`;
      return { cause: "failed", message };
    }
    const context: Section[] = [{ kind: "carry", pieces: [{ whole: carry }] }];
    for (const [place, call] of toolCalls.entries()) {
      const pieces = await runTool(performance, call, place);
      if (round === LIMITS.toolRounds)
        pieces.push("\nThat was the last consultation of this turn. Answer now.");
      context.push({ kind: "tool-result", id: call.id, pieces });
    }
    request = { ...request, context, parent: made };
  }
}

async function runTool(
  { agents, request: { part }, sources, tools, onConsult }: Performance,
  call: ToolCall,
  place: number,
): Promise<Piece[]> {
  const consulting = call.name === CONSULT_RESEARCH.name && mayConsult(agents, part);
  const tool = tools.find(({ name }) => name === call.name);
  if ((consulting || tool) && place >= CALLS_PER_ROUND)
    return [`Use at most ${CALLS_PER_ROUND} tools at once.`];
  if (!consulting) {
    const answer = (await tool?.run(part, call.input)) ?? { refused: "There is no such tool." };
    if ("text" in answer) return [{ whole: answer.text }];
    agents.caller.refuse(part, `${call.name} ${JSON.stringify(call.input)}`, answer.refused);
    return [`Refused. ${answer.refused}`];
  }
  const input = Question.safeParse(call.input);
  if (!input.success) return ['Give the tool one field, "question", with the question as text.'];
  onConsult(input.data.question);
  return toolResult(await consult(agents, input.data.question, sources), sources);
}

function toolResult(consultation: Consultation, sources: Sources): Piece[] {
  if ("cause" in consultation) {
    return [
      `The librarian could not be consulted, so the holdings are unread. Tell the researcher so. ${consultation.message}`,
    ];
  }
  if ("nothing" in consultation) return [consultation.nothing];
  const report = consultation.report
    ? `The librarian's summary, which is not itself a source: ${consultation.report}`
    : "";
  return [...consultation.pointers.flatMap((pointer) => sources.show(pointer)), report];
}

async function byRules(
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

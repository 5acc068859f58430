import { z } from "zod";
import { LIMITS } from "../../../base/core/limits.ts";
import type { Picture } from "../../../base/core/picture.ts";
import type { ToolCall, ToolDefinition } from "../../../base/providers/provider.ts";
import { BYTES_PER_TOKEN, estimateTokens } from "../../../kernel/agents/calling/caps.ts";
import type { Part } from "../../../kernel/agents/calling/cast.ts";
import { type Piece, type Section, textOf } from "../../../kernel/agents/calling/context.ts";
import { type Failure, failureOf } from "../../../kernel/agents/calling/failure.ts";
import { isWithinLength } from "../../../kernel/agents/calling/prompt.ts";
import type { MadeCall, Request } from "../../../kernel/agents/calling/request.ts";
import type { AgentContext } from "../../../kernel/agents/calling/task.ts";
import type { Tool } from "../../../kernel/agents/calling/tool.ts";
import type { Sources } from "../../../kernel/agents/sources.ts";
import type { Answer } from "../../../kernel/record/events/conversation.ts";
import type { Offer } from "../offers/check.ts";
import { type Consultation, consult } from "./librarian.ts";

const CALLS_PER_ROUND = 6;
const UNFINISHED_MARKER = / ?\[S[\dS\s,;–-]*$/;

const Question = z.object({
  question: z
    .string()
    .min(1)
    .describe("One question that stands by itself, in the terms that a source would use."),
});

export const CONSULT_RESEARCH = {
  name: "consult_research",
  description:
    "For a question across many works. Puts it to the librarian, who searches all the researcher's papers and notes and returns " +
    "the passages that bear on it, each with a label to cite, or says that the holdings have nothing.",
  input: z.toJSONSchema(Question),
};

/** What a role may use while it answers. */
export interface PerformerTools {
  tools: Tool[];
  /** What it reads before the conversation, such as an individual's memory. */
  briefing?: Piece[];
  /** The pictures that came with the message, and how many more could not be had. */
  attached?: { pictures: Picture[]; unseen: number };
  now: Date;
  onConsult(question: string): void;
  /** Given only where she watches the reply being written. */
  onText?: Request["onText"];
  /** Why the work is stopping, where what has been written is to be kept. */
  stopped?(): Answer["stopped"] | null;
}

/** One turn of the performer's work. */
export interface Performance extends PerformerTools {
  agents: AgentContext;
  request: Request;
  sources: Sources;
}

export type Words = Pick<Answer, "framing" | "truncated" | "stopped"> & { text: string; offers?: Offer[] };

export function mayConsult({ cast }: AgentContext, part: Part): boolean {
  return part.sees.includes("holdings") && cast.parts.has("librarian");
}

/** A reply that is stopped part-way, or breaks off while she watches, is the last words that she was shown of it. */
export async function byModel(performance: Performance): Promise<Words | Failure> {
  let written = "";
  const onText = (text: string): void => {
    written = text;
    performance.onText?.(text);
  };
  const words = await inRounds({ ...performance, request: { ...performance.request, onText } });
  if (!("cause" in words)) return words;
  const brokeOff = performance.onText && words.brokeOff;
  const stopped = performance.stopped?.() ?? (brokeOff ? "failed" : null);
  const text = written.replace(UNFINISHED_MARKER, "");
  if (!stopped || !text.trim()) return words;
  if (stopped === "failed") performance.agents.caller.tell(words.message);
  return { text, framing: [], truncated: true, stopped };
}

async function inRounds(performance: Performance): Promise<Words | (Failure & { brokeOff?: true })> {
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
    // A rejection may be a filter's, and what a provider takes back is not kept.
    if (outcome === "failed" && text.trim() && !made.completion.rejected)
      return { ...failureOf(made.completion), brokeOff: true };
    if (outcome !== "tool-use") return failureOf(made.completion);
    if (round > LIMITS.toolRounds) {
      const message = `The ${part.role} was still using its tools after the limit of ${LIMITS.toolRounds} rounds. Ask a narrower question.`;
      return { cause: "failed", message };
    }
    const room = roomToRead(performance, [...made.sections, { text: carry }]);
    const results = await resultsOf(performance, toolCalls, room);
    for (const { pieces } of round === LIMITS.toolRounds ? results : [])
      pieces.push("\nThat was the last consultation of this turn. Answer now.");
    request = {
      ...request,
      context: [{ kind: "carry", pieces: [{ whole: carry }] }, ...results],
      parent: made,
    };
  }
}

/** What running tools needs. Without `onConsult`, the librarian is not among them. */
type ToolUser = Pick<Performance, "agents" | "sources" | "tools"> &
  Partial<Pick<Performance, "onConsult">> & { request: Pick<Request, "part"> };

/** The tools that a part is offered, as its model is told of them. */
export function definitionsOf(tools: Tool[], part: Part): ToolDefinition[] {
  return tools.flatMap(({ name, input, offer }) => {
    const description = offer(part);
    return description ? { name, description, input: z.toJSONSchema(input) } : [];
  });
}

/** Runs one round's tools, which share `bytes` of room. */
export async function resultsOf(user: ToolUser, calls: ToolCall[], bytes: number): Promise<Section[]> {
  const results: Section[] = [];
  let room = bytes;
  for (const [place, call] of calls.entries()) {
    const share = Math.floor(room / Math.max(1, Math.min(calls.length, CALLS_PER_ROUND) - place));
    const { pieces, pictures } = await runTool(user, call, place, share);
    room -= Buffer.byteLength(pieces.map(textOf).join(""));
    room -= estimateTokens([{ text: "", pictures }]) * BYTES_PER_TOKEN;
    results.push({ kind: "tool-result", id: call.id, pieces, pictures });
  }
  return results;
}

/**
 * How many bytes a round's tools may give. A quarter of the model's context is kept for its answer. What it reads is sent
 * again with each later round, and the watchers are paid from the same budget, so it may take a third of that.
 */
function roomToRead(
  { agents: { caller }, request: { part } }: Performance,
  sent: { text: string }[],
): number {
  const tokens = Math.min(
    0.75 * caller.capacityOf(part).context,
    caller.budget.room(part.binding, 0).tokens / 3,
  );
  return Math.max(0, tokens - estimateTokens(sent)) * BYTES_PER_TOKEN;
}

async function runTool(
  { agents, request: { part }, sources, tools, onConsult }: ToolUser,
  call: ToolCall,
  place: number,
  room: number,
): Promise<Pick<Section, "pieces" | "pictures">> {
  const consulting = onConsult && call.name === CONSULT_RESEARCH.name && mayConsult(agents, part);
  const tool = tools.find(({ name }) => name === call.name);
  if ((consulting || tool) && place >= CALLS_PER_ROUND)
    return { pieces: [`Use at most ${CALLS_PER_ROUND} tools at once.`] };
  if (!consulting) {
    const answer = (await tool?.run(part, call.input, {
      view: agents.view,
      search: agents.search,
      sources,
      room,
    })) ?? {
      refused: "There is no such tool.",
    };
    if ("pieces" in answer) return answer;
    if ("text" in answer) return { pieces: [{ whole: answer.text }] };
    agents.caller.refuse(part, `${call.name} ${JSON.stringify(call.input)}`, answer.refused);
    return { pieces: [`Refused. ${answer.refused}`] };
  }
  const input = Question.safeParse(call.input);
  if (!input.success) return { pieces: ['Give the tool one field, "question", with the question as text.'] };
  onConsult(input.data.question);
  return { pieces: toolResult(await consult(agents, input.data.question, sources), sources) };
}

export function toolResult(consultation: Consultation, sources: Sources): Piece[] {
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

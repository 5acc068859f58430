import { z } from "zod";
import { LIMITS } from "../../core/limits.ts";
import { OFFLINE } from "../../library/governance/binding.ts";
import type { ToolCall } from "../../providers/provider.ts";
import type { Answer } from "../../record/events/conversation.ts";
import type { Turn } from "../../record/rows.ts";
import { type Failure, failureOf, type Made, type Request } from "../calling/caller.ts";
import type { Part } from "../calling/cast.ts";
import type { Piece, Section } from "../calling/context.ts";
import { type Desk, promptFor } from "../calling/task.ts";
import { composeReply, standalone } from "../offline/reply.ts";
import { Sources } from "../sources.ts";
import { type Consultation, consult } from "./librarian.ts";
import { TURN_CODEC, type TurnContext, turnContext } from "./performer-context.ts";

const CONSULTATIONS_PER_ROUND = 4;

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

/** One turn at the performer's desk. */
interface Performance {
  desk: Desk;
  request: Request;
  sources: Sources;
  onConsult(question: string): void;
}

type Words = Pick<Answer, "framing" | "truncated"> & { text: string };

/** Answers a message, consulting the holdings as often as the limit on tool rounds allows. */
export async function perform(
  desk: Desk,
  message: Turn,
  onConsult: (question: string) => void,
): Promise<Reply | Failure> {
  const part = desk.cast.performer;
  const sources = new Sources(desk.view);
  const context = turnContext(desk, part, message, sources);
  const prompt = promptFor(desk, part);
  const recalled = context.edges.map((edge) => edge.hash);
  const tools: Section[] = mayConsult(desk, part)
    ? [{ kind: "tools", pieces: [{ whole: JSON.stringify([CONSULT_RESEARCH]) }] }]
    : [];
  const sections: Section[] = [
    ...tools,
    { kind: "system", pieces: [{ whole: prompt.text }] },
    ...context.sections,
  ];
  const request = { part, prompt, codec: TURN_CODEC, edges: recalled, context: sections };
  const performance = { desk, request, sources, onConsult };

  const words = await (part.binding === OFFLINE ? byRules(performance, context) : byModel(performance));
  if ("cause" in words) return words;
  const text = Buffer.from(words.text).toString();
  const { framing, truncated } = words;
  return {
    text,
    answer: {
      binding: part.binding,
      citations: sources.resolve(text, context.question),
      recalled,
      framing,
      truncated,
    },
  };
}

function mayConsult({ cast }: Desk, part: Part): boolean {
  return part.sees.includes("holdings") && cast.parts.has("librarian");
}

async function byModel(performance: Performance): Promise<Words | Failure> {
  let { request } = performance;
  for (let round = 1; ; round++) {
    const made: Made | Failure = await performance.desk.caller.call(request);
    if ("cause" in made) return made;
    const { outcome, text, toolCalls, carry } = made.completion;
    if ((outcome === "complete" || outcome === "truncated") && text.trim()) {
      return { text, framing: [], truncated: outcome === "truncated" };
    }
    if (outcome !== "tool-use") return failureOf(made.completion);
    if (round > LIMITS.toolRounds) {
      const message = `The performer was still consulting the holdings after the limit of ${LIMITS.toolRounds} rounds. Ask a narrower question.`;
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
  { desk, request, sources, onConsult }: Performance,
  call: ToolCall,
  place: number,
): Promise<Piece[]> {
  if (call.name !== CONSULT_RESEARCH.name || !mayConsult(desk, request.part))
    return ["You have no such tool."];
  const input = Question.safeParse(call.input);
  if (!input.success) return ['Give the tool one field, "question", with the question as text.'];
  if (place >= CONSULTATIONS_PER_ROUND) return [`Ask at most ${CONSULTATIONS_PER_ROUND} questions at once.`];
  onConsult(input.data.question);
  return toolResult(await consult(desk, input.data.question), sources);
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
  { desk, request, sources, onConsult }: Performance,
  context: TurnContext,
): Promise<Words | Failure> {
  const question = standalone(context.question, context.previous);
  onConsult(question);
  const consultation = mayConsult(desk, request.part)
    ? await consult(desk, question)
    : { nothing: "This conversation does not consult the holdings." };
  if ("cause" in consultation) return consultation;
  const reply = composeReply(desk.view, { question, consultation, edges: context.edges }, sources);
  const sections: Section[] = [
    ...request.context,
    { kind: "tool-result", id: "offline", pieces: toolResult(consultation, sources) },
  ];
  return desk.caller.offline({ ...request, context: sections }, reply.text) ?? { ...reply, truncated: false };
}

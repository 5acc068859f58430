import { LIMITS } from "../../../base/core/limits.ts";
import { BYTES_PER_TOKEN, estimateTokens, tokensUsed } from "../../../kernel/agents/calling/caps.ts";
import { type Section, textOf } from "../../../kernel/agents/calling/context.ts";
import { type Failure, failureOf } from "../../../kernel/agents/calling/failure.ts";
import type { MadeCall } from "../../../kernel/agents/calling/request.ts";
import { type AgentContext, ask, framed, type Task } from "../../../kernel/agents/calling/task.ts";
import type { Tool } from "../../../kernel/agents/calling/tool.ts";
import type { Sources } from "../../../kernel/agents/sources.ts";
import { definitionsOf, resultsOf } from "../../conversation/roles/tool-rounds.ts";
import type { ReadingGrant } from "./reading-budget.ts";

const READING_TOOLS = ["holdings", "search", "read", "look"];
/** A round that can bring less than this is not worth its call. */
const LEAST_ROUND_TOKENS = 1000;

const MAY_READ =
  "\n\n# Reading\n\nYou may search and read her holdings with your tools before you answer. Do so when your answer turns on " +
  "what a work says and you have not been shown it. Your budget allows a few rounds, so ask for several things at once, and " +
  "for a section or a table before a whole work. Later seats get the passages that you cite.\n";
const ANSWER_NOW =
  "\n\nYou can read no more. Answer now, and say so if something that matters is still unread.\n";

export type Answered<Answer> = { answer: Answer; manifest?: string } | Failure;

/** What one answer's reading needs. */
export interface ReadingDesk {
  agents: AgentContext;
  tools: Tool[];
  sources: Sources;
  grant: ReadingGrant;
  /** Makes a call, once the sitting's budget has room for it. */
  inTurn<Result extends object>(call: () => Promise<Result | Failure>): Promise<Result | Failure>;
  /** Records the calls so far, and then runs the tools. Throws when the sitting must stop. */
  between(run: () => Promise<Section[]>): Promise<Section[]>;
}

/**
 * Lets a seat read until it answers. When its grant runs out, or its model cannot go on with tools, it is asked without
 * them and shown what it has read, so reading never costs a seat its answer.
 */
export async function askWithTools<Answer>(desk: ReadingDesk, task: Task<Answer>): Promise<Answered<Answer>> {
  const { agents, sources, grant } = desk;
  const { caller } = agents;
  const { part } = task;
  const tools = desk.tools.filter(({ name }) => READING_TOOLS.includes(name));
  // A search of the transcript would show a seat what those beside it have said.
  const reader = { ...part, sees: part.sees.filter((sight) => sight !== "transcript") };
  // A local server that holds a model to a schema leaves it no way to call a tool.
  const isLocal = part.binding.startsWith("compatible:");
  const first = framed(agents, { ...task, material: [...task.material, MAY_READ] }, !isLocal);
  const offered: Section = { kind: "tools", pieces: [{ whole: JSON.stringify(definitionsOf(tools, part)) }] };
  let request = { ...first.request, context: [offered, ...first.request.context] };
  /** How many tokens of results can follow a prompt of this size, if the call that reads them is to be paid for. */
  const roomAfter = (prompt: number): number =>
    Math.min(grant.tokens - grant.used, 0.75 * caller.capacityOf(part).context) - prompt;
  let prompt = tokensIn(request.context);
  if (roomAfter(prompt) < LEAST_ROUND_TOKENS) return desk.inTurn(() => ask(agents, task));

  const results: Section[] = [];
  for (let round = 1; ; round++) {
    const made = await desk.inTurn<MadeCall>(() => caller.call(request, first.judge));
    if ("cause" in made) {
      if (made.cause === "over-budget") break;
      return made;
    }
    const { completion } = made;
    if (round > 1) grant.used += costOf(made);
    const answer = completion.outcome === "complete" ? first.read(completion) : null;
    if (answer !== null) return { answer, manifest: made.manifest };
    if (completion.outcome !== "tool-use") {
      const takesNoTools = isLocal && round === 1 && /\btool/i.test(completion.problem ?? "");
      const isMendable =
        completion.outcome === "invalid" && (round > 1 || (isLocal && caller.constrains(part)));
      if (takesNoTools || isMendable) break;
      return failureOf(completion);
    }
    prompt = estimateTokens([...made.sections, { text: completion.carry }]);
    // What is read is sent again with each round, so a round leaves room for another while it can.
    const left = roomAfter(prompt);
    const sparing = Math.min(left, (grant.tokens - grant.used) / 3 - prompt / 2);
    const room = Math.max(0, sparing < 4 * LEAST_ROUND_TOKENS ? left : sparing) * BYTES_PER_TOKEN;
    const performance = { agents, request: { part: reader }, sources, tools };
    const given = await desk.between(() => resultsOf(performance, completion.toolCalls, room));
    results.push(...given);
    prompt += tokensIn(given);
    // The next call may ask for more, and then there must be enough left for one that answers.
    if (round === LIMITS.toolRounds || roomAfter(prompt) < LEAST_ROUND_TOKENS) break;
    if (grant.tokens - grant.used < 2 * prompt + LEAST_ROUND_TOKENS) break;
    const carry: Section = { kind: "carry", pieces: [{ whole: completion.carry }] };
    request = { ...request, context: [carry, ...given], parent: made };
  }
  if (results.length === 0) return desk.inTurn(() => ask(agents, task));
  const read = results.flatMap(({ pieces }) => [...pieces, "\n\n"]);
  const material = [...task.material, "\n\n# What you read\n\n", ...read, ANSWER_NOW];
  const pictures = results.flatMap((result) => result.pictures ?? []);
  grant.used += prompt;
  return desk.inTurn(() => ask(agents, { ...task, material, pictures }));
}

function tokensIn(sections: Section[]): number {
  return estimateTokens(
    sections.map(({ pieces, pictures = [] }) => ({ text: pieces.map(textOf).join(""), pictures })),
  );
}

function costOf({ completion, sections }: MadeCall): number {
  const { input, output } = tokensUsed(completion, estimateTokens(sections), false);
  return input + output;
}

import { pointerTo } from "../../../base/core/pointer.ts";
import { series } from "../../../base/core/words.ts";
import { BYTES_PER_TOKEN, estimateTokens } from "../../../kernel/agents/calling/caps.ts";
import type { Part } from "../../../kernel/agents/calling/cast.ts";
import { type Piece, type Section, textOf } from "../../../kernel/agents/calling/context.ts";
import { promptFor } from "../../../kernel/agents/calling/prompt.ts";
import type { AgentContext } from "../../../kernel/agents/calling/task.ts";
import { CODECS, type Codec } from "../../../kernel/agents/codecs.ts";
import { leftOut, overflowOf, recallTurns, recentTurns } from "../../../kernel/agents/recall.ts";
import type { Sources } from "../../../kernel/agents/sources.ts";
import { readAloud } from "../../../kernel/disclosure/personal.ts";
import { legible, Reading } from "../../../kernel/disclosure/reading.ts";
import { retractionsBehind } from "../../../kernel/disclosure/retracted.ts";
import { describeReference, referenceTo } from "../../../kernel/library/citation.ts";
import type { MapEdge } from "../../../kernel/library/edge-file.ts";
import { OFFLINE } from "../../../kernel/library/governance/binding.ts";
import { isSourceInScope } from "../../../kernel/library/view.ts";
import { shortSeq } from "../../../kernel/map/filing.ts";
import type { Turn } from "../../../kernel/record/rows.ts";
import { accountOf, type Line } from "../on-a-proposal/account.ts";
import { subjectOf } from "../on-a-proposal/subject.ts";
import { EarlierCitations } from "./earlier-citations.ts";

/** Kept free for what search recalls of older turns, and for the passages that the last reply cited. */
const SPARE_TOKENS = 2000;

const ON_A_PROPOSAL =
  "The message below is a comment on that proposal's pull request. Answer briefly from its evidence and verdicts, cite the passages, and say where they are weak. Only an administrator can decide on it.\n\n";

export interface TurnContext {
  /** The recent turns, then one message that holds what was recalled and the new words. */
  sections: Section[];
  message: Turn;
  question: string;
  /** What the person said before, for a question that leans on it. */
  previous: string | null;
  edges: MapEdge[];
  recent: Turn[];
  /** On a proposal's pull request: what the record says of it. */
  proposal: Line[] | null;
}

interface Options {
  codec?: Codec;
  /** What else goes into the request: the day's facts, and the descriptions of its tools. */
  besides?: { today: string; tools: string };
}

/** What the performer is shown for one message. What changes from turn to turn comes last, so the rest can be cached. */
export async function turnContext(
  agents: AgentContext,
  part: Part,
  message: Turn,
  sources: Sources,
  { codec = CODECS[agents.cast.template.codec], besides = { today: "", tools: "" } }: Options = {},
): Promise<TurnContext> {
  const { view } = agents;
  const read = (turn: Turn): Reading => Reading.at(view, pointerTo("turn", turn.id));
  const words = read(message);
  const titled = part.sees.includes("transcript") || message.alias?.startsWith("thread:");
  const title = titled ? legible(view.state.conversations.get(message.conversation)?.title ?? "") : "";
  // An issue's title is often the question itself, with only details beneath it.
  const opensIssue = message.alias?.startsWith("thread:") && !words.text().includes(title);
  const question = opensIssue ? `${title} ${words.text()}` : words.text();
  const mayRead = (pointer: string): boolean =>
    pointer.startsWith("doc:")
      ? part.sees.includes("holdings") && isSourceInScope(view, pointer)
      : part.sees.includes("transcript");

  const recent = part.sees.includes("transcript") ? recentTurns(agents, message) : [];
  // Labels are given to the oldest turns first, so that they stay the same from turn to turn.
  const earlier = new EarlierCitations(view, part, sources);
  const said = new Map(recent.map((turn) => [turn, earlier.inWordsOf(turn)]));
  const recalled = part.sees.includes("map") ? codec.recall(agents, question) : [];

  const excerpt = (pointer: string): Piece[] =>
    pointer.startsWith("doc:")
      ? sources.show(pointer)
      : [
          `${legible(describeReference(referenceTo(view, pointer)))}:\n`,
          ...Reading.at(view, pointer).quotations(),
          "\n\n",
        ];
  const fromMap = recalled.flatMap(({ edge, excerpts }): Piece[] => [
    `Edge ${shortSeq(edge.seq)}: ${readAloud(view, edge.tuple)}\n\n`,
    ...excerpts.filter(mayRead).flatMap(excerpt),
  ]);

  const subject = part.sees.includes("map") ? subjectOf(view, message, question) : null;
  const account = subject
    ? accountOf(view, subject).filter((line) => "text" in line || mayRead(line.pointer))
    : [];
  const fromProposal = account.flatMap((line) =>
    "text" in line ? `${legible(line.text)}\n\n` : excerpt(line.pointer),
  );

  const overflow = overflowFor(agents, part, recent, [
    besides.today,
    besides.tools,
    ...fromMap,
    ...fromProposal,
    ...words.quotations(),
  ]);
  const shown = new Set([message, ...recent.filter((turn) => !overflow.includes(turn))].map(({ id }) => id));
  const older = part.sees.includes("transcript") ? await recallTurns(agents, question, shown) : [];
  const spoken = (turn: Turn): Section => {
    const pieces = overflow.includes(turn) ? [leftOut(turn)] : [...(said.get(turn) ?? []), ...stopOn(turn)];
    return turn.actor.kind === "agent" && (turn.kind !== "reply" || turn.actor.name === part.role)
      ? { kind: "assistant", pieces }
      : { kind: "user", pieces: [speaker(turn), ...pieces] };
  };
  const retracted = recent.flatMap((turn) =>
    retractionsBehind(view, turn).map(
      ({ work, fate }) =>
        `The reply ${turn.id}, above, rests on “${legible(work.title)}”, which has since been ${fate}. What came from it is no evidence.\n`,
    ),
  );
  const latest: Piece[] = [
    ...within("library", besides.today ? [besides.today] : []),
    ...within("cited", earlier.explained(recent)),
    ...within("retracted", retracted),
    ...within("map", fromMap),
    ...within("earlier", older.flatMap(excerpt)),
    ...within("proposal", fromProposal),
    ...(subject ? [ON_A_PROPOSAL] : []),
    ...(title && !words.text().includes(title) ? [`The subject of this conversation: ${title}\n\n`] : []),
    speaker(message),
    ...words.quotations(),
  ];
  const previous = recent.findLast((turn) => turn.kind === "message");
  return {
    sections: [...recent.map(spoken), { kind: "user", pieces: latest }],
    message,
    question,
    recent,
    proposal: subject && account,
    previous: previous
      ? `${previous.alias?.startsWith("thread:") ? title : ""} ${read(previous).text()}`.trim()
      : null,
    edges: recalled.map(({ edge }) => edge),
  };
}

function stopOn(turn: Turn): Piece[] {
  return turn.answer?.stopped ? ["\n\n[This reply was stopped before its end, and was not checked.]"] : [];
}

function speaker(turn: Turn): string {
  if (turn.actor.kind === "agent") return `The ${turn.actor.name} (another model):\n`;
  return `${legible(turn.actor.name)}${turn.kind === "aside" ? " (aside, not to you)" : ""}${turn.to ? ` (to the ${turn.to})` : ""}${turn.replaces ? " (edited)" : ""}:\n`;
}

function within(tag: string, pieces: Piece[]): Piece[] {
  return pieces.length === 0 ? [] : [`<${tag}>\n`, ...pieces, `</${tag}>\n\n`];
}

/**
 * The recent turns for which there is no room beside `rest`, of which she is told. A quarter of the model's context is
 * kept for its tools' results and its answer. A tool round sends everything again, so half of the turn's budget is too.
 */
function overflowFor({ view, caller }: AgentContext, part: Part, recent: Turn[], rest: Piece[]): Turn[] {
  if (part.binding === OFFLINE || recent.length === 0) return [];
  const { context } = caller.capacityOf(part);
  const [inContext, inBudget] = [0.75 * context, caller.budget.own().tokens / 2];
  const fixed = [promptFor(view, part).text, ...rest].map((piece) => ({ text: textOf(piece) }));
  const room = Math.min(inContext, inBudget) - estimateTokens(fixed) - SPARE_TOKENS;
  const overflow = overflowOf(recent, room * BYTES_PER_TOKEN);
  const remedy =
    inBudget < inContext
      ? "raise budgets.turn in carrel.yml"
      : part.binding.startsWith("compatible:")
        ? "give the model a larger context and raise compatible.context-tokens in carrel.yml"
        : "choose a model with a larger context";
  if (overflow.length > 0)
    caller.tell(
      `There was no room for ${series(overflow.map(({ id }) => id))}, so the ${part.role} answered without reading ${overflow.length === 1 ? "that turn" : "those turns"}, and was told so. Send the part that matters again, or ${remedy}.`,
    );
  return overflow;
}

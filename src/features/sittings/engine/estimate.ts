import { BYTES_PER_TOKEN } from "../../../kernel/agents/calling/caps.ts";
import type { Piece } from "../../../kernel/agents/calling/context.ts";
import { promptFor } from "../../../kernel/agents/calling/prompt.ts";
import type { AgentContext } from "../../../kernel/agents/calling/task.ts";
import { SHELVES } from "../../../kernel/agents/dewey-field.ts";
import { Sources } from "../../../kernel/agents/sources.ts";
import { Reading } from "../../../kernel/disclosure/reading.ts";
import { OFFLINE } from "../../../kernel/library/governance/binding.ts";
import { castFileOf } from "../casts.ts";
import { memoryShownTo } from "../voices/memory.ts";
import { backgroundOf, promptOf } from "./briefing.ts";
import { likelyPassagesOn } from "./first-passages.ts";
import type { Form, HowMany, Plan } from "./form.ts";
import { namedIn } from "./named.ts";
import { mostReadingTokens } from "./reading-budget.ts";
import type { SittingRow } from "./record.ts";

/** A budget must err high. This is what English prose usually comes to. */
const LIKELY_BYTES_PER_TOKEN = 4;
const BYTES_PER_WORD = 6;
/** Allowances, in bytes, for what cannot be known before the seats speak. */
const ALLOWED = { schemaAndCue: 1000, memoryWritten: 600, resultChecked: 3000, cited: 12_000, legend: 2500 };

type Opening = Pick<SittingRow, "number" | "turn" | "topic">;

/** The tokens that a sitting is likely to cost, with its fewest and its most calls, and the most that its seats' reading adds. */
export function estimate(
  agents: AgentContext,
  form: Form,
  plan: Plan,
  opening: Opening,
): HowMany & { reading: number } {
  const { view, cast } = agents;
  const { seats, prompt, words, inTurn, passages } = plan.typical;
  const { sees } = castFileOf(view, form.name);
  const topic = opening.topic ? Reading.at(view, opening.topic).text() : "";
  const sources = new Sources(view);
  const found =
    topic && sees.includes("holdings") ? (passages?.(agents, topic) ?? likelyPassagesOn(agents, topic)) : [];
  const holdings = bytesOf(found.flatMap((pointer) => sources.show(pointer)));
  const named = namedIn(view, topic, sees).texts.map(({ pointer }) => Reading.at(view, pointer).text());
  const matter =
    bytesOf([topic, ...named]) + (sees.includes("transcript") ? backgroundBytes(agents, opening) : 0);
  const briefing = (task: string): number => {
    const shown = seats.flatMap((seat) => [
      promptOf(view, seat, task).text,
      ...(seat.remembers ? memoryShownTo(view, seat.id, opening.number, cast.bindingFor(seat.model)) : []),
    ]);
    return bytesOf(shown) / Math.max(1, seats.length) + matter + ALLOWED.schemaAndCue;
  };
  const answer = words * BYTES_PER_WORD;

  const tokensWith = (end: keyof HowMany): number => {
    const [calls, memories] = [plan.calls[end], plan.remembering?.[end] ?? 0];
    // Each kind of cost is one line of this list, in bytes.
    const costs = [
      calls * (briefing(prompt) + answer),
      holdings * (passages ? 1 : calls),
      answer * (inTurn ? (calls * (calls - 1)) / 2 : calls - 1),
      memories && memories * (briefing("remember") + calls * answer + ALLOWED.memoryWritten),
      checkingBytes(agents, Math.min(holdings, ALLOWED.cited)),
    ];
    const tokens = costs.reduce((sum, bytes) => sum + bytes) / LIKELY_BYTES_PER_TOKEN;
    return Math.ceil(tokens / 1000) * 1000;
  };
  const reads = topic && sees.includes("holdings");
  const reading = reads ? mostReadingTokens(view, plan.calls.most) : 0;
  return { least: tokensWith("least"), most: tokensWith("most"), reading };
}

function backgroundBytes(agents: AgentContext, opening: Opening): number {
  const { state, main } = agents.view;
  const bytes = state.turns.among(backgroundOf(agents, opening)).reduce((sum, turn) => sum + turn.bytes, 0);
  return Math.min(bytes, (main.rules.settings().budgets.sitting / 20) * BYTES_PER_TOKEN);
}

/** The verifier reads the result and what it cites; the scribe reads it with the legend. */
function checkingBytes({ view, cast }: AgentContext, holdings: number): number {
  const beside = { verifier: holdings, scribe: ALLOWED.legend + bytesOf([SHELVES]) };
  return Object.entries(beside).reduce((sum, [role, bytes]) => {
    const part = cast.parts.get(role);
    if (!part || part.binding === OFFLINE) return sum;
    return sum + bytesOf([promptFor(view, part).text]) + bytes + ALLOWED.schemaAndCue + ALLOWED.resultChecked;
  }, 0);
}

function bytesOf(pieces: Piece[]): number {
  const texts = pieces.map((piece) =>
    typeof piece === "string" ? piece : "whole" in piece ? piece.whole : piece.text,
  );
  return Buffer.byteLength(texts.join(""));
}

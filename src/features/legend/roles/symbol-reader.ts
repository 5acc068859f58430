import type { Part } from "../../../kernel/agents/calling/cast.ts";
import { type Failure, failureOf } from "../../../kernel/agents/calling/failure.ts";
import { promptFor } from "../../../kernel/agents/calling/prompt.ts";
import type { AgentContext } from "../../../kernel/agents/calling/task.ts";

/** Repetition keeps a token that is gained or lost at the sample's border from counting for much. */
const REPEATS = 10;
const ANSWER_CHARACTERS = 200;

export interface NamedSymbol {
  symbol: string;
  name: string;
}

export interface SymbolReading extends NamedSymbol {
  /** What one use adds to a line, with its space. Null when the provider's counts do not show it. */
  tokens: number | null;
  /** Whether the model gave back the very characters, and the right name. */
  correct: boolean;
  answer: string;
}

export interface SymbolReadings {
  symbols: SymbolReading[];
  /** Why the test stopped short, if it did. */
  problem: string | null;
}

/** One call with no symbol, then one for each. They differ in nothing else, so the difference in usage is its cost. */
export async function readSymbols(
  agents: AgentContext,
  part: Part,
  legend: NamedSymbol[],
  tested: NamedSymbol[],
): Promise<SymbolReadings> {
  const prompt = promptFor(agents.view, part, "symbol-test");
  const key = `# Legend\n\n${legend.map(({ symbol, name }) => `${symbol} ${name}\n`).join("")}\n# Sample\n\n`;
  const show = async (line: string): Promise<{ input: number | undefined; answer: string } | Failure> => {
    const made = await agents.caller.call({
      part,
      prompt,
      codec: "symbol-test/v1",
      context: [
        { kind: "system", pieces: [{ whole: prompt.text }] },
        { kind: "user", pieces: [{ whole: key }, `${line}\n`.repeat(REPEATS)] },
      ],
    });
    if ("cause" in made) return made;
    const { outcome, usage, text } = made.completion;
    return outcome === "complete" ? { input: usage?.input, answer: text.trim() } : failureOf(made.completion);
  };

  const symbols: SymbolReading[] = [];
  const baseline = await show("tide moon");
  if ("cause" in baseline) return { symbols, problem: baseline.message };
  for (const { symbol, name } of tested) {
    const shown = await show(`tide ${symbol} moon`);
    if ("cause" in shown) return { symbols, problem: shown.message };
    const added = baseline.input && shown.input ? shown.input - baseline.input : 0;
    symbols.push({
      symbol,
      name,
      tokens: added > 0 ? added / REPEATS : null,
      correct: saysBack(shown.answer, { symbol, name }),
      answer: shown.answer.slice(0, ANSWER_CHARACTERS),
    });
  }
  return { symbols, problem: null };
}

/** Quotes, emphasis and a full stop are forgiven. A character that only looks the same is not. */
function saysBack(answer: string, { symbol, name }: NamedSymbol): boolean {
  const at = answer.indexOf(symbol);
  if (at < 0) return false;
  const bare = (text: string): string => text.replace(/^[\s`*"']+|[\s`*"'.]+$/g, "");
  return bare(answer.slice(0, at)) === "" && bare(answer.slice(at + symbol.length)).toLowerCase() === name;
}

import { plain } from "../../base/core/markdown-text.ts";
import { paragraphs } from "../../base/core/words.ts";
import type { SymbolReadings } from "./roles/symbol-reader.ts";

/** One model's results, in columns for a terminal. The symbol comes last, since its width cannot be known. */
export function symbolReadingsText({ model, symbols, problem }: SymbolReadings & { model: string }): string {
  const width = Math.max("operator".length, ...symbols.map(({ name }) => name.length));
  const row = (name: string, tokens: string, read: string, rest: string): string =>
    `${name.padEnd(width)}  ${tokens.padStart(6)}  ${read.padEnd(9)}  ${rest}`;
  const rows = symbols.map(({ symbol, name, tokens, correct, answer }) => {
    const remark = correct ? "" : `  (it answered: ${plain(answer) || "nothing"})`;
    return row(name, String(tokens ?? "?"), correct ? "yes" : "no", plain(symbol) + remark);
  });
  return paragraphs(
    `## ${plain(model)}`,
    rows.length > 0 && [row("operator", "tokens", "read back", "symbol"), ...rows].join("\n"),
    symbols.some(({ tokens }) => tokens === null) &&
      "A ? means that the provider reported no token counts that show the cost.",
    problem && `The test stopped short. ${problem}`,
  );
}

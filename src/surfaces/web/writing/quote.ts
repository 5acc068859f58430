/** As much of an estimate as she agrees to. */
export interface Priced {
  model: string;
  tokens: { input: number; output: number };
}

/** What the button under an estimate carries back. */
export function quoteOf({ model, tokens }: Priced): string {
  return `${tokens.input + tokens.output} ${model}`;
}

/** A page may have stood open while the model was changed or works were added. Her yes was not for that. */
export function isWithinQuote({ model, tokens }: Priced, quote: string): boolean {
  const [, most, quoted] = /^(\d+) (.*)$/.exec(quote) ?? [];
  return model === quoted && tokens.input + tokens.output <= Number(most);
}

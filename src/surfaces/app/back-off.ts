const FIRST_MS = 5000;
const LONGEST_MS = 5 * 60_000;

/** The wait after so many setbacks in a row. It is spread, so that replicas do not keep in step. */
export function backOffMs(setbacks: number): number {
  return Math.min(FIRST_MS * 2 ** setbacks, LONGEST_MS) * (0.75 + Math.random() / 4);
}

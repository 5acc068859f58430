import type { Run } from "./layout.ts";

const CAPITAL = /^[“‘"'«]?\p{Lu}['’]?$/u;

/** Gives a drop capital back to its word, and the lines beside it back to their margin. */
export function withDropCapitals(runs: Run[]): Run[] {
  const changed = new Map<Run, Run | null>();
  const least = runs.reduce((size, run) => Math.min(size, run.size), Number.POSITIVE_INFINITY);
  for (const capital of runs.filter(({ text, size }) => size > 1.7 * least && CAPITAL.test(text.trim()))) {
    const beside = runs
      .filter(
        ({ text, left, baseline, size }) =>
          size < capital.size / 1.7 &&
          left > capital.right - 0.5 * size &&
          left < capital.right + 1.2 * size &&
          baseline > capital.baseline - 0.85 * capital.size + 0.4 * size &&
          baseline < capital.baseline + 0.5 * size &&
          text.trim() !== "",
      )
      .sort((a, b) => a.baseline - b.baseline || a.left - b.left)
      .filter((run, at, all) => run.baseline - (all[at - 1]?.baseline ?? 0) > run.size / 2);
    const [first] = beside;
    // A heading beside a large letter, as in an appendix or a figure's panel, starts with a capital of its own.
    if (!first || !/^(?:\p{Ll}|\p{Lu}(?!\p{Ll})|['’])/u.test(first.text)) continue;
    if (beside.length < 2 && !/^\p{Ll}/u.test(first.text)) continue;
    const letter = capital.text.trim();
    const text = letter + (standsAlone(letter, first, runs) ? " " : "") + first.text;
    changed.set(capital, null);
    for (const run of beside)
      changed.set(run, { ...run, left: capital.left, text: run === first ? text : run.text });
  }
  return changed.size === 0
    ? runs
    : runs.flatMap((run) => (changed.has(run) ? (changed.get(run) ?? []) : run));
}

/** "A" may be a word. The rest of the page says whether what follows is one too. */
function standsAlone(letter: string, first: Run, runs: Run[]): boolean {
  if (!/[AIO]$/.test(letter)) return false;
  const words = runs.flatMap(({ text }) => text.toLowerCase().match(/\p{L}+/gu) ?? []);
  const rest = /^\p{L}{2,}/u.exec(first.text.toLowerCase())?.[0];
  if (!rest || words.includes(letter.slice(-1).toLowerCase() + rest)) return false;
  return (
    /^(?:was|have|had|few|new|recent|large|number)$/.test(rest) ||
    words.filter((word) => word === rest).length > 1
  );
}

import { type Passage, passagesOf } from "./passages.ts";
import type { Author, Saying } from "./sayings.ts";

/** Fewer words than these are shared by chance. */
const LEAST_WORDS = 5;
/** Of the shorter of two sentences, the share of words that the other must have in the same order. */
const ALIKE = 0.6;
/** So many words in a row are taken from a model even when the rest is not. */
const RUN_WORDS = 8;
const RUN_TO_MEET = 3;

export interface Origin {
  origin: "kept" | "changed" | "not-found";
  by: Author | null;
}

type Match = { saying: Saying; likeness: number };

/** Where each passage began. A model's words count only if nobody had said something as near to the passage before. */
export function originsOf(passages: Passage[], sayings: Saying[]): Origin[] {
  const words = passages.map(({ bare }) => bare.split(" "));
  const holders = new Map<string, number[]>();
  for (const [at, own] of words.entries())
    for (const run of runsOf(own)) if (!holders.get(run)?.push(at)) holders.set(run, [at]);
  const matches = passages.map((): Match[] => []);
  for (const saying of sayings)
    for (const { bare } of passagesOf(saying.text)) {
      const theirs = bare.split(" ");
      for (const at of new Set(runsOf(theirs).flatMap((run) => holders.get(run) ?? []))) {
        const own = words[at] ?? [];
        const isTelling = own.length >= LEAST_WORDS || saying.isFiled || !saying.by;
        const likeness = bare === passages[at]?.bare ? Number(Boolean(isTelling)) : likenessOf(own, theirs);
        if (likeness > 0) matches[at]?.push({ saying, likeness });
      }
    }
  return matches.map(originAmong);
}

function originAmong(matches: Match[]): Origin {
  let [nearest, found]: [number, Match | null] = [0, null];
  for (const match of matches.sort((a, b) => a.saying.order - b.saying.order)) {
    if (match.likeness <= nearest) continue;
    nearest = match.likeness;
    if (match.saying.by) found = match;
  }
  if (!found) return { origin: "not-found", by: null };
  return { origin: found.likeness === 1 ? "kept" : "changed", by: found.saying.by };
}

function runsOf(words: string[]): string[] {
  if (words.length < RUN_TO_MEET) return [words.join(" ")];
  return words.slice(RUN_TO_MEET - 1).map((_, at) => words.slice(at, at + RUN_TO_MEET).join(" "));
}

/** Below 1, and 0 for sentences that are not versions of each other. */
function likenessOf(own: string[], theirs: string[]): number {
  let [inOrder, inARow, longest]: [number[], number[], number] = [[], [], 0];
  for (const word of own) {
    const [order, row]: [number[], number[]] = [[0], [0]];
    for (const [at, other] of theirs.entries()) {
      order.push(word === other ? (inOrder[at] ?? 0) + 1 : Math.max(order[at] ?? 0, inOrder[at + 1] ?? 0));
      row.push(word === other ? (inARow[at] ?? 0) + 1 : 0);
    }
    [inOrder, inARow, longest] = [order, row, Math.max(longest, ...row)];
  }
  const shared = inOrder.at(-1) ?? 0;
  const isAlike = shared >= LEAST_WORDS && shared >= ALIKE * Math.min(own.length, theirs.length);
  return isAlike || longest >= RUN_WORDS ? (2 * shared) / (own.length + theirs.length) : 0;
}

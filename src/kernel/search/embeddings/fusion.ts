import type { TextScope } from "./vectors.ts";

/** What is known of one candidate. Null where a model has not judged it. */
export interface Signals {
  /** Its keyword score, as a share of the best. */
  words: number;
  /** Its cosine with the query, scaled so that the floor is 0 and the same meaning is 1. */
  closeness: number | null;
  /** The reranker's log odds. */
  odds: number | null;
  /** The weight of its section for this query. */
  section: number;
  /** Whether it has every word of a short query, such as a name or a number. */
  isExact: boolean;
}

type Shares = Record<"closeness" | "odds" | "section", number>;

/** What each signal is worth, beside 1 for the words. */
const SHARES: Record<TextScope, Shares> = {
  store: { closeness: 1.2, odds: 0.04, section: 0.7 },
  transcript: { closeness: 0.55, odds: 0.07, section: 0 },
};
/** More than the models can make up. */
const EXACT = 6;
/** Scores then fall away about as keyword scores do, so that a share of the best means the same in both. */
const SPREAD = 1.5;

/**
 * One score for each candidate, as a share of the best. One that a model has not judged is taken to stand as those do
 * whose words match as well, so it neither sinks nor rises for that.
 */
export function fuse(scope: TextScope, candidates: Signals[]): number[] {
  const shares = SHARES[scope];
  const [closeness, odds] = [filledIn(candidates, "closeness"), filledIn(candidates, "odds")];
  const sums = candidates.map(
    (one, i) =>
      one.words +
      shares.closeness * (closeness[i] ?? 0) +
      shares.odds * (odds[i] ?? 0) +
      shares.section * Math.log(one.section) +
      (one.isExact ? EXACT : 0),
  );
  const best = Math.max(...sums);
  return sums.map((sum) => Math.exp(SPREAD * (sum - best)));
}

const PEERS = 3;

function filledIn(candidates: Signals[], signal: "closeness" | "odds"): number[] {
  const judged = candidates.filter((one) => one[signal] !== null);
  return candidates.map((one) => {
    const own = one[signal];
    if (own !== null) return own;
    const distance = ({ words }: Signals): number => Math.abs(words - one.words);
    const peers = judged.toSorted((a, b) => distance(a) - distance(b)).slice(0, PEERS);
    return peers.reduce((sum, peer) => sum + (peer[signal] ?? 0), 0) / (peers.length || 1);
  });
}

import type { Word } from "./wording.ts";

/** What each side says between two words that they share. The first and last gaps are the two ends. */
export interface Gap {
  claim: Word[];
  source: Word[];
  /** The shared word, in the source, that follows; none for the last gap. */
  next: Word | undefined;
}

/** Lines up two statements on the words they share in order, preferring content words and unbroken runs. */
export function align(claim: Word[], source: Word[]): Gap[] {
  const width = source.length + 1;
  const best = new Int32Array((claim.length + 1) * width);
  const at = (i: number, j: number): number => best[i * width + j] ?? 0;
  const same = (i: number, j: number): boolean => claim[i] !== undefined && claim[i].key === source[j]?.key;
  const paired = (i: number, j: number): number => {
    if (!same(i, j)) return -1;
    const worth = claim[i]?.kind === "grammar" ? 3 : 8;
    return worth + Number(same(i - 1, j - 1)) + Number(same(i + 1, j + 1)) + at(i + 1, j + 1);
  };
  for (let i = claim.length - 1; i >= 0; i--) {
    for (let j = source.length - 1; j >= 0; j--) {
      best[i * width + j] = Math.max(paired(i, j), at(i + 1, j), at(i, j + 1));
    }
  }

  const gaps: Gap[] = [];
  let [i, j, claimFrom, sourceFrom] = [0, 0, 0, 0];
  while (i < claim.length && j < source.length) {
    if (paired(i, j) === at(i, j)) {
      gaps.push({ claim: claim.slice(claimFrom, i), source: source.slice(sourceFrom, j), next: source[j] });
      claimFrom = ++i;
      sourceFrom = ++j;
    } else if (at(i, j + 1) === at(i, j)) j++;
    else i++;
  }
  return [...gaps, { claim: claim.slice(claimFrom), source: source.slice(sourceFrom), next: undefined }];
}

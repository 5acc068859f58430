/** The customary constant. It keeps first place in one ranking from outweighing a fair place in both. */
const DAMPING = 60;

/** Reciprocal rank fusion, which needs no common scale of scores. A tie goes to the earlier ranking. */
export function fuse<Found extends { pointer: string; name: string; score: number }>(
  ...rankings: Found[][]
): Found[] {
  const fused = new Map<string, Found>();
  for (const ranking of rankings) {
    for (const [place, found] of ranking.entries()) {
      // An edge is found under the pointer of its evidence, and is another thing than that passage.
      const key = `${found.pointer} ${found.name}`;
      const known = fused.get(key) ?? { ...found, score: 0 };
      fused.set(key, { ...known, score: known.score + 1 / (DAMPING + place + 1) });
    }
  }
  return [...fused.values()].sort((a, b) => b.score - a.score);
}

/** The cosine of two vectors that each have length one. */
export function similarityOf(one: Float32Array, other: Float32Array): number {
  let sum = 0;
  for (let i = 0; i < one.length; i++) sum += (one[i] ?? 0) * (other[i] ?? 0);
  return sum;
}

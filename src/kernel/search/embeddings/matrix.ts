/** The vectors of one text's places, whose keys run on from `first`, at a byte for each dimension. */
export interface Block {
  id: string;
  first: number;
  /** What turns each row's bytes back into a vector of length one. Zero for a place that has no vector. */
  scales: Float32Array;
  rows: Int8Array;
}

export function blockOf(id: string, first: number, vectors: (Float32Array | undefined)[]): Block {
  const width = vectors.find(Boolean)?.length ?? 0;
  const block = {
    id,
    first,
    scales: new Float32Array(vectors.length),
    rows: new Int8Array(vectors.length * width),
  };
  for (const [row, vector] of vectors.entries()) {
    if (!vector) continue;
    const largest = vector.reduce((most, part) => Math.max(most, Math.abs(part)), 0);
    const bytes = Int8Array.from(vector, (part) => Math.round((127 * part) / largest));
    block.rows.set(bytes.subarray(0, width), row * width);
    block.scales[row] = largest && 1 / Math.hypot(...bytes);
  }
  return block;
}

export function fits({ scales, rows }: Block, query: Float32Array): boolean {
  return rows.length === 0 || rows.length === scales.length * query.length;
}

/** The cosine of a query with the place that has this key. Null if that has no vector. */
export function cosineAt({ first, scales, rows }: Block, key: number, query: Float32Array): number | null {
  const scale = scales[key - first];
  if (!scale) return null;
  const width = query.length;
  let sum = 0;
  for (let i = 0, at = (key - first) * width; i < width; i++, at++)
    sum += (query[i] as number) * (rows[at] as number);
  return sum * scale;
}

/** The keys of the nearest places at or above a floor, best first. */
export function nearestIn(
  blocks: Iterable<Block>,
  query: Float32Array,
  floor: number,
  most: number,
): number[] {
  const best: { key: number; cosine: number }[] = [];
  const trim = (): unknown => best.sort((a, b) => b.cosine - a.cosine || a.key - b.key).splice(most);
  let least = floor;
  for (const block of blocks) {
    for (let row = 0; row < block.scales.length; row++) {
      const cosine = cosineAt(block, block.first + row, query);
      if (cosine !== null && cosine >= least) best.push({ key: block.first + row, cosine });
    }
    if (best.length < 4 * most) continue;
    trim();
    least = best.at(-1)?.cosine ?? floor;
  }
  trim();
  return best.map(({ key }) => key);
}

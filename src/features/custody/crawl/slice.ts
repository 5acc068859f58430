import { PREFIXES, type Slice } from "./record.ts";

/**
 * Each slice starts where the last one ended, and is at least one `crawls`th of the circle. So any `crawls` slices in a
 * row hold every hash, however many nights were missed between them.
 */
export function sliceFrom(from: number, crawls: number): Slice {
  return { from, width: Math.ceil(PREFIXES / crawls) };
}

export function inSlice({ from, width }: Slice, hash: string): boolean {
  return (Number.parseInt(hash.slice(0, 4), 16) - from + PREFIXES) % PREFIXES < width;
}

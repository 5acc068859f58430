import { sha256 } from "../../../base/core/hash.ts";

/** Numbers from 0 up to 1. The same seed and purpose give the same run of them, in any language that has SHA-256. */
export function chance(seed: string, purpose: string): () => number {
  let draws = 0;
  return () => Number.parseInt(sha256(`${seed} ${purpose} ${draws++}`).slice(0, 12), 16) / 2 ** 48;
}

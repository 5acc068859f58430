import { z } from "zod";
import { Sha256 } from "../../base/core/hash.ts";
import { numberedPath } from "../../base/core/shards.ts";
import { ItemKey } from "../record/events/proposals.ts";

/**
 * What a proposal holds and why. It travels on the proposal's branch, so its arrival on `main` is the proof of a
 * merge of any kind, and its `record` field makes `main` an anchor for the record.
 */
export const CaseFile = z.object({
  proposal: z.int().min(1),
  kind: z.string(),
  title: z.string(),
  reason: z.string(),
  record: z.object({ entry: z.int().min(1), hash: Sha256 }),
  items: z.array(ItemKey),
});
export type CaseFile = z.infer<typeof CaseFile>;

export function casePath(proposal: number): string {
  return numberedPath("proposals", proposal, "json");
}

export function isCasePath(path: string): boolean {
  return /^proposals\/\d+\/\d\d\/\d+\.json$/.test(path);
}

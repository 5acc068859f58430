import { z } from "zod";
import { PointerText } from "../core/pointer.ts";
import { Tuple } from "./tuple.ts";

/** A shelf position: `000042`, or `000042~1` for one filed just after it. */
export const Seq = z.string().regex(/^\d{6,15}(~[1-9]\d{0,5})*$/);

/** An edge as it is shelved: its meaning, and the number, time and pointers that are no part of the meaning. */
export const FiledEdge = z.object({
  tuple: Tuple,
  seq: Seq,
  filed: z.iso.datetime({ precision: 0 }),
  pointers: z.array(PointerText).min(1),
});
export type FiledEdge = z.infer<typeof FiledEdge>;

/** `000042~1` as people say it: `42~1`. */
export function shortSeq(seq: string): string {
  return seq.replace(/^0+(?=\d)/, "");
}

export function compareSeq(a: string, b: string): number {
  const [left = [], right = []] = [a, b].map((seq) => seq.split("~").map(Number));
  for (let place = 0; place < Math.max(left.length, right.length); place++) {
    const difference = (left[place] ?? 0) - (right[place] ?? 0);
    if (difference !== 0) return difference;
  }
  return 0;
}

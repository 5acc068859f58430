import { z } from "zod";
import { Sha256 } from "../../base/core/hash.ts";
import { PointerText } from "../../base/core/pointer.ts";
import { Tuple } from "./tuple.ts";

/** A shelf position: `000042`, or `000042~1` for one filed just after it, or `000042~0~1` for one between those. */
export const Seq = z.string().regex(/^\d{6,15}((~(0|[1-9]\d{0,5})){0,8}~[1-9]\d{0,5})?$/);

const Filed = z.iso.datetime({ precision: 0 });

/** An edge at the end of another. Its number is shown, but can be changed, so its time and hash are what name it. */
export const Pin = z.object({ seq: Seq, filed: Filed, hash: Sha256 });
export type Pin = z.infer<typeof Pin>;

/** An edge as it is shelved: its meaning, and the number, time and pointers that are no part of the meaning. */
export const FiledEdge = z.object({
  tuple: Tuple,
  seq: Seq,
  filed: Filed,
  pointers: z.array(PointerText).min(1),
  pins: z.array(Pin).optional(),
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

/** A free position directly after another. `taken` are those that extend it. Null when there is no room so close. */
export function seqAfter(seq: string, taken: string[]): string | null {
  for (let next = `${seq}~1`; Seq.safeParse(next).success; next = next.replace(/1$/, "0~1"))
    if (taken.every((other) => compareSeq(next, other) < 0)) return next;
  return null;
}

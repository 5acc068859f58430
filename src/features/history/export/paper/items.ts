import type { CslItem } from "../../../../base/citations/csl.ts";
import { type Cited, cslOf } from "../../../../kernel/library/catalogue.ts";

/** A Greek letter as a sign: alone, or beside Latin letters. */
const SIGN = /(?<![\p{L}\p{M}])[µα-ω](?!\p{sc=Greek})[a-zA-Z]*/gu;

/** The works for citeproc. A style that puts titles in capitals would turn "5 µg" into what reads as "5 Mg". */
export function itemsOf(works: Cited[]): CslItem[] {
  return cslOf(works).map((item) =>
    item.title ? { ...item, title: item.title.replace(SIGN, '<span class="nocase">$&</span>') } : item,
  );
}

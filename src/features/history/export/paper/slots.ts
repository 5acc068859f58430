import type { Inline } from "./paper.ts";

/** The brackets are punctuation, as a citation's or a formula's are, so that emphasis may end beside them. */
const SLOT = /⁅\ue000(\d+)⁆/;

/** Citations and formulas wait here while the Markdown round them is parsed, so that neither is read as markup. */
export class Slots {
  private readonly held: Inline[][] = [];

  add(inlines: Inline[]): string {
    return `⁅\ue000${this.held.push(inlines) - 1}⁆`;
  }

  /** The text with its slots filled, and the rest as text or as code. */
  filled(value: string, type: "text" | "code" = "text"): Inline[] {
    return value
      .split(SLOT)
      .flatMap((part, at) =>
        at % 2 === 1 ? (this.held[Number(part)] ?? []) : part ? [{ type, value: part }] : [],
      );
  }
}

/** Nobody's text can name a slot, by the character or by a reference to it. */
export function withoutSlots(written: string): string {
  return written.replace(/\ue000|&#(?:x0*e000|0*57344);/gi, "\ufffd");
}

/** For what can hold no citation, such as a block of code. The slots are to follow it. */
export function apartFromSlots(value: string): { rest: string; slots: string } {
  const every = new RegExp(SLOT, "g");
  return { rest: value.replace(every, ""), slots: value.match(every)?.join(" ") ?? "" };
}

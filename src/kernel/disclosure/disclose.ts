import { clip } from "../../base/core/markdown-text.ts";
import type { LibraryView } from "../library/view.ts";
import { personalNodes, withoutNames } from "./personal.ts";

/**
 * Whom words are on their way to: a `person` at her own screen; the `record` or a forge, where they are kept for good
 * and a later `/withhold` cannot reach them; or an `agent`.
 */
export type Reader = "person" | "record" | "agent";

/** Fields that hold ids, addresses and code's own words. A program reads these, and they name nobody. */
const STRUCTURAL =
  /^(pointers?|next|hash|sha256|seq|id|url|branch|kind|status|outcome|step|verdict|operator|direction|period|turn|conversation|about|time|evidence|replies|personal|checkedBy|unpriced|format|code)$/;

/** A text, or all the texts in a value, without the names of personal matters. */
export function disclosed<Value>(view: LibraryView, value: Value): Value {
  const personal = personalNodes(view);
  const veil = (part: unknown, field: string): unknown => {
    if (typeof part === "string") return STRUCTURAL.test(field) ? part : withoutNames(part, personal);
    if (Array.isArray(part)) return part.map((item) => veil(item, field));
    if (typeof part !== "object" || part === null || ArrayBuffer.isView(part)) return part;
    return Object.fromEntries(Object.entries(part).map(([name, inner]) => [name, veil(inner, name)]));
  };
  return personal.length === 0 ? value : (veil(value, "") as Value);
}

/** The start of a text. It is veiled before it is cut, since half a name would not be recognised. */
export function excerptOf(view: LibraryView, text: string, characters: number): string {
  return clip(disclosed(view, text), characters);
}

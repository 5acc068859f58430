import { CarrelError } from "../../base/core/errors.ts";
import type { Turn } from "../record/rows.ts";

export function wasEdited({ editable, unproven, replaces, alias }: Turn): boolean {
  return replaces !== undefined || unproven === true || (editable === true && !alias?.startsWith("thread:"));
}

export function notFromAnEdit(name: string, { unproven }: Turn): CarrelError {
  const happened = unproven
    ? `\`/${name}\` does not count in an edited comment, or wherever else the forge cannot show who wrote it. Nothing changed.`
    : `\`/${name}\` does not count in an edited comment, since others could have edited it. Nothing changed.`;
  return new CarrelError("not-allowed", happened, "Write it in a new comment.");
}

import { checkboxesIn } from "../../base/forge/checkboxes.ts";
import type { DescriptionEdit } from "../../base/forge/forge.ts";
import type { Administrator } from "../../kernel/library/administrator.ts";

export interface Edit extends DescriptionEdit {
  /** Null when its author is not one. */
  administrator: Administrator | null;
}

/** What an empty box comes to. Only `hers` drops an edge. */
export type Untick =
  { is: "hers"; by: Administrator } | { is: "late" | "untraced" } | { is: "another's"; login: string };

/**
 * An edit speaks only for the boxes that it changed, so she never answers for an untick that was there before hers.
 * An administrator's last change stands, even if a collaborator or Carrel has since put the tick back.
 */
export function untickOf(box: string, body: string, edits: Edit[]): Untick | null {
  const changes = edits.flatMap((edit) => {
    const [was, is] = [edit.before, edit.after].map((text) => checkboxesIn(text).get(box));
    return was === undefined || is === undefined || was === is ? [] : { ...edit, ticked: is };
  });
  const hers = changes.findLast(({ administrator, whileOpen }) => administrator && whileOpen);
  if (hers?.administrator && !hers.ticked) return { is: "hers", by: hers.administrator };
  const last = changes.at(-1);
  if (last && !last.ticked)
    return last.administrator ? { is: "late" } : { is: "another's", login: last.by.login };
  return checkboxesIn(body).get(box) === false ? { is: "untraced" } : null;
}

export function hasEmptyBox(body: string): boolean {
  return [...checkboxesIn(body).values()].includes(false);
}

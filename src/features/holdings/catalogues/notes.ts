import { fromHtml } from "hast-util-from-html";
import { markdownOf } from "../extract/markup/markdown.ts";
import { element, elementsIn } from "../extract/markup/tree.ts";

/** Zotero keeps a note as HTML. */
export function noteOf(html: string): string {
  return markdownOf(
    elementsIn(fromHtml(html)).find(({ tagName }) => tagName === "body") ?? element("body", []),
  );
}

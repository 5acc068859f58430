import { readFileSync } from "node:fs";
import { remark } from "remark";

/** The blocks of code on a page of the guide, in order. */
export function blocksOn(page: string): { lang: string; value: string }[] {
  const text = readFileSync(new URL(`../../docs/guide/${page}`, import.meta.url), "utf8");
  return remark()
    .parse(text)
    .children.flatMap((node) => (node.type === "code" ? { lang: node.lang ?? "", value: node.value } : []));
}

/** Whether a page shows just this output. It may wrap lines, and put `…` for anything. A pointer changes with the file's reader. */
export function shows(block: string, printed: string): boolean {
  const even = (text: string): string =>
    text
      .replace(/doc:\w{12}#\d+-\d+/g, "POINTER")
      .replace(/\s+/g, " ")
      .trim();
  const pieces = block.split("…").map((piece) => even(piece).replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  return new RegExp(`^${pieces.join(".*")}$`).test(even(printed));
}

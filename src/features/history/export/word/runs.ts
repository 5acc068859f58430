import { type IRunOptions, Tab, TextRun } from "docx";
import type { RootContent } from "hast";
import { fromHtml } from "hast-util-from-html";
import { CONTROLS } from "../paper/blocks.ts";

const MARKS: [RegExp, IRunOptions][] = [
  [/^i |font-style:\s*italic/, { italics: true }],
  [/font-style:\s*normal/, { italics: false }],
  [/^b /, { bold: true }],
  [/^sup /, { superScript: true }],
  [/^sub /, { subScript: true }],
  [/small-caps/, { smallCaps: true }],
  [/underline/, { underline: {} }],
];

/** A citation or a reference as citeproc wrote it, in Word's runs. */
export function runsOf(html: string, marks: IRunOptions = {}): TextRun[] {
  return runsIn(fromHtml(html.trim().replace(/\s*\n\s*/g, ""), { fragment: true }).children, marks);
}

function runsIn(nodes: RootContent[], marks: IRunOptions): TextRun[] {
  return nodes.flatMap((node) => {
    if (node.type === "text") return new TextRun({ ...marks, text: node.value.replace(CONTROLS, "\ufffd") });
    if (node.type !== "element") return [];
    const look = `${node.tagName} ${node.properties.style ?? ""} ${node.properties.className ?? ""}`;
    const inner: IRunOptions = Object.assign(
      {},
      marks,
      ...MARKS.flatMap(([sign, mark]) => (sign.test(look) ? mark : [])),
    );
    const runs = runsIn(node.children, inner);
    if (look.includes("csl-left-margin")) return [...runs, new TextRun({ children: [new Tab()] })];
    return /csl-(?:block|indent)/.test(look) ? [new TextRun(" "), ...runs, new TextRun(" ")] : runs;
  });
}

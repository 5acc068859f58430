import { nameOf, textIn, type Xml } from "../zipped/xml.ts";

const NAME = /^(?:name|string-name|name-alternatives|collab|etal)$/;
const SENTENCE = /^(?:person-group|(?:article|chapter|trans|part|data)-title)$/;
const TYPEFACE = /^(?:italic|bold|sc|sup|sub|underline|monospace)$/;

/** A citation with stops between its fields, wherever the publisher left them to a style sheet. */
export function punctuated(citation: Xml): Xml {
  const children: Xml["children"] = [];
  let last: Xml | null = null;
  let gap = "";
  for (const child of citation.children) {
    if (child.type === "element") {
      const value = last && gap.trim() === "" ? (jointOf(last, child) ?? gap) : gap;
      if (value) children.push({ type: "text", value });
      children.push(child);
      [last, gap] = [child, ""];
    } else if (child.type === "text" || child.type === "cdata") gap += child.value;
  }
  return { ...citation, children: [...children, { type: "text", value: gap }] };
}

/** Null where neither is a field. */
function jointOf(one: Xml, next: Xml): string | null {
  const [before, after] = [nameOf(one), nameOf(next)];
  if ((TYPEFACE.test(before) && TYPEFACE.test(after)) || /^su[bp]$/.test(after)) return null;
  if (after === "lpage") return "–";
  const hasStop = /[.?!,;:]\s*$/.test(textIn(one)) || /^[.,;:]/.test(textIn(next));
  const endsInEtAl = [one, one.children.findLast(({ type }) => type === "element")].some(
    (part) => part?.type === "element" && nameOf(part) === "etal",
  );
  if (NAME.test(before) && NAME.test(after)) return ", ";
  if (hasStop || endsInEtAl) return " ";
  if (before === "pub-id") return "; ";
  return NAME.test(before) || SENTENCE.test(before) || before === "source" || after === "pub-id" ? ". " : " ";
}

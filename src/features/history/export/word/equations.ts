import type { Element, ElementContent } from "xast";
import { fromXml } from "xast-util-from-xml";

/** MathML, as Temml writes it, in Word's own markup for equations. */

const LARGE = /^[∑∏∐∫∬∭∮⋃⋂⋁⋀⨁⨂⨆]$/;
const RELATION = /^[=<>≤≥≈≠≡∼→⇒+−,]$/;
const ACCENTS: Record<string, string> = {
  "^": "\u0302",
  ˆ: "\u0302",
  "~": "\u0303",
  "˜": "\u0303",
  "‾": "\u0305",
  "¯": "\u0305",
  ˉ: "\u0305",
  "→": "\u20d7",
  "˙": "\u0307",
  "¨": "\u0308",
  ˇ: "\u030c",
  "˘": "\u0306",
  "´": "\u0301",
  ˊ: "\u0301",
  "`": "\u0300",
  "˚": "\u030a",
};

/** It has no width, and keeps an empty place from being drawn as a box. */
const NOTHING = run("\u200b", "<m:nor/>");

export function ommlOf(mathml: string, display: boolean): string {
  const math = tag("oMath", row(fromXml(mathml).children.filter((node) => node.type === "element")));
  return display ? tag("oMathPara", math) : math;
}

function tag(name: string, ...content: string[]): string {
  return `<m:${name}>${content.join("")}</m:${name}>`;
}

function escaped(value: string): string {
  return value.replace(/[<>&"]/g, (mark) => `&#${mark.charCodeAt(0)};`);
}

function setting(name: string, value: string): string {
  return `<m:${name} m:val="${escaped(value)}"/>`;
}

function run(value: string, properties = ""): string {
  return tag("r", properties && tag("rPr", properties), `<m:t xml:space="preserve">${escaped(value)}</m:t>`);
}

function textOf(node: ElementContent | undefined): string {
  if (node?.type === "element")
    return node.children
      .map(textOf)
      .join("")
      .replace(/[\u2061-\u2064]|\p{Variation_Selector}/gu, "");
  return node?.type === "text" ? node.value : "";
}

function partsOf({ children }: Element): Element[] {
  return children.filter((child) => child.type === "element");
}

/** A sum or an integral holds what follows it, as far as the next relation. */
function row(nodes: Element[]): string {
  let written = "";
  for (let at = 0; at < nodes.length; at++) {
    const node = nodes[at] as Element;
    const large = largeOperator(node);
    const end = large
      ? nodes.findIndex((next, place) => place > at + 1 && next.name === "mo" && RELATION.test(textOf(next)))
      : at + 1;
    const operand = nodes.slice(at + 1, end < 0 ? undefined : end);
    written += large ? tag("nary", large, tag("e", row(operand) || NOTHING)) : one(node);
    at += operand.length;
  }
  // An operator with nothing on one side, as in "< 3" or "2+", is a fault to LibreOffice.
  const isOpen = (node: Element | undefined, signs: RegExp): boolean =>
    node?.name === "mo" && signs.test(textOf(node));
  const [left, right] = [isOpen(nodes[0], /^(?![+−±∓¬∀∃∇∂])\p{Sm}$/u), isOpen(nodes.at(-1), /^\p{Sm}$/u)];
  return (left && !largeOperator(nodes[0] as Element) ? NOTHING : "") + written + (right ? NOTHING : "");
}

function largeOperator(node: Element): string | null {
  const [base, first, second] = node.name === "mo" ? [node] : partsOf(node);
  if (node.name === "mrow") return base && !first ? largeOperator(base) : null;
  if (!/^m(?:o|sub|sup|subsup|under|over|underover)$/.test(node.name) || !LARGE.test(textOf(base)))
    return null;
  const [below, above] = /^m(?:sup|over)$/.test(node.name) ? [undefined, first] : [first, second];
  const properties = [
    setting("chr", textOf(base)),
    setting("limLoc", /under|over/.test(node.name) ? "undOvr" : "subSup"),
    setting("subHide", below ? "0" : "1"),
    setting("supHide", above ? "0" : "1"),
  ];
  return tag("naryPr", ...properties) + part("sub", below) + part("sup", above);
}

function part(name: string, node: Element | undefined): string {
  return tag(name, (node && row([node])) || NOTHING);
}

function one(node: Element): string {
  const parts = partsOf(node);
  const [a, b, c] = parts;
  const value = textOf(node);
  // LibreOffice takes a lone bar, star or bracket, or a name such as "lim", for an operator of its own.
  if (parts.length === 0 && /^(?:[|‖*∗′()[\]{}%#&]|[a-z]{2,})$/i.test(value)) return run(value, "<m:nor/>");
  switch (node.name) {
    case "mi":
      if (parts.length > 0) return row(parts);
      return run(
        value,
        [...value].length > 1 || node.attributes.mathvariant === "normal" ? setting("sty", "p") : "",
      );
    case "mn":
    case "mo":
      return value && run(value, setting("sty", "p"));
    case "mtext":
      return value && run(value, "<m:nor/>");
    case "mspace": {
      const ems = Number.parseFloat(node.attributes.width ?? "0");
      return ems > 0 ? run(ems >= 1 ? "\u2003".repeat(Math.min(4, ems)) : "\u2009", "<m:nor/>") : "";
    }
    case "mfrac": {
      const hasBar = !/^0(?:px|pt|em)?$/.test(node.attributes.linethickness ?? "");
      return tag("f", hasBar ? "" : tag("fPr", setting("type", "noBar")), part("num", a), part("den", b));
    }
    case "msqrt":
      return tag("rad", tag("radPr", setting("degHide", "1")), tag("deg"), tag("e", row(parts)));
    case "mroot":
      return tag("rad", part("deg", b), part("e", a));
    case "msub":
      return tag("sSub", part("e", a), part("sub", b));
    case "msup":
      return tag("sSup", part("e", a), part("sup", b));
    case "msubsup":
      return tag("sSubSup", part("e", a), part("sub", b), part("sup", c));
    case "munder":
      return tag("limLow", part("e", a), part("lim", b));
    case "mover": {
      const mark = b?.name === "mo" ? textOf(b) : "";
      const accent = ACCENTS[mark] ?? (/^\p{M}$/u.test(mark) ? mark : null);
      if (accent) return tag("acc", tag("accPr", setting("chr", accent)), part("e", a));
      return tag("limUpp", part("e", a), part("lim", b));
    }
    case "munderover":
      return tag("limUpp", tag("e", tag("limLow", part("e", a), part("lim", b))), part("lim", c));
    case "menclose": {
      const side = /^(top|bot)/.exec(node.attributes.notation ?? "")?.[1];
      if (!side) return tag("borderBox", tag("e", row(parts)));
      return tag("bar", tag("barPr", setting("pos", side)), tag("e", row(parts)));
    }
    case "mphantom":
      return tag("phant", tag("phantPr", setting("show", "0")), tag("e", row(parts)));
    case "mtable":
      return matrix(parts.map(partsOf));
    default:
      return fenced(parts) ?? row(parts);
  }
}

function matrix(rows: Element[][]): string {
  const columns = Math.max(0, ...rows.map((cells) => cells.length));
  const cellsOf = (cells: Element[]): string[] =>
    Array.from({ length: columns }, (_, at) => part("e", cells[at]));
  return tag("m", ...rows.map((cells) => tag("mr", ...cellsOf(cells))));
}

function fenced(parts: Element[]): string | null {
  const [open, close] = [parts[0], parts.at(-1)];
  const isFence = (node: Element | undefined, form: string): boolean =>
    node?.name === "mo" && node.attributes.fence === "true" && node.attributes.form === form;
  const inner = parts.slice(1, -1);
  if (!isFence(open, "prefix") || !isFence(close, "postfix")) return null;
  if (inner.some((node) => isFence(node, "postfix"))) return null;
  return tag(
    "d",
    tag("dPr", setting("begChr", textOf(open)), setting("endChr", textOf(close))),
    tag("e", row(inner)),
  );
}

import type { Element, ElementContent } from "hast";
import { toHtml } from "hast-util-to-html";
import { MathMLToLaTeX } from "mathml-to-latex";
import { legible, UNREADABLE } from "./glyphs.ts";
import { inUnicode, type Script } from "./scripts.ts";
import { signOf } from "./tex-signs.ts";
import { attribute, element, elementsIn, linesOf, prune, text, verbatim, wordsOf } from "./tree.ts";

const ROW = /^(?:math|mrow|mstyle|mpadded|semantics|mtd|msqrt)$/;
const WRAPPER = /^(?:mrow|mstyle|mpadded)$/;
const TOKEN = /^m(?:[ion]|text|s)$/;
const SCRIPTED = new Map(Object.entries<Script[]>({ msup: ["sup"], msub: ["sub"], msubsup: ["sub", "sup"] }));

/** A `math` element as plain Unicode where that says all of it, and otherwise as LaTeX between dollars. */
export function formulaOf(math: Element): ElementContent {
  for (const one of elementsIn(math)) one.tagName = one.tagName.replace(/^\w+:/, "");
  const annotation = elementsIn(math).find((one) => /tex$/i.test(attribute(one, "encoding")));
  const alternative = attribute(math, "alttext");
  prune(math, ({ tagName }) => /^(?:annotation|mphantom)/.test(tagName));
  const source = annotation ? wordsOf(annotation) : /[\\^_]/.test(alternative) ? alternative : "";
  if (source) return inDollars(source);
  if (elementsIn(math).length === 0 && alternative) return inDollars(alternative);
  tidy(math);
  const plain = fractionOf(math) ?? plainOf(math);
  if (plain !== null) return element("apart", [text(plain)]);
  for (const one of elementsIn(math)) bracketBase(one);
  try {
    const tex = MathMLToLaTeX.convert(toHtml(element("math", math.children)));
    return inDollars(tex.replace(/(?<![\\\p{L}{])(?:log|ln|exp|sin|cos|tan)(?!\p{L})/gu, "\\$&"));
  } catch {
    // Such as a fraction with one part. It must not cost the rest of the paper.
    return text(`(Formula: ${UNREADABLE})`);
  }
}

/** The power of a fraction must not read as that of its denominator. */
function bracketBase(node: Element): void {
  const [base, ...scripts] = SCRIPTED.has(node.tagName) ? partsOf(node) : [];
  if (base && coreOf(base)?.tagName === "mfrac") node.children = [element("mfenced", [base]), ...scripts];
}

/** Markdown does not escape a formula, so whatever could be a tag, a link or the end of a cell is spelt otherwise. */
function inDollars(source: string): ElementContent {
  const tex = legible(source)
    .replace(/\s+/g, " ")
    .replace(/^.*\\begin\{document\}(.*)\\end\{document\}.*$/, "$1")
    .trim()
    .replace(/^(?:\$+|\\[([])(.*?)(?:\$+|\\[)\]])$/, "$1")
    .replace(/^\{\\(?:display|text)style (.*)\}$/, "$1")
    .replace(
      /\\.|[$`|]/g,
      (sign) => ({ $: "\\$", "`": "'", "|": "\\vert ", "\\|": "\\Vert ", "\\`": "'" })[sign] ?? sign,
    )
    .replace(/<(?=[a-z!?/])|\](?=[(:[])|\[(?=\^)|&(?=#|\w+;)/gi, "$& ")
    .replace(/[\\\s]+$/, "")
    .trim();
  const sign = signOf(tex);
  if (sign) return text(sign);
  // A script with no base belongs to what stands before it: 10$^6$.
  const [, mark, script] = /^(?:\{\})?([_^]) ?(.*)$/.exec(tex) ?? [];
  if (!mark) return element("apart", [tex ? verbatim(`$${tex}$`) : text(UNREADABLE)]);
  const whole = /^(?:\{([^{}]+)\}|(.))$/.exec(script ?? "");
  const unicode = whole && inUnicode(whole[1] ?? whole[2] ?? "", mark === "^" ? "sup" : "sub");
  return unicode ? text(unicode) : verbatim(`$${tex}$`);
}

/** Joins a number that was set a digit at a time, and marks what has no character. */
function tidy(parent: Element): void {
  if (TOKEN.test(parent.tagName)) {
    const words = legible(linesOf(parent))
      .replace(/[\u2061-\u2063\u200b]/g, "")
      .replaceAll("\u2064", " ")
      .replace(/\u203e|\u0305/g, "¯");
    const isDrawn = elementsIn(parent).some(({ tagName }) => /^(?:mglyph|img)$/.test(tagName));
    parent.children = [
      text((parent.tagName === "mtext" ? words : words.trim()) + (isDrawn ? UNREADABLE : "")),
    ];
    return;
  }
  const parts = partsOf(parent);
  for (const part of parts) tidy(part);
  const barred = underBar(parent);
  // Of all the ways to write one, the converter is sure only of this.
  if (barred) Object.assign(parent, element("menclose", [barred], { notation: "top" }));
  if (!ROW.test(parent.tagName) || parts.length === 0) return;
  const joined: Element[] = [];
  const figures = (one?: Element): string => (one && TOKEN.test(one.tagName) ? linesOf(one) : "");
  for (const [at, part] of parts.entries()) {
    const first = firstOf(part);
    const [before, own] = [figures(coreOf(joined.at(-1))), figures(first)];
    const goesOn = /^\.?\d/.test(own) || (own === "." && /^\d/.test(figures(firstOf(parts[at + 1]))));
    if (first && goesOn && /^\d[\d.]*$/.test(before)) {
      Object.assign(first, element("mn", [text(before + own)]));
      joined.pop();
    }
    joined.push(part);
  }
  parent.children = joined;
}

/** What is inside rows of one part. */
function coreOf(node: Element | undefined): Element | undefined {
  const [only, other] = node && WRAPPER.test(node.tagName) ? partsOf(node) : [];
  return only && !other ? coreOf(only) : node;
}

/** What is printed first on the line: the 0 of 0⁶. */
function firstOf(node: Element | undefined): Element | undefined {
  return node && (WRAPPER.test(node.tagName) || SCRIPTED.has(node.tagName))
    ? firstOf(partsOf(node)[0])
    : node;
}

/** What stands under a line, however that is written. */
function underBar(node: Element): Element | undefined {
  if (node.tagName === "menclose" && attribute(node, "notation") === "top")
    return element("mrow", node.children);
  const [base, mark] = node.tagName === "mover" ? partsOf(node) : [];
  return mark && /^(?:[¯ˉ_‾―—–−-]|\u0304|\u0332)$/u.test(wordsOf(mark)) ? base : undefined;
}

function partsOf({ children }: Element): Element[] {
  return children.filter((child) => child.type === "element");
}

/** Only one that is the whole formula: "1/2x" could be read in two ways. */
function fractionOf(node: Element): string | null {
  const parts = partsOf(node);
  if (ROW.test(node.tagName) && node.tagName !== "msqrt")
    return parts[0] && parts.length === 1 ? fractionOf(parts[0]) : null;
  if (node.tagName !== "mfrac" || attribute(node, "linethickness")) return null;
  const fraction = parts.map(plainOf).join("/");
  return /^\d+\/\d+$/.test(fraction) ? fraction : null;
}

function plainOf(node: Element): string | null {
  const { tagName } = node;
  if (tagName === "mspace") return " ";
  if (TOKEN.test(tagName)) return /^(?:log|ln|exp|sin|cos|tan)$/.test(wordsOf(node)) ? null : linesOf(node);
  const kinds = SCRIPTED.get(tagName);
  if (!kinds && (!ROW.test(tagName) || tagName === "msqrt")) return null;
  if (partsOf(node).length === 0) return wordsOf(node);
  const parts = partsOf(node).map((part, at) => {
    const [plain, kind] = [plainOf(part), kinds?.[at - 1]];
    if (plain === null || !kinds) return plain;
    if (kind) return inUnicode(plain, kind);
    return /^(?:[\d.,]*|[\p{Lu}\p{Ll}]+|\(.*\)|\))$/u.test(plain) ? plain : null;
  });
  return parts.includes(null) ? null : parts.join("");
}

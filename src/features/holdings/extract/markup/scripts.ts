import type { Element, ElementContent } from "hast";
import { element, elementsIn, linesOf, text, VERBATIM, verbatim } from "./tree.ts";

export type Script = "sup" | "sub";

const FORMS = {
  sup: ["0123456789+−-–‑=()abcdefghijklmnoprstuvwxyz", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻ"],
  sub: ["0123456789+−-–‑=()aehijklmnoprstuvx", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ"],
} as const;
/** These say the same on the line as above it. */
const ALWAYS_RAISED = /^(?:st|nd|rd|th|[*†‡§¶®™©°′″]*|\[.*\])$/;

/** Null unless Unicode has a form for every character. */
export function inUnicode(words: string, kind: Script): string | null {
  if (kind === "sup" && /^[′″°*]+$/.test(words)) return words;
  const [plain, forms] = FORMS[kind];
  const signs = [...words].map((sign) => forms[plain.indexOf(sign)]);
  return signs.includes(undefined) ? null : signs.join("");
}

/** Ten to the third must not become 103. */
export function scriptOf(node: Element, kind: Script): ElementContent[] {
  const isMark = (one: ElementContent): boolean =>
    one.type === "element" && [one, ...elementsIn(one)].some(({ tagName }) => tagName === "note-mark");
  const at = node.children.findIndex(isMark);
  if (at >= 0) {
    const beside = (children: ElementContent[]): ElementContent[] =>
      /\d/.test(children.map(linesOf).join("")) ? scriptOf(element(kind, children), kind) : children;
    const { children } = node;
    return [
      ...beside(children.slice(0, at)),
      ...children.slice(at, at + 1),
      ...beside(children.slice(at + 1)),
    ];
  }
  const line = linesOf(node);
  const words = line.trim();
  if (ALWAYS_RAISED.test(words)) return node.children;
  const isStruck = elementsIn(node).some(({ tagName }) => tagName === "del");
  const unicode = isStruck ? null : inUnicode(words, kind);
  if (unicode) return [text(line.replace(words, unicode))];
  return [verbatim(kind === "sup" ? "^{" : "_{"), ...node.children, text(/\s$/.test(line) ? "} " : "}")];
}

/** A line above makes a mean of x, and a third of 0.3. A formula under one is put in LaTeX's own. */
export function overlined(node: ElementContent): ElementContent {
  if (node.type === "text")
    return text(node.value.replace(/\S\p{M}*/gu, (sign) => sign.replace(/\u0305?$/, "\u0305")));
  if (node.type !== "element") return node;
  if (node.tagName === VERBATIM) return verbatim(linesOf(node).replace(/^\$(.*)\$$/, "$\\overline{$1}$"));
  return { ...node, children: node.children.map(overlined) };
}

import type { Element } from "hast";
import { element, text } from "../markup/tree.ts";
import { charactersOf, UNSHOWN } from "./docx-characters.ts";
import { isOn } from "./docx-styles.ts";
import { attributeOf, childOf, childrenOf, nameOf, type Xml } from "./xml.ts";

const token = (name: string, value: string): Element => element(name, [text(value)]);
const row = (...parts: Element[]): Element => element("mrow", parts);

/** A Word equation as MathML. */
export function mathOf(equation: Xml): Element {
  return element("math", partsOf(equation));
}

function partsOf(parent: Xml | undefined): Element[] {
  return childrenOf(parent).flatMap((node) => (UNSHOWN.test(nameOf(node)) ? [] : converted(node)));
}

function converted(node: Xml): Element[] {
  const name = nameOf(node);
  const part = (child: string): Element => row(...partsOf(childOf(node, child)));
  const of = (tag: string, ...children: string[]): Element[] => [element(tag, children.map(part))];
  const set = (property: string): string | undefined => attributeOf(childOf(node, `${name}Pr`, property));
  const each = (parent: Xml): Element[] => childrenOf(parent, "e").map((one) => row(...partsOf(one)));
  const line = (cells: Element[]): Element =>
    element(
      "mtr",
      cells.map((cell) => element("mtd", [cell])),
    );
  if (childOf(node, `${name}Pr`, "ctrlPr", "del")) return partsOf(node);
  switch (name) {
    case "r":
      return tokensOf(node);
    case "f":
      return [
        element("mfrac", [part("num"), part("den")], set("type") === "noBar" ? { linethickness: "0" } : {}),
      ];
    case "sSup":
      return of("msup", "e", "sup");
    case "sSub":
      return of("msub", "e", "sub");
    case "sSubSup":
      return of("msubsup", "e", "sub", "sup");
    case "sPre":
      return [element("mmultiscripts", [part("e"), element("mprescripts", []), part("sub"), part("sup")])];
    case "rad":
      return part("deg").children.length > 0 ? of("mroot", "e", "deg") : of("msqrt", "e");
    case "limLow":
      return of("munder", "e", "lim");
    case "limUpp":
      return of("mover", "e", "lim");
    case "nary": {
      const limits = ["sub", "sup"].filter((limit) => part(limit).children.length > 0);
      const sign = token("mo", set("chr") ?? "∫");
      return [
        limits.length > 0 ? element(`m${limits.join("")}`, [sign, ...limits.map(part)]) : sign,
        part("e"),
      ];
    }
    case "d": {
      const inside = each(node).flatMap((one, at) =>
        at > 0 ? [token("mo", set("sepChr") ?? "|"), one] : [one],
      );
      return [row(token("mo", set("begChr") ?? "("), ...inside, token("mo", set("endChr") ?? ")"))];
    }
    case "acc":
      return [
        element("mover", [part("e"), token("mo", ACCENTS.get(set("chr") ?? "\u0302") ?? set("chr") ?? "")]),
      ];
    case "bar":
    case "groupChr": {
      const sign = token("mo", name === "bar" ? "¯" : (set("chr") ?? "⏟"));
      return [element(set("pos") === "top" ? "mover" : "munder", [part("e"), sign])];
    }
    case "func":
      return [part("fName"), element("mspace", []), part("e")];
    case "m":
      return [
        element(
          "mtable",
          childrenOf(node, "mr").map((one) => line(each(one))),
        ),
      ];
    case "eqArr":
      if (childrenOf(node, "e").length === 1) return [part("e")];
      return [
        element(
          "mtable",
          each(node).map((one) => line([one])),
        ),
      ];
    case "phant":
      return /^(?:0|off|false)$/.test(set("show") ?? "") ? [] : [part("e")];
    default:
      return partsOf(node);
  }
}

const ACCENTS = new Map(
  Object.entries({
    "\u0302": "^",
    "\u0303": "~",
    "\u0304": "¯",
    "\u0305": "¯",
    "\u0307": "˙",
    "\u0308": "¨",
    "\u20d7": "→",
  }),
);

function tokensOf(run: Xml): Element[] {
  // A run of an equation has two sets of properties: the equation's and the text's.
  const looks = childrenOf(run, "rPr").map((one) => ({ ...run, children: [one] }));
  if (isOn(looks, "vanish")) return [];
  const within = (parent: Xml): string =>
    childrenOf(parent)
      .map((one) => (/^(?:ins|moveTo)$/.test(nameOf(one)) ? within(one) : (charactersOf(one, looks) ?? "")))
      .join("");
  const words = within(run);
  const tokens = isOn(looks, "nor")
    ? [token("mtext", words)]
    : (words.match(/\d+(?:[.,]\d+)*|[a-zA-Z]+|\s+|[^&]/gu) ?? []).map((one) =>
        token(/^\d/.test(one) ? "mn" : /^\p{L}/u.test(one) ? "mi" : /^\s/.test(one) ? "mspace" : "mo", one),
      );
  const isStruck = isOn(looks, "strike") || isOn(looks, "dstrike");
  return isStruck ? [element("menclose", tokens, { notation: "updiagonalstrike" })] : tokens;
}

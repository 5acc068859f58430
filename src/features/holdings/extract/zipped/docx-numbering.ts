import { drawnIn, isSignFont } from "../markup/glyphs.ts";
import { numeral } from "../markup/lists.ts";
import { attributeOf, childOf, childrenOf, type Xml } from "./xml.ts";

export interface Numbered {
  depth: number;
  /** As printed, such as "15." or "(b)". It is empty for a bullet. */
  label: string;
}

const DEPTHS = 9;
const ALPHABETS: Record<string, string> = {
  lowerLetter: "abcdefghijklmnopqrstuvwxyz",
  upperLetter: "ABCDEFGHIJKLMNOPQRSTUVWXYZ",
  russianLower: "абвгдежзиклмнопрстуфхцчшщыэюя",
  russianUpper: "АБВГДЕЖЗИКЛМНОПРСТУФХЦЧШЩЫЭЮЯ",
  chicago: "*†‡§",
};

/** Word stores no list numbers: it counts them as it lays out the text, and so does this. */
export class Numbering {
  readonly #lists: Map<string | undefined, Xml>;
  readonly #definitions: Map<string | undefined, Xml>;
  /** Lists that share a definition count on from each other. */
  readonly #counts = new Map<Xml | undefined, (number | undefined)[]>();
  readonly #begun = new Set<string>();

  constructor(part: Xml) {
    const by = (name: string): Map<string | undefined, Xml> =>
      new Map(childrenOf(part, name).map((one) => [attributeOf(one, `${name}Id`), one]));
    this.#lists = by("num");
    this.#definitions = by("abstractNum");
  }

  /** Counts a paragraph, given with its styles. Each must be counted once, in order. */
  count(cascade: Xml[]): Numbered | null {
    const set = (name: string): string | undefined =>
      cascade.map((one) => attributeOf(childOf(one, "pPr", "numPr", name))).find(Boolean);
    const id = set("numId") ?? "0";
    if (id === "0") return null;
    const list = this.#lists.get(id);
    const definition = this.#definitionOf(list);
    const at = (parent: Xml | undefined, name: string, depth: number): Xml | undefined =>
      childrenOf(parent, name).find((one) => attributeOf(one, "ilvl") === String(depth));
    const levelAt = (depth: number): Xml | undefined =>
      childOf(at(list, "lvlOverride", depth), "lvl") ?? at(definition, "lvl", depth);
    const said = (depth: number, name: string): string | undefined =>
      attributeOf(childOf(levelAt(depth), name));
    const restartAt = (depth: number): string | undefined =>
      attributeOf(childOf(at(list, "lvlOverride", depth), "startOverride"));
    const startAt = (depth: number): number =>
      Number.parseInt(restartAt(depth) ?? said(depth, "start") ?? "1", 10) || 0;
    const styled = childrenOf(definition, "lvl").find((level) =>
      cascade
        .slice(1)
        .some((style) => attributeOf(style, "styleId") === attributeOf(childOf(level, "pStyle"))),
    );
    const depth = Math.min(
      Math.abs(Number.parseInt(set("ilvl") ?? attributeOf(styled, "ilvl") ?? "0", 10)) || 0,
      DEPTHS - 1,
    );

    const counts = this.#counts.get(definition) ?? [];
    this.#counts.set(definition, counts);
    if (restartAt(depth) !== undefined && !this.#begun.has(`${id}/${depth}`)) counts[depth] = undefined;
    this.#begun.add(`${id}/${depth}`);
    for (let outer = 0; outer < depth; outer++) counts[outer] ??= startAt(outer);
    counts[depth] = (counts[depth] ?? startAt(depth) - 1) + 1;
    for (let inner = depth + 1; inner < DEPTHS; inner++) {
      if (depth < Number(said(inner, "lvlRestart") ?? inner)) counts[inner] = undefined;
    }

    const formatAt = (level: number): string | undefined =>
      said(level, "numFmt") ?? attributeOf(childOf(levelAt(level), "AlternateContent", "Fallback", "numFmt"));
    const pattern = said(depth, "lvlText") ?? (formatAt(depth) ? `%${depth + 1}.` : "");
    if (formatAt(depth) === "bullet") return { depth, label: tickOf(pattern, levelAt(depth)) };
    const isLegal = childOf(levelAt(depth), "isLgl") !== undefined;
    const label = pattern.replace(/%([1-9])/g, (_all, place) =>
      written(
        counts[place - 1] ?? startAt(place - 1),
        isLegal ? "decimal" : (formatAt(place - 1) ?? "decimal"),
      ),
    );
    return { depth, label: label.trim() };
  }

  /** A definition may only point to that of a list style. */
  #definitionOf(list: Xml | undefined): Xml | undefined {
    const own = this.#definitions.get(attributeOf(childOf(list, "abstractNumId")));
    const style = attributeOf(childOf(own, "numStyleLink"));
    const isLinked = (one: Xml): boolean => attributeOf(childOf(one, "styleLink")) === style;
    return (style ? [...this.#definitions.values()].find(isLinked) : undefined) ?? own;
  }
}

/** Of bullets, only a ticked or crossed box says anything. */
function tickOf(bullet: string, level: Xml | undefined): string {
  const font = attributeOf(childOf(level, "rPr", "rFonts"), "ascii");
  return /[☐☑☒🗷🗹]/u.exec(isSignFont(font) ? drawnIn(font, bullet) : bullet)?.[0] ?? "";
}

function written(number: number, format: string): string {
  const letters = Object.hasOwn(ALPHABETS, format) && ALPHABETS[format];
  // After z Word counts aa, bb, cc.
  if (letters && number > 0 && number < 1000)
    return letters.charAt((number - 1) % letters.length).repeat(Math.ceil(number / letters.length));
  if (format === "none") return "";
  if (format === "decimalZero") return String(number).padStart(2, "0");
  return numeral(number, format === "lowerRoman" ? "i" : format === "upperRoman" ? "I" : "1");
}

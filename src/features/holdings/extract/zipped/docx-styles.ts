import type { Parts } from "./archive.ts";
import { Numbering } from "./docx-numbering.ts";
import { attributeOf, childOf, childrenOf, parseXml, type Xml } from "./xml.ts";

/** A Word document's styles and list definitions. */
export class Styles {
  readonly #styles: Map<string | undefined, Xml>;
  readonly numbering: Numbering;

  constructor(parts: Parts) {
    const styles = childrenOf(parseXml(parts.get("word/styles.xml")), "style");
    this.#styles = new Map(styles.map((style) => [attributeOf(style, "styleId"), style]));
    this.numbering = new Numbering(parseXml(parts.get("word/numbering.xml")));
  }

  /** A paragraph or run, then its style, then those on which that is based: the first to set a property decides. */
  cascade(node: Xml): Xml[] {
    const chain = [node];
    let id = attributeOf(childOf(node, "pPr", "pStyle") ?? childOf(node, "rPr", "rStyle"));
    for (let style = id && this.#styles.get(id); style && !chain.includes(style); ) {
      chain.push(style);
      id = attributeOf(childOf(style, "basedOn"));
      style = id && this.#styles.get(id);
    }
    return chain;
  }

  /** `h1` to `h6`, `blockquote` or `p`. A style's name is English whatever the language of Word; its id is not. */
  tagOf(paragraph: Xml): string {
    const cascade = this.cascade(paragraph);
    const name = this.nameOf(paragraph);
    const outline = Number(attributeOf(setting(cascade, "pPr", "outlineLvl")) ?? 9) + 1;
    const level = name === "title" ? 1 : Number(/^heading ?(\d)$/.exec(name)?.[1] ?? outline);
    if (level < 10) return `h${Math.min(level, 6)}`;
    return /quote|block text/.test(name) ? "blockquote" : "p";
  }

  nameOf(paragraph: Xml): string {
    const id = attributeOf(childOf(paragraph, "pPr", "pStyle")) ?? "";
    return (attributeOf(childOf(this.#styles.get(id), "name")) ?? id).toLowerCase();
  }
}

export function setting(cascade: Xml[], ...path: string[]): Xml | undefined {
  return cascade.map((source) => childOf(source, ...path)).find(Boolean);
}

export function isOn(cascade: Xml[], property: string): boolean {
  const toggle = setting(cascade, "rPr", property);
  return toggle !== undefined && !/^(?:0|false|off)$/.test(attributeOf(toggle) ?? "");
}

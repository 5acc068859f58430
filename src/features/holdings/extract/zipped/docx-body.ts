import type { Element, ElementContent } from "hast";
import { UNREADABLE } from "../markup/glyphs.ts";
import { element, elementsIn, text } from "../markup/tree.ts";
import { charactersOf, printedBy, UNSHOWN } from "./docx-characters.ts";
import { mathOf } from "./docx-math.ts";
import { isOn, type Styles, setting } from "./docx-styles.ts";
import { attributeOf, childOf, childrenOf, descendantsOf, nameOf, textIn, type Xml } from "./xml.ts";

const SCRIPTS: Record<string, string> = { superscript: "sup", subscript: "sub" };
const MAX_COLUMNS = 63;
/** Some programs put HTML or RTF into a document, which Word converts when it is next saved. */
const EMBEDDED = `(Text in another format: ${UNREADABLE}. Save the document again in Word to have it read.)`;
const EMU_PER_PIXEL = 9525;

/** The paragraphs, lists and tables of a document, note or cell, as HTML. */
export function blocksOf(parent: Xml | undefined, styles: Styles): Element[] {
  const blocks: Element[] = [];
  let open: { list: Element; depth: number }[] = [];
  let carried: ElementContent[] = [];
  const nodes = within(parent, /^(?:p|tbl|oMathPara|altChunk)$/);
  for (const [at, node] of nodes.entries()) {
    if (/^(?:tbl|altChunk)$/.test(nameOf(node))) {
      open = [];
      blocks.push(nameOf(node) === "tbl" ? tableOf(node, styles) : element("p", [text(EMBEDDED)]));
      continue;
    }
    const content = [...carried, ...inlinesOf(node, styles)];
    const next = nodes[at + 1];
    carried = runsOn(node, styles) && next && nameOf(next) === "p" ? content : [];
    if (carried === content || (content.length === 0 && runsOn(node, styles))) continue;
    const item = styles.numbering.count(styles.cascade(node));
    if (content.length === 0) continue;
    // A heading is one line, and a text box that is tied to it would run into its words.
    const hasBox = elementsIn(element("p", content)).some((one) => /^(?:p|h\d|table|ul)$/.test(one.tagName));
    const tagName = hasBox ? "div" : styles.tagOf(node);
    if (!item || !/^(?:p|div)$/.test(tagName)) {
      open = [];
      blocks.push(element(tagName, item?.label ? [text(`${item.label} `), ...content] : content));
      continue;
    }
    const { depth, label } = item;
    open = open.filter((outer) => outer.depth <= depth);
    if (open.at(-1)?.depth !== depth) {
      const list = element("ul", []);
      const outerItem = open.at(-1)?.list.children.at(-1);
      (outerItem?.type === "element" ? outerItem.children : blocks).push(list);
      open.push({ list, depth });
    }
    open.at(-1)?.list.children.push(element("li", content, { dataPrinted: label }));
  }
  return blocks;
}

/** A drop capital is a paragraph of its own, and a paragraph's end may be hidden, or deleted by a tracked change. */
function runsOn(paragraph: Xml, styles: Styles): boolean {
  const end = childrenOf(paragraph, "pPr");
  const isDeleted = setting(end, "rPr", "del") ?? setting(end, "rPr", "moveFrom");
  const isDropCap = /drop|margin/.test(
    attributeOf(setting(styles.cascade(paragraph), "pPr", "framePr"), "dropCap") ?? "",
  );
  return isDropCap || isDeleted !== undefined || (isOn(end, "vanish") && !isOn(end, "specVanish"));
}

/** Looks through wrappers, such as content controls and tracked insertions. */
function within(parent: Xml | undefined, wanted: RegExp): Xml[] {
  return childrenOf(parent).flatMap((child) => {
    if (wanted.test(nameOf(child))) return [child];
    return UNSHOWN.test(nameOf(child)) ? [] : within(child, wanted);
  });
}

function tableOf(table: Xml, styles: Styles): Element {
  const width = (span: Xml | undefined): number =>
    Math.min(Math.max(Math.trunc(Number(attributeOf(span))) || 0, 0), MAX_COLUMNS);
  const continues = (cell: Xml, merge: string): boolean => {
    const mark = childOf(cell, "tcPr", merge);
    return mark !== undefined && attributeOf(mark) !== "restart";
  };
  const grow = ({ properties }: Element, span: string, by: number): void => {
    properties[span] = Number(properties[span] ?? 1) + by;
  };
  let above = new Map<number, Element>();
  const rows = within(table, /^tr$/).filter((row) => !childOf(row, "trPr", "del"));
  const lines = rows.map((row) => {
    let column = width(childOf(row, "trPr", "gridBefore"));
    const cells = Array.from({ length: column }, () => element("td", []));
    const own = new Map<number, Element>();
    for (const cell of within(row, /^tc$/).filter((one) => !childOf(one, "tcPr", "cellDel"))) {
      const colSpan = Math.max(width(childOf(cell, "tcPr", "gridSpan")), 1);
      const made = element(childOf(row, "trPr", "tblHeader") ? "th" : "td", blocksOf(cell, styles), {
        colSpan,
      });
      const isEmpty = made.children.length === 0;
      const upper = isEmpty && continues(cell, "vMerge") ? above.get(column) : undefined;
      const left = isEmpty && continues(cell, "hMerge") ? cells.at(-1) : undefined;
      if (upper?.properties.colSpan === colSpan) grow(upper, "rowSpan", 1);
      else if (left && !continues(cell, "vMerge")) grow(left, "colSpan", colSpan);
      else cells.push(made);
      own.set(column, upper?.properties.colSpan === colSpan ? upper : made);
      column += colSpan;
    }
    above = own;
    return element("tr", cells);
  });
  return element("table", lines);
}

/** Word cuts a phrase into runs at will, so neighbours that look alike are joined. */
function inlinesOf(paragraph: Xml, styles: Styles): ElementContent[] {
  const inherited = styles.cascade(paragraph).slice(1);
  const runs = within(paragraph, /^(?:r|oMath|fldSimple)$/).flatMap((one) =>
    nameOf(one) === "fldSimple" && textIn(one).trim() ? within(one, /^(?:r|oMath)$/) : [one],
  );
  const heightOf = (run: Xml): number => {
    const position = attributeOf(setting(styles.cascade(run), "rPr", "position")) ?? "";
    return (Number.parseFloat(position) || 0) * (position.endsWith("pt") ? 2 : 1);
  };
  // A whole line may be raised, and is then no superscript.
  const heights = runs.filter((run) => textIn(run).trim()).map(heightOf);
  const baseline = heights.includes(0) ? 0 : (heights[0] ?? 0);
  const isUnderlined = (run: Xml): boolean => {
    const line = setting(styles.cascade(run), "rPr", "u");
    return line !== undefined && attributeOf(line) !== "none";
  };
  const isUnderlinedText = (run: Xml | undefined): boolean =>
    run !== undefined && isUnderlined(run) && textIn(run).trim() !== "";
  const spans: { tags: string[]; content: ElementContent[] }[] = [];
  const fields: Fields = [];
  for (const [at, run] of runs.entries()) {
    const own = styles.cascade(run);
    const all = [...own, ...inherited];
    if (isOn(all, "vanish")) continue;
    const rise = childOf(run, "t") || childOf(run, "sym") ? heightOf(run) - baseline : 0;
    const isShifted = Math.abs(rise) >= (setting(own, "rPr", "sz") ? 2 : 3);
    // Only a sign that is underlined alone, which means another sign.
    const isSign = /^[<>+]$/.test(textIn(run).trim()) || childOf(run, "sym") !== undefined;
    const tags = [
      isSign && isUnderlined(run) && ![runs[at - 1], runs[at + 1]].some(isUnderlinedText) && "u",
      isOn(own, "i") && "em",
      isOn(own, "b") && "strong",
      SCRIPTS[attributeOf(setting(own, "rPr", "vertAlign")) ?? ""] ??
        (isShifted && (rise > 0 ? "sup" : "sub")),
      (isOn(all, "strike") || isOn(all, "dstrike")) && "del",
    ].filter((tag) => typeof tag === "string");
    const follows = nameOf(runs[at - 1] ?? paragraph) === "oMath";
    const content =
      nameOf(run) === "oMath"
        ? [...(follows ? [text(" ")] : []), mathOf(run)]
        : nameOf(run) === "fldSimple"
          ? printed(attributeOf(run, "instr") ?? "")
          : childrenOf(run).flatMap((part) => fieldOf(part, fields) ?? contentOf(part, all, styles));
    const last = spans.at(-1);
    if (last?.tags.join() === tags.join()) last.content.push(...content);
    else if (content.length > 0) spans.push({ tags, content });
  }
  return spans.flatMap(({ tags, content }) => tags.reduce((inner, tag) => [element(tag, inner)], content));
}

/** The fields that are open, innermost last. */
type Fields = { instruction: string; hasResult: boolean }[];

function fieldOf(part: Xml, fields: Fields): ElementContent[] | null {
  const [name, field, stage] = [nameOf(part), fields.at(-1), attributeOf(part, "fldCharType")];
  if (stage === "begin") fields.push({ instruction: "", hasResult: false });
  if (field && name === "instrText") field.instruction += textIn(part);
  if (field && /^(?:t|sym|object)$/.test(name)) field.hasResult = true;
  if (stage !== "end") return null;
  fields.pop();
  return field && !field.hasResult ? printed(field.instruction) : [];
}

function printed(instruction: string): ElementContent[] {
  const words = printedBy(instruction);
  return words ? [element("apart", [text(words)])] : [];
}

function contentOf(part: Xml, cascade: Xml[], styles: Styles): ElementContent[] {
  const characters = charactersOf(descendantsOf(part, "symEx")[0] ?? part, cascade);
  if (characters !== null) return [text(characters)];
  const name = nameOf(part);
  switch (name) {
    case "br":
    case "cr":
      return [attributeOf(part, "type") === "page" ? text(" ") : element("br", [])];
    case "footnoteReference":
    case "endnoteReference":
      return [
        element("a", [], {
          role: "doc-noteref",
          href: `#${name.replace("Reference", "")}-${attributeOf(part, "id")}`,
        }),
      ];
    case "ruby": {
      const [base = [], sound = []] = ["rubyBase", "rt"].map((half) =>
        inlinesOf(childOf(part, half) ?? part, styles),
      );
      return [element("ruby", [...base, element("rt", sound)])];
    }
    default:
      // Equation Editor 3 and MathType keep a formula in a form of their own.
      if (
        descendantsOf(part, "OLEObject").some((one) =>
          /equation|mathtype|math/i.test(attributeOf(one, "ProgID") ?? ""),
        )
      )
        return [text(`(Formula: ${UNREADABLE})`)];
      return [
        ...descendantsOf(part, "docPr").map((picture) => {
          const height = attributeOf(childOf(descendantsOf(part, "inline")[0], "extent"), "cy");
          const alt = attributeOf(picture, "descr") || (height ? undefined : "");
          return element("img", [], { alt, height: Number(height ?? 0) / EMU_PER_PIXEL });
        }),
        ...within(part, /^txbxContent$/).flatMap((box) => blocksOf(box, styles)),
      ];
  }
}

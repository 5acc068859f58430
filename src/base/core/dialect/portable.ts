import type { List, Parents } from "mdast";
import { visit } from "unist-util-visit";
import { code } from "../markdown-text.ts";
import { type Edit, edited, type Range, rangeOfNode } from "../ranges.ts";
import { FORMULA_IN_CODE, LINE_OPENING } from "./formulas.ts";
import type { Literal } from "./literals.ts";
import { ownNumbers, type Parsed } from "./parse.ts";

export interface Formula {
  /** With its delimiters, and without the marks of a list or quotation round it. */
  text: string;
  inTable: boolean;
  /** Whether it has its lines to itself. */
  standsAlone: boolean;
}

/** How to write a formula for one kind of reader. */
export type FormulaWriter = (formula: Formula) => string;

/** It has no width. Written as a reference, it counts as punctuation, beside which emphasis may begin or end. */
const JOINER = "&#8288;";
const STRAY = new RegExp(String.raw`\\.|${FORMULA_IN_CODE.source}|(~|\x60|\$(?!\d))`, "g");
const PUNCTUATION = /[\p{P}\p{S}]/u;
const SPACE_OR_PUNCTUATION = /^$|[\s\p{P}]|[!-/:-@[-`{-~]/u;

/** The text in standard GitHub Markdown, changed only where that would be shown otherwise than Carrel's dialect is. */
export function portable({ source, tree, literals }: Parsed, write: FormulaWriter): string {
  const edits: Edit[] = [];
  const texts: (Range & { inTable: boolean })[] = [];
  const tables: Range[] = [];
  visit(tree, (node) => {
    const place = rangeOfNode(node);
    if (node.type === "link" && source[place.from] !== "[") return "skip";
    if (node.type === "table") tables.push(place);
    if (node.type === "text") texts.push({ ...place, inTable: place.from < (tables.at(-1)?.to ?? 0) });
    if (node.type === "list") edits.push(...keptNumbers(source, node));
    if (node.type === "strong" || node.type === "emphasis" || node.type === "delete")
      edits.push(...joiners(source, node));
    return undefined;
  });

  const ofKind = (wanted: Literal["kind"]): Range[] => literals.filter(({ kind }) => kind === wanted);
  for (const [formula, { inTable }] of within(ofKind("formula"), texts))
    edits.push(rewritten(source, formula, inTable, write));
  const addsCode = edits.some(({ text }) => text.includes("`"));
  const escapes = [
    ...within(ofKind("sign"), texts),
    ...within(ofKind("bar"), tables),
    ...within(strayMarks(source, addsCode), texts),
  ].map(([{ from, to }]) => ({ from, to, text: escaped(source.slice(from, to)) }));
  return edited(source, [...edits, ...escapes]);
}

/** Escapes every character that Markdown could read as markup. */
export function escaped(text: string): string {
  return text.replace(/[\\`*_~$[\]<>|&]/g, "\\$&");
}

/** A formula as code, which every reader shows as it is written. */
export function formulaAsCode({ text, inTable, standsAlone }: Formula): string {
  if (standsAlone && text.includes("\n")) return `\`\`\`\n${text}\n\`\`\``;
  // Readers differ on a backslash before a bar in a cell's code.
  if (inTable && text.includes("\\|")) return escaped(text);
  return inTable ? code(text).replaceAll("|", "\\|") : code(text);
}

function rewritten(source: string, { from, to }: Range, inTable: boolean, write: FormulaWriter): Edit {
  const before =
    source
      .slice(Math.max(0, from - 81), from)
      .split(/[\r\n]/)
      .at(-1) ?? "";
  const opening = LINE_OPENING.exec(before)?.[0] ?? "";
  const standsAlone = !inTable && opening === before && /^[ \t]*(?:[\r\n]|$)/.test(source.slice(to, to + 80));
  const original = source.slice(from, to);
  const text = original.replace(/(?:\r\n?|\n)(?:[ \t]*>(?= |$))*[ \t]*/gm, "\n");
  const written = write({ text, inTable, standsAlone });
  if (written === text) return { from, to, text: original };
  // Two code spans that touch would be read as one.
  const left = source[from - 1] === "`" ? " " : "";
  const right = /^(?:`|\$[^\s\d]|\\[([])/.test(source.slice(to, to + 2)) ? " " : "";
  return { from, to, text: left + written.replaceAll("\n", `\n${opening.replace(/[^>\t]/g, " ")}`) + right };
}

/** Tildes, dollar signs and backticks that pair with nothing here, but could elsewhere. A price closes no formula. */
function strayMarks(source: string, addsCode: boolean): Range[] {
  const repeated = ["~", "$"].filter((mark) => source.indexOf(mark) !== source.lastIndexOf(mark));
  return [...source.matchAll(STRAY)]
    .filter(({ 1: mark }) => mark && (mark === "`" ? addsCode : repeated.includes(mark)))
    .map(({ index }) => ({ from: index, to: index + 1 }));
}

/** Standard Markdown lets no emphasis begin or end between punctuation and a letter. */
function joiners(source: string, node: Parents): Edit[] {
  const { from, to } = rangeOfNode(node);
  const width = node.type === "emphasis" ? 1 : 2;
  const isStuck = (inner: string, outer: string): boolean =>
    PUNCTUATION.test(inner) && !SPACE_OR_PUNCTUATION.test(outer);
  const first = source.slice(from + width, from + width + 6).replace(/^[*_~]+/, "");
  const last = source.slice(Math.max(from, to - width - 6), to - width).replace(/[*_~]+$/, "");
  return [
    ...(isStuck(first.charAt(0), source.charAt(from - 1)) ? [from] : []),
    ...(isStuck(last.slice(-1), source.charAt(to)) ? [to] : []),
  ].map((at) => ({ from: at, to: at, text: JOINER }));
}

/** A change between "." and ")" begins a new list, which may start at any number. */
function keptNumbers(source: string, list: List): Edit[] {
  const numbers = ownNumbers(list, source) ?? [];
  let delimiter = "";
  return list.children.slice(0, numbers.length).map((item, place) => {
    const from = rangeOfNode(item).from + (numbers[place]?.length ?? 0);
    if (place === 0) delimiter = source.charAt(from);
    else if (Number(numbers[place]) !== Number(numbers[place - 1]) + 1)
      delimiter = delimiter === "." ? ")" : ".";
    return { from, to: from + 1, text: delimiter };
  });
}

/** Each range that lies inside one of `outer`, with that one. Both lists are in order. */
function within<Outer extends Range>(ranges: Range[], outer: Outer[]): [Range, Outer][] {
  let place = 0;
  return ranges.flatMap((range): [Range, Outer][] => {
    while ((outer[place]?.to ?? Infinity) <= range.from) place += 1;
    const around = outer[place];
    return around && around.from <= range.from && range.to <= around.to ? [[range, around]] : [];
  });
}

import { isCover } from "./boilerplate.ts";
import { type Page, textOf } from "./layout.ts";

const FOLIO =
  /(?<![\p{L}\d.,/:–-])(?:([Se]?)(\d{1,5})|(?=[ivxl])(?:xl|l?x{0,3})(?:ix|iv|v?i{0,3}))(?![\p{L}\d]|[.,:–-]\d)/gu;
const LABEL = /^[\p{L}\d][\p{L}\d.:–-]{0,11}$/u;
const ROMAN: Record<string, number> = { i: 1, v: 5, x: 10, l: 50 };
/** Plates and blank leaves may come between two numbered pages. */
const NEAR_PAGES = 4;

/** `series` is the same for all the pages that one count runs through. */
interface Folio {
  text: string;
  series: string;
  prefix: string | null;
  offset: number;
}

/** The number that each page bears, from the file's page labels or else from its margins. Empty where none is known. */
export function printedPagesOf(pages: Page[], labels: string[] | null): string[] {
  const given = (labels ?? []).map((label) => label.trim().replace(/^(?:page|p\.) ?/i, ""));
  const usable = given.map((label) => (LABEL.test(label) ? label : ""));
  // Labels that only count the sheets are what many programs write unasked.
  const isLabelled = usable.some((label, at) => label !== "" && label !== `${at + 1}`);
  const printed = foliosOf(pages);
  return pages.map((_, at) => {
    const [label = "", folio = ""] = [isLabelled ? usable[at] : "", printed[at]];
    const isInMargin = label !== "" && pages[at]?.margins.some((text) => text.split(" ").includes(label));
    return isInMargin || !label.match(/^\d*$/) ? label : folio || label;
  });
}

function foliosOf(pages: Page[]): string[] {
  const found = pages.map(({ margins }, at) => margins.flatMap((text) => candidatesIn(text, at)));
  const votes = new Map<string, number>();
  for (const series of found.flatMap((folios) => [...new Set(folios.map((folio) => folio.series))]))
    votes.set(series, (votes.get(series) ?? 0) + 1);
  const votesFor = ({ series }: Folio): number => votes.get(series) ?? 0;
  const near = (at: number): Folio[][] => found.slice(Math.max(0, at - NEAR_PAGES), at + NEAR_PAGES + 1);
  const sure = found.map((folios, at) =>
    folios
      .filter((folio) => {
        const isBare = pages[at]?.margins.includes(folio.text) && !/^(?:19|20)\d\d$/.test(folio.text);
        const agreeing = near(at).filter((others) => others.some(({ series }) => series === folio.series));
        return agreeing.length >= (pages.length > 4 && !isBare ? 3 : 2) || (isBare && pages.length <= 2);
      })
      .sort((a, b) => votesFor(b) - votesFor(a))
      .at(0),
  );
  return sure.map((folio, at) => {
    if (folio) return folio.text.replace(/^0+/, "");
    const before = sure.slice(Math.max(0, at - NEAR_PAGES), at).findLast(Boolean);
    const after = sure.slice(at + 1, at + 1 + NEAR_PAGES).find(Boolean);
    // The opening page of an article or a chapter often bears no number.
    const opens = !isCover(textOf(pages[at]?.lines ?? [])) && sure[at + 1];
    const counted = before && before.series === after?.series ? before : opens;
    return counted && counted.prefix !== null && counted.offset + at > 0
      ? counted.prefix + (counted.offset + at)
      : "";
  });
}

function candidatesIn(margin: string, at: number): Folio[] {
  return [...margin.replace(/^[-–] ?| ?[-–]$/g, "").matchAll(FOLIO)].flatMap(
    ([text, prefix = null, digits]) => {
      const offset = (digits ? Number(digits) : romanValue(text)) - at;
      return text === "" ? [] : { text, prefix, offset, series: `${prefix} ${offset}` };
    },
  );
}

function romanValue(numeral: string): number {
  const values = [...numeral].map((letter) => ROMAN[letter] ?? 0);
  return values.reduce((sum, value, at) => sum + (value < (values[at + 1] ?? 0) ? -value : value), 0);
}

import { doisIn } from "./doi.ts";
import type { Extracted } from "./extraction.ts";
import { doiSpelledBy, isNamedAfter, stemOf } from "./file-names.ts";
import { fieldOf } from "./front-matter.ts";
import { type FrontPages, frontPagesOf, isBookLike } from "./front-pages.ts";
import { ownDoi } from "./own-doi.ts";

export interface Identifiers {
  doi: string | null;
  /** Without its version. */
  arxiv: string | null;
  /** Thirteen digits, without hyphens. */
  isbn: string | null;
  ssrn: string | null;
}

const MONTH = "(?:0[1-9]|1[0-2])";
const OLD_ARCHIVE =
  "(?:astro-ph|cond-mat|gr-qc|hep-(?:ex|lat|ph|th)|math-ph|nucl-(?:ex|th)|quant-ph|q-bio|q-alg|alg-geom|chao-dyn|physics|math|nlin|cs)";
const ARXIV = `((?:0[7-9]|1[0-4])${MONTH}\\.\\d{4}|(?:1[5-9]|[23]\\d)${MONTH}\\.\\d{5}|${OLD_ARCHIVE}(?:\\.[A-Z]{2})?[/_-]?\\d\\d${MONTH}\\d{3})(?:v\\d+)?`;
const ARXIV_ALONE = new RegExp(
  `^(?:(?:https?://)?arxiv\\.org/(?:abs|pdf)/|(?:10\\.48550/)?arxiv[:._ -]*)?${ARXIV}$`,
  "i",
);
const ARXIV_STAMP = new RegExp(`^arXiv: ?${ARXIV}\\s+(?:\\[[\\w.-]+\\]\\s+)?\\d{1,2} \\w{3} \\d{4}`);
/** As in `[2101.00010] A title`, which is how a browser saves it. */
const ARXIV_THEN_TITLE = new RegExp(`^\\[?(?:arxiv[:._ -]*)?${ARXIV}[\\] _-]+\\p{L}`, "iu");
const SSRN_NAME = /^ssrn[-_ ]?(?:id)?(\d{4,8})$/i;
const ISBN = /(?<![\d-])(?:97[89][- ]?)?(?:\d[- ]?){9}[\dX](?![\dX])/gi;

export const NO_IDENTIFIERS: Identifiers = { doi: null, arxiv: null, isbn: null, ssrn: null };

/** The identifiers of the work itself. One that may be of something it cites, or is part of, is left out. */
export function identifiersOf(name: string, extracted: Extracted): Identifiers {
  const stem = stemOf(name);
  const front = frontPagesOf(extracted);
  const stated = identifiersInFields(extracted.fields);
  const doi = stated.doi ?? ownDoi(stem, extracted, front);
  const stamps = [...front.margins, ...front.paragraphs].flatMap((text) => ARXIV_STAMP.exec(text)?.[1] ?? []);
  return {
    doi,
    arxiv:
      stated.arxiv ??
      [stamps[0], stem, leadingArxiv(stem, extracted), doi].map(arxivIn).find(Boolean) ??
      null,
    isbn: stated.isbn ?? ownIsbn(stem, extracted, front, doi),
    ssrn: stated.ssrn ?? ownSsrn(stem, front, doi),
  };
}

/** The identifiers that front matter or metadata states outright. */
export function identifiersInFields(fields: Extracted["fields"]): Identifiers {
  const field = (...names: string[]): string => {
    const value = fieldOf(fields, ...names);
    return typeof value === "string" || typeof value === "number" ? String(value).trim() : "";
  };
  return {
    doi: doisIn(field("doi"))[0]?.doi ?? null,
    arxiv: arxivIn(field("arxiv", "eprint")) ?? null,
    isbn: isbnsIn(field("isbn"))[0] ?? null,
    ssrn: /^\d{4,8}$/.exec(field("ssrn"))?.[0] ?? null,
  };
}

/** Whether the name gives an identifier that is not the one in the file. */
export function isMisnamedAs(found: Identifiers, name: string, extracted: Extracted): boolean {
  const named = identifiersOf(name, { ...extracted, markdown: "", fields: {}, imprint: undefined });
  return (["doi", "arxiv"] as const).some(
    (kind) => named[kind] && found[kind] && named[kind].toLowerCase() !== found[kind].toLowerCase(),
  );
}

/** The first place that gives any of a file's identifiers, or null when it has none. */
export function placeOf(
  found: Identifiers,
  name: string,
  extracted: Extracted,
): "name" | "text" | "metadata" | null {
  const { doi, arxiv, isbn, ssrn } = found;
  if (!doi && !arxiv && !isbn && !ssrn) return null;
  const stem = stemOf(name);
  const isNamed =
    (doi && (isNamedAfter(stem, doi) || doiSpelledBy(stem, false) === doi)) ||
    arxiv === arxivIn(leadingArxiv(stem, extracted) ?? stem) ||
    isbn === namedIsbn(stem, isBookLike(extracted)) ||
    ssrn === SSRN_NAME.exec(stem)?.[1];
  if (isNamed) return "name";
  const margins = extracted.imprint?.margins ?? [];
  const printed = Object.values(identifiersOf("", { ...extracted, imprint: { margins, metadata: [] } }));
  return Object.values(found).some((id) => id && printed.includes(id)) ? "text" : "metadata";
}

/** A note that is named so is more likely about the paper than the paper itself. */
function leadingArxiv(stem: string, { pages }: Extracted): string | undefined {
  return pages === null ? undefined : ARXIV_THEN_TITLE.exec(stem)?.[1];
}

function arxivIn(text: string | null | undefined): string | undefined {
  return ARXIV_ALONE.exec(text ?? "")?.[1]?.replace(/(?<=[a-z])(?:\.[A-Z]{2})?[/_-]?(?=\d{7}$)/, "/");
}

/** An ISBN on a paper or a chapter is that of the volume around it. */
function ownIsbn(
  stem: string,
  { imprint }: Extracted,
  { paragraphs, isBook }: FrontPages,
  doi: string | null,
): string | null {
  if (doi && /97[89][\d-]{10,14}[_.-]\w+$/.test(doi) && !/97[89](?:-?\d){10}$/.test(doi)) return null;
  const named = namedIsbn(stem, isBook);
  if (named || !isBook) return named ?? null;
  const printed = paragraphs
    .filter(
      (text) =>
        /ISBN/.test(text) &&
        !/originally|previous|first published as|translat|\bsee\b|^(?:\[?\d+[.\]]|- )/i.test(text),
    )
    .flatMap((text) => text.split(/(?=\be?-?ISBN)/).filter((part) => /ISBN/.test(part)));
  const digital = printed.filter((text) => /^e|e-?book|digital|pdf|online|electronic/i.test(text));
  // A list of other titles in the series has an ISBN for each.
  const own = printed.length > 6 ? [] : [...digital, ...printed];
  const claimed = (imprint?.metadata ?? []).filter((text) => /isbn|^97[89][\d-]+$/i.test(text));
  return [...own, ...claimed].flatMap((text) => isbnsIn(text.replace(/ISBN-1[03]/, "")))[0] ?? null;
}

/** One number in ten passes the check by chance, so an ISBN among other words counts only on a book. */
function namedIsbn(stem: string, isBook: boolean): string | undefined {
  if (/^(?:isbn[ _-]*[\dX-]{10,17}|97[89][\d-]{10,14})$/i.test(stem))
    return isbnsIn(stem.replace(/^\D+/, ""))[0];
  const among = /(?<![\da-z])97[89](?:-?\d){10}(?![\da-z])|(?<=isbn[ _-]?)\d[\dX-]{9,16}|^0\d{8}[\dX]$/i.exec(
    stem,
  );
  return isBook && among ? isbnsIn(among[0])[0] : undefined;
}

function isbnsIn(text: string): string[] {
  return (text.match(ISBN) ?? []).flatMap((printed) => {
    const digits = printed.replace(/[- ]/g, "").toUpperCase();
    if (digits.length === 13) return withCheckDigit(digits.slice(0, 12)) === digits ? [digits] : [];
    const sum = [...digits].reduce(
      (total, digit, at) => total + (10 - at) * (digit === "X" ? 10 : Number(digit)),
      0,
    );
    return sum % 11 === 0 ? [withCheckDigit(`978${digits.slice(0, 9)}`)] : [];
  });
}

function withCheckDigit(twelve: string): string {
  const sum = [...twelve].reduce((total, digit, at) => total + Number(digit) * (at % 2 === 0 ? 1 : 3), 0);
  return twelve + ((10 - (sum % 10)) % 10);
}

function ownSsrn(stem: string, { margins, paragraphs }: FrontPages, doi: string | null): string | null {
  const stamp =
    /^(?:Electronic copy available at|This (?:preprint|paper can be downloaded)).{0,160}ssrn\.com\/abstract(?:_id)?=(\d{4,8})\b/i;
  const found = [
    SSRN_NAME.exec(stem),
    ...[...margins, ...paragraphs].map((text) => stamp.exec(text)),
    /^10\.2139\/ssrn\.(\d+)$/i.exec(doi ?? ""),
  ];
  return found.find(Boolean)?.[1] ?? null;
}

import type { Root } from "mdast";
import { toString as textOf } from "mdast-util-to-string";
import { visit } from "unist-util-visit";
import { parseDialect } from "../../../../base/core/dialect/parse.ts";
import { code, plain } from "../../../../base/core/markdown-text.ts";
import { type Edit, edited, type Range, rangeOf, rangeOfNode } from "../../../../base/core/ranges.ts";
import { flattened } from "../../../../base/core/words.ts";
import type { Cited } from "../../../../kernel/library/catalogue.ts";
import { isBibliographyTitle, readsAsReferences } from "../../../../kernel/search/bibliography.ts";
import type { Citations } from "./citations.ts";
import { namesOf, namesPattern } from "./mentions.ts";
import type { CiteItem } from "./paper.ts";
import { withoutSlots } from "./slots.ts";

/** The citations that she writes in a draft: pandoc's `[@key, p. 4]` and `@key`, or author and year. */

const KEY = String.raw`@(?:\{(?<braced>[^{}\s]+)\}|(?<key>[\p{L}\p{N}_]+(?:[:.#$%&+?~/-][\p{L}\p{N}_]+)*))`;
const KEYED = new RegExp(String.raw`^(?<prefix>(?:[^@]*\s)?)(?<named>-?)${KEY}(?<rest>[^@]*)$`, "u");
const CANDIDATE = new RegExp(
  [
    String.raw`(?<!\\)\[(?<group>(?:[^[\]@]{0,200}[\s;])?-?@[^[\]]{1,1000})\]`,
    String.raw`(?<![\p{L}\p{N}\\/])${KEY}(?: \[(?<at>[^[\]@^]{1,80})\])?`,
    String.raw`\((?<prose>[^()@]{0,300}\b(?:1[5-9]|20)\d\d[a-z]?\b[^()@]{0,300})\)`,
    String.raw`\\(?:auto|paren|text|foot)?cite[a-z]*(?:\[[^\]]*\])*\{[^}]+\}`,
  ].join("|"),
  "gu",
);
const PAGE = String.raw`(?:[A-Za-z]?\d+|[ivxlc]+)`;
const PAGES = new RegExp(
  String.raw`^(?:pp?\.\s*|(?=\d))(${PAGE}(?:\s*(?:--?|–|,(?:\s*pp?\.)?)\s*${PAGE})*)(?![\p{L}\d]|[.:]\d)`,
  "u",
);
const DATED = /^(?<names>.*?),? ?(?<year>\d{4})(?<rest>(?:[,:] ?(?:pp?\.|\d{1,3}\b).*)?)$/;
const NAMES_CHARACTERS = 120;

type Found = { work: Cited; details: Omit<CiteItem, "key"> };

/** A draft, with a slot in place of each citation of a held work. Any other stays as it was written, and she is told. */
export function withWrittenCitations(draft: string, citations: Citations): string {
  const { source, tree, literals } = parseDialect(withoutSlots(draft), { html: false });
  const closed: Range[] = literals.filter(({ kind }) => kind === "formula");
  visit(tree, (node) => {
    if (["code", "inlineCode", "link", "image"].includes(node.type)) closed.push(rangeOfNode(node));
  });
  const entries = ownEntries(tree);
  if (entries.length > 0)
    citations.warn(
      "The draft has its own list of references, which stays as written. Carrel's list follows it, so keep one of the two.",
    );
  for (const entry of entries) closed.push(entry);
  const edits = [...source.matchAll(CANDIDATE)].flatMap((match): Edit[] => {
    if (closed.some(({ from, to }) => from <= match.index && match.index < to)) return [];
    const before = flattened(source.slice(Math.max(0, match.index - NAMES_CHARACTERS), match.index));
    const slot = slotFor(match, before.trimEnd(), citations);
    return slot ? [{ ...rangeOf(match), text: slot }] : [];
  });
  return edited(source, edits);
}

/** The entries of her own list of references, whose years are no citations. A section called "Sources" may be prose. */
function ownEntries({ children }: Root): Range[] {
  let isInList = false;
  return children.flatMap((block) => {
    const words = textOf(block);
    if (block.type === "heading" || isBibliographyTitle(words)) isInList = isBibliographyTitle(words);
    const isEntry =
      isInList &&
      block.type !== "footnoteDefinition" &&
      (/^\S+, \p{Lu}\./u.test(words) || readsAsReferences(words));
    return isEntry ? rangeOfNode(block) : [];
  });
}

function slotFor(match: RegExpExecArray, before: string, citations: Citations): string | null {
  const { group, prose, key, braced, at = "" } = match.groups ?? {};
  const itemOf = ({ work, details }: Found): CiteItem => citations.item(work, details);
  const unresolved = (written: string): null => {
    citations.warn(
      `${code(flattened(written))} matches no single work that you hold, so it stays as written and is not in the reference list. Cite a held work as \`[@key]\`.`,
    );
    return null;
  };
  if (key ?? braced) {
    const work = citations.held.find((one) => one.key === (key ?? braced));
    if (!work && /\d{4}/.test(key ?? braced ?? "")) return unresolved(match[0]);
    if (!work) return null;
    return `${plain(namesOf(work))} ${citations.place([itemOf({ work, details: { ...locatorIn(at), named: true } })])}`;
  }
  if (group === undefined && prose === undefined) return unresolved(match[0]);
  const parts = (group ?? prose ?? "").split(";").map((part) => flattened(part).trim());
  const found = parts.map((part) =>
    group ? byKey(part, citations.held) : byName(part, before, citations.held),
  );
  const missing = parts.filter((_, place) => !found[place]);
  for (const part of missing) {
    const named = /^\d{4}/.test(part)
      ? `${/\p{Lu}\S+(?: et al\.)?$/u.exec(before)?.[0] ?? ""} ${part}`
      : part;
    if (group || /\p{Lu}.*\d{4}/u.test(named)) unresolved(named);
  }
  if (
    missing.length === parts.length ||
    (prose && missing.length > 0 && found.some((one) => one?.details.named))
  )
    return null;
  if (prose)
    citations.warn(
      "Citations written as author and year were matched to held works. Check the reference list.",
    );
  return citations.place(
    found.flatMap((one) => (one ? itemOf(one) : [])),
    missing,
  );
}

function byKey(part: string, held: Cited[]): Found | null {
  const { prefix = "", named, key, braced, rest = "" } = KEYED.exec(part)?.groups ?? {};
  const work = held.find((one) => one.key === (key ?? braced));
  return work ? { work, details: { ...locatorIn(rest), prefix: prefix.trim(), named: named === "-" } } : null;
}

function byName(part: string, before: string, held: Cited[]): Found | null {
  const { names = "", year, rest = "" } = DATED.exec(part)?.groups ?? {};
  const [prefix = ""] = /^(?:see also|see|cf\.|e\.g\.,?) /i.exec(names) ?? [];
  const isNamed = (work: Cited): boolean =>
    names
      ? new RegExp(`^${namesPattern(work)}$`, "u").test(names.slice(prefix.length))
      : new RegExp(`${namesPattern(work)}(?:['’]s?)?$`, "u").test(before);
  const [work, rival] = held.filter((one) => String(one.year) === year && isNamed(one));
  return work && !rival
    ? { work, details: { ...locatorIn(rest), prefix: prefix.trim(), named: !names } }
    : null;
}

function locatorIn(written: string): Pick<CiteItem, "pages" | "suffix"> {
  const rest = written.replace(/^[,:\s]+/, "");
  const [whole = "", pages] = PAGES.exec(rest) ?? [];
  return {
    pages: pages?.replace(/\s*(?:--?|–)\s*/g, "–").replace(/\s*,\s*(?:pp?\.\s*)?/g, ", "),
    suffix: rest.slice(whole.length).replace(/^[,\s]+/, ""),
  };
}

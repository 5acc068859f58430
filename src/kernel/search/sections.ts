import type { Passage } from "./passages.ts";
import { fold } from "./terms.ts";

/**
 * Where a passage lies in its work. `body` is any part that no known heading names. `apparatus` is all that is about
 * the paper and not its subject. A `table` is one among the results, and a `heading` has nothing under it.
 */
export type Section =
  | "abstract"
  | `abstract-${"aims" | "methods" | "results" | "conclusion"}`
  | "introduction"
  | "methods"
  | "results"
  | "table"
  | "discussion"
  | "limitations"
  | "conclusion"
  | "body"
  | "heading"
  | "apparatus"
  | "references";

const ABSTRACT_PASSAGES = 3;
const FRONT_PAGES = 3;
const TITLE_WORDS = 4;
const NUMBER = /^(?:\d+(?:\.\d+)*\.?|[ivx]+\.) /;
const ABSTRACT = /^\W*(?:abstract|resumo|resumen|resume|zusammenfassung|kurzfassung|摘 ?要|要旨)(?![a-z])/m;
const HEADINGS: [Section, RegExp][] = [
  ["abstract", ABSTRACT],
  [
    "apparatus",
    /^(?:acknowledge?ments?|agradec\w+|danksagung\w*|remerciements|funding|grant disclosures?|competing interests?|conflicts? of interests?|conflitos? de interesses?|authors?['’]? (?:contributions?|details|information|biograph\w+)|contribuic\w+ dos autores|about the authors?|ccs concepts|key ?words|abbreviations|(?:\w+ )?supp(?:lementary|orting) (?:materials?|information)|(?:\w+ ){0,2}registration|data availability\b.*|(?:table of )?contents|inhaltsverzeichnis|致谢)$/,
  ],
  ["limitations", /\blimitations?\b|\blimitac|threats to validity|局限/],
  [
    "conclusion",
    /\bconclu[sd]|^(?:summary|interpretation$|fazit|consideracoes finais|main takeaways|key (?:findings|messages))|结论/,
  ],
  ["results", /\b(?:results?|resultados|resultats|ergebnisse|findings)\b|结果/],
  ["discussion", /\b(?:discus[si]\w+|diskussion)\b|讨论/],
  ["methods", /\b(?:method\w*|metodo\w*|(?:research|study|experiment\w*) (?:design|approach|setup))\b|方法/],
  [
    "introduction",
    /^(?:introdu|einleitung|background|related work|引言)|^(?:aims?|objectives?|objetivos?|purpose|context|rationale)(?: of .*)?$/,
  ],
];
/** What the subheadings of a structured abstract stand for. The others, such as "Setting", tell of its methods. */
const IN_ABSTRACT: Partial<Record<Section, Section>> = {
  abstract: "abstract",
  introduction: "abstract-aims",
  results: "abstract-results",
  discussion: "abstract-conclusion",
  conclusion: "abstract-conclusion",
  limitations: "limitations",
  apparatus: "apparatus",
};
/** Sections that keep their subheadings, whatever those say: "Interpretation of the scans" is a method. */
const KEEPING: Section[] = ["methods", "results"];
/** Sections that end at the next heading, even in a PDF, whose headings have no levels. */
const SHORT: Section[] = ["abstract", "introduction", "apparatus", "limitations", "conclusion"];
const IN_ANY_WORK: Section[] = ["heading", "apparatus", "references"];

/** The section of each passage of one work, in order. */
export function sectionsOf(passages: Passage[]): Section[] {
  const sections = byHeadings(passages).map((section, i): Section => {
    const { text = "", page = null, heading, references, form } = passages[i] ?? {};
    if (references) return "references";
    if (form === "heading") return "heading";
    if (form === "table" && section === "results") return "table";
    if (section.startsWith("abstract")) return section;
    if ((page ?? 1) <= FRONT_PAGES && ABSTRACT.test(fold(text))) return "abstract";
    if (/^In (?:summary|conclusion),/m.test(text)) return "conclusion";
    const admits = section === "discussion" && heading && /\blimitations?\b/i.test(text);
    return admits ? "limitations" : section;
  });
  // An abstract with no heading of its own stands just before the introduction.
  const introduction = sections.indexOf("introduction");
  const front = (passages[introduction]?.page ?? 1) <= FRONT_PAGES ? introduction : 0;
  const first = sections.findIndex((section) => section.startsWith("abstract"));
  const from = first < 0 ? front - ABSTRACT_PASSAGES : first;
  return sections.map((one, i) => (one === "body" && i >= from && i < front ? "abstract" : one));
}

function byHeadings(passages: Passage[]): Section[] {
  /** The headings that are open, the outermost first. */
  let open: { depth: number; section: Section }[] = [];
  let section: Section = "body";
  let opened = 0;
  return passages.map(({ heading, level, page }, i) => {
    const before = passages[i - 1];
    if (heading && (heading !== before?.heading || level !== before.level)) {
      const folded = fold(heading);
      const number = NUMBER.exec(folded)?.[0] ?? "";
      const words = folded.slice(number.length).replace(/[:.]$/, "");
      // A PDF's headings are all of one level, but their numbers tell.
      const depth = level + (number.match(/\.\d/g)?.length ?? 0);
      const isTitle = !before?.heading && words.split(" ").length >= (level === 1 ? 2 : TITLE_WORDS);
      const named = isTitle ? undefined : HEADINGS.find(([, form]) => form.test(words))?.[0];
      const goesOn = page !== null && !number && !named && !SHORT.includes(section);
      if (!goesOn) {
        open = open.filter((outer) => outer.depth < depth);
        section = under(open.at(-1)?.section ?? "body", named);
        // "Abstract algebra" or "Field methods" may be a title, under which all else stands.
        if (before?.heading || level > 1) open.push({ depth, section });
      }
      opened = i;
    }
    // A letter has no heading after its abstract.
    if (section === "abstract" && (i - opened >= ABSTRACT_PASSAGES || page !== passages[opened]?.page))
      section = "body";
    return section;
  });
}

function under(outer: Section, named: Section | undefined): Section {
  if (outer === "abstract") return IN_ABSTRACT[named ?? "methods"] ?? "abstract-methods";
  if (!named || (KEEPING.includes(outer) && named !== "limitations" && named !== "apparatus")) return outer;
  return outer === "discussion" && named !== "limitations" && named !== "conclusion" ? outer : named;
}

/** The sections by which search weighs. An essay has an introduction and a conclusion too, but its matter may lie anywhere. */
export function searchedSections(passages: Passage[]): Section[] {
  const sections = sectionsOf(passages);
  if (sections.some((section) => /(?:methods|results|table)$/.test(section))) return sections;
  return sections.map((section) => (IN_ANY_WORK.includes(section) ? section : "body"));
}

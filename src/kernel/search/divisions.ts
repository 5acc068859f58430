import type { Passage } from "./passages.ts";
import { fold } from "./terms.ts";

/** The part of a work in which a passage lies. `apparatus` is all that is about the paper and not its subject. */
export type Division = "abstract" | "conclusion" | "results" | "methods" | "body" | "apparatus";

const ABSTRACT_PASSAGES = 3;
const FRONT_PAGES = 3;
const NUMBER = /^(?:\d+(?:\.\d+)*\.?|[ivx]+\.) /;
const ABSTRACT = /^\W*(?:abstract|resumo|resumen|resume|zusammenfassung|kurzfassung|摘 ?要|要旨)(?![a-z])/m;
const INTRODUCTION = /^(?:introdu|einleitung|background|引言)/;
const HEADINGS: [Division, RegExp][] = [
  ["abstract", ABSTRACT],
  [
    "apparatus",
    /^(?:acknowledge?ments?|agradec\w+|danksagung\w*|remerciements|funding|grant disclosures?|competing interests?|conflicts? of interests?|conflitos? de interesses?|authors?['’]? (?:contributions?|details|information|biograph\w+)|contribuic\w+ dos autores|about the authors?|ccs concepts|key ?words|data availability\b.*|(?:table of )?contents|inhaltsverzeichnis|致谢)$/,
  ],
  ["conclusion", /\bconclu[sd]|^(?:summary|fazit|consideracoes finais|main takeaways|key findings)|结论/],
  ["results", /\b(?:results?|resultados|resultats|ergebnisse|findings|discuss\w+|diskussion)\b|结果|讨论/],
  [
    "methods",
    /\b(?:method\w*|metodo\w*|(?:research|study|experiment\w*) (?:design|approach|setup)|related work|threats to validity)\b|方法/,
  ],
  ["body", INTRODUCTION],
];

/** The division of each passage of one work, in order. A subheading stays in the division of the heading above it. */
export function divisionsOf(passages: Passage[]): Division[] {
  let division: Division = "body";
  let opened = 0;
  const divisions = passages.map(({ heading, text, page, references }, i): Division => {
    if (heading !== passages[i - 1]?.heading) {
      // A work's title may hold any of these words.
      division = divisionUnder(fold(heading ?? ""), division, i === 0 || !passages[i - 1]?.heading);
      opened = i;
    }
    // A letter has no heading after its abstract.
    if (division === "abstract" && (i - opened >= ABSTRACT_PASSAGES || page !== passages[opened]?.page))
      division = "body";
    if (references) return "apparatus";
    if ((page ?? 1) <= FRONT_PAGES && ABSTRACT.test(fold(text))) return "abstract";
    return /^In (?:summary|conclusion),/m.test(text) ? "conclusion" : division;
  });
  const introduction = passages.findIndex(({ heading }) =>
    INTRODUCTION.test(fold(heading ?? "").replace(NUMBER, "")),
  );
  // An abstract with no heading of its own stands just before the introduction.
  const front = introduction > 0 && (passages[introduction]?.page ?? 1) <= FRONT_PAGES ? introduction : 0;
  const first = divisions.indexOf("abstract");
  const from = first < 0 ? front - ABSTRACT_PASSAGES : first;
  return divisions.map((one, i) => (one === "body" && i >= from && i < front ? "abstract" : one));
}

function divisionUnder(heading: string, above: Division, mayBeTitle: boolean): Division {
  const words = heading.replace(NUMBER, "");
  if (mayBeTitle && words.split(" ").length > 3) return "body";
  const named = HEADINGS.find(([, form]) => form.test(words))?.[0];
  const subsection = /^\d+\.\d/.test(heading);
  if (named && !(subsection && above === "methods")) return named;
  const closes = above === "abstract" || above === "apparatus" || above === "conclusion";
  return closes || (NUMBER.test(heading) && !subsection) ? "body" : above;
}

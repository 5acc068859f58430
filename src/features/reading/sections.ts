import type { Span } from "../../base/core/span.ts";
import { hyphenated } from "../../base/core/words.ts";
import { termsOf } from "../../kernel/search/terms.ts";
import type { Line } from "./exhibits.ts";

/** A heading, with all that lies under it. */
export interface Section extends Span {
  title: string;
  /** 1 for the outermost. */
  depth: number;
}

const NUMBERED = /^(?<number>\d{1,2}(?:\.\d{1,2})*|[IVX]{1,5}(?=\.))\.?\s+(?:\|\s*)?/;
const USUAL_PART =
  /^(?:abstract|introduction|background|(?:(?:materials?|patients|subjects)-and-)?method(?:s|ology)?|results(?:-and-discussions?)?|discussion|conclusions?|references|bibliography|acknowledge?ments?|appendix.*|resumo|introducao|(?:material-e-)?metodos?|resultados(?:-e-discussao)?|discussao|conclusao|referencias)$/;

export function sectionsOf(lines: Line[], body: Span): Section[] {
  const headings = lines.filter(({ kind }) => kind === "heading");
  const depths = depthsOf(headings);
  const sections = headings.map(({ words, start }, at) => ({
    title: words,
    depth: depths[at] ?? 1,
    start,
    end: body.end,
  }));
  const open: Section[] = [];
  for (const section of sections) {
    for (let last = open.at(-1); last && last.depth >= section.depth; last = open.at(-1)) {
      last.end = section.start;
      open.pop();
    }
    open.push(section);
  }
  return sections;
}

/** A PDF's headings are all of one level, so their numbers, or else the usual parts of a paper, say which lie under which. */
function depthsOf(headings: Line[]): number[] {
  if (headings.some(({ level }) => level > 2)) return headings.map(({ level }) => level);
  const numbers = headings.map(({ words }) => NUMBERED.exec(words)?.groups?.number);
  const lastNumbered = numbers.findLastIndex(Boolean);
  let above: { depth: number; isOpen: boolean } = { depth: 0, isOpen: false };
  return headings.map(({ level, words }, at) => {
    const name = hyphenated(words);
    const number = numbers[at];
    if (level === 1) return 1;
    if (number) above = { depth: 1 + number.split(".").length, isOpen: at < lastNumbered };
    else if (USUAL_PART.test(name) && (at > lastNumbered || !above.isOpen))
      above = { depth: 2, isOpen: /method|metodo|result|discuss/.test(name) };
    else return above.isOpen ? above.depth + 1 : 2;
    return above.depth;
  });
}

/** By its title, its number, or words of its title. "Results" is the paper's own, and not its abstract's. */
export function sectionNamed(sections: Section[], written: string): Section | undefined {
  const wanted = written.trim().replace(/^(?:section|§)\s*/i, "");
  const terms = termsOf(wanted);
  const bare = ({ title }: Section): string => title.replace(NUMBERED, "");
  const tests: ((section: Section) => boolean)[] = [
    ({ title }) => NUMBERED.exec(title)?.groups?.number === wanted.replace(/\.$/, ""),
    (section) => [section.title, bare(section)].some((title) => hyphenated(title) === hyphenated(wanted)),
    (section) => terms.length > 0 && terms.every((term) => termsOf(section.title).includes(term)),
  ];
  const abstract = sections.find((section) => hyphenated(section.title) === "abstract");
  const isAside = (section: Section): boolean =>
    (section === sections[0] && section.depth === 1) ||
    (abstract !== undefined && abstract.start < section.start && section.start < abstract.end);
  const outermostFirst = sections.toSorted(
    (a, b) => a.depth - b.depth || b.end - b.start - (a.end - a.start),
  );
  return [false, true]
    .flatMap((aside) =>
      tests.map((fits) => outermostFirst.find((one) => isAside(one) === aside && fits(one))),
    )
    .find(Boolean);
}

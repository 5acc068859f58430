import { pointerTo } from "../../base/core/pointer.ts";
import { sentencesOf } from "../../base/core/sentences.ts";
import { textFor } from "../../kernel/disclosure/withdrawn.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import { textOfWork } from "../../kernel/library/work-names.ts";
import { type Division, divisionsOf } from "../../kernel/search/divisions.ts";
import { passagesOf } from "../../kernel/search/passages.ts";
import type { Hit, Search } from "../../kernel/search/search.ts";
import { type Section, searchedSections } from "../../kernel/search/sections.ts";
import { indexForm } from "../../kernel/search/terms.ts";
import { defines } from "./definitions.ts";
import { mentionIn } from "./named-work.ts";
import { readQuestion } from "./question.ts";

const BEST_HITS = 10;
const MOST_HITS = 60;
const WORKS_OUTLINED = 4;
const PER_DIVISION = 3;
const DEFINITIONS = 2;
const DEFINING_WORDS = "definition called heißt";

export interface Listed {
  pointer: string;
  division: Division;
  section: Section;
}

export interface ReadingList {
  passages: Listed[];
  /** When the question names a work, all the passages are from it, and this is the question without the name. */
  ofNamedWork: string | null;
}

/** The copy that a question is about, the words that named it, and the question without them. */
interface NamedWork {
  id: string;
  words: string;
  rest: string;
}

/** The best hits, and the passages in which their works sum themselves up, often in other words than the question's. */
export async function readingList(view: LibraryView, search: Search, question: string): Promise<ReadingList> {
  const named = namedWork(view, search, question);
  return listOf(
    view,
    search,
    question,
    named,
    await search.seek(queryOf(question, named), "store", MOST_HITS),
  );
}

/** The same, for where no model can be waited for. */
export function readingListByWords(
  view: LibraryView,
  search: Search,
  question: string,
  named = namedWork(view, search, question),
): ReadingList {
  return listOf(view, search, question, named, search.find(queryOf(question, named), "store", MOST_HITS));
}

function queryOf(question: string, named: NamedWork | null): string {
  return named ? `${named.rest} ${named.words}` : question;
}

function listOf(
  view: LibraryView,
  search: Search,
  question: string,
  named: NamedWork | null,
  all: Hit[],
): ReadingList {
  const asked = named?.rest ?? question;
  const hits = all.filter((hit) => !hit.bibliography && (!named || hit.id === named.id));
  const best = hits.slice(0, BEST_HITS);
  const works = named ? [named.id] : [...new Set(best.map((hit) => hit.id))].slice(0, WORKS_OUTLINED);
  const outlines = works.map((id) => outlineOf(view, id));
  const divisions = new Map(outlines.flat().map(({ pointer, division }) => [pointer, division]));
  const found = [...best, ...defining(search, asked, named?.id)].map(
    ({ pointer, section }): Listed => ({ pointer, section, division: divisions.get(pointer) ?? "body" }),
  );
  const [first = [], second = []] = outlines;
  const abstract = within(first, "abstract");
  const listed = [
    ...found,
    ...(abstract.length > 0 ? abstract : first.slice(0, PER_DIVISION)),
    ...within(first, "conclusion"),
    ...(named && readQuestion(asked).wanted.has("method") ? within(first, "methods") : []),
    ...within(second, "abstract"),
  ];
  return {
    passages: [...new Map(listed.map((one) => [one.pointer, one])).values()],
    ofNamedWork: named?.rest ?? null,
  };
}

function namedWork(view: LibraryView, search: Search, question: string): NamedWork | null {
  const mention = mentionIn(view, question);
  if (!mention) return null;
  // Of two works by one author, the one nearer to the rest of the question comes first.
  const [hit] = search.among(mention.works.map(({ id }) => id)).find(question, "store", 1);
  const [text] = mention.works.flatMap((work) => textOfWork(view, work) ?? []);
  const id = hit?.id ?? text?.copy.id;
  return id && view.main.source(id) ? { id, ...mention } : null;
}

export function outlineOf(view: LibraryView, id: string): Listed[] {
  const passages = passagesOf(textFor("agent", view, pointerTo("doc", id)));
  const divisions = divisionsOf(passages);
  const sections = searchedSections(passages);
  return passages.map((span, i) => ({
    section: sections[i] ?? "body",
    pointer: pointerTo("doc", id, span),
    division: divisions[i] ?? "body",
  }));
}

function within(outline: Listed[], division: Division): Listed[] {
  // A structured abstract is short, and ends with what matters most.
  const all = outline.filter((listed) => listed.division === division);
  return all
    .filter(({ section }, i) => i < PER_DIVISION || /^abstract-(?:results|conclusion)/.test(section))
    .slice(0, 2 * PER_DIVISION);
}

/** A term is defined once and used often, so its definition is seldom among the best hits. */
function defining(search: Search, question: string, work: string | undefined): Hit[] {
  const asked = readQuestion(question);
  if (!asked.wanted.has("definition")) return [];
  const hits = [question, `${question} ${DEFINING_WORDS}`]
    .flatMap((query) => search.find(query, "store", MOST_HITS))
    .filter((hit) => !hit.bibliography && (!work || hit.id === work));
  const clarity = ({ text }: Hit): number => {
    const sentences = sentencesOf(text).map((one) => ({ text: one.text, form: ` ${indexForm(one.text)} ` }));
    return Math.max(0, ...sentences.map((sentence) => defines(asked, sentence)));
  };
  return [...new Map(hits.map((hit) => [hit.pointer, hit])).values()]
    .map((hit) => ({ hit, score: clarity(hit) }))
    .filter(({ score }) => score > 0.5)
    .sort((a, b) => b.score - a.score)
    .slice(0, DEFINITIONS)
    .map(({ hit }) => hit);
}

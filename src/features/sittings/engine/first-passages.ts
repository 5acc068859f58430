import type { AgentContext } from "../../../kernel/agents/calling/task.ts";
import { Reading } from "../../../kernel/disclosure/reading.ts";
import type { Division } from "../../../kernel/search/divisions.ts";
import type { Hit } from "../../../kernel/search/search.ts";
import { outlineOf, type ReadingList, readingList, readingListByWords } from "../../offline/reading-list.ts";

const QUERY_CHARACTERS = 2000;
const HITS = 100;
const WORKS = 6;
const LEAST_PASSAGES = 8;
/** A work bears on the question if its best passage scores this share of the best of all. */
const RELEVANT = 0.4;
/** Where a work says what it found. The main result is among the first few such passages, often in other words than hers. */
const FINDINGS: Division[] = ["abstract", "results", "conclusion"];
const FIRST_FINDINGS = 5;
/** An estimate, a share or a test: what tells a result from its background. */
const FIGURE = /\d\s?%|\b(?:CI|[Pp] ?[<=>])/g;

type Searching = Pick<AgentContext, "view" | "search">;

/** The passages that every seat begins with: of each work that bears on the question, its nearest, and its own result. */
export async function passagesOn({ view, search }: Searching, question: string): Promise<string[]> {
  const query = question.slice(0, QUERY_CHARACTERS);
  return spreadOf(view, await search.seek(query, "store", HITS), await readingList(view, search, query));
}

/** The same by words alone, which is near enough for an estimate of their size. */
export function likelyPassagesOn({ view, search }: Searching, question: string): string[] {
  const query = question.slice(0, QUERY_CHARACTERS);
  return spreadOf(view, search.find(query, "store", HITS), readingListByWords(view, search, query));
}

function spreadOf(view: Searching["view"], found: Hit[], list: ReadingList): string[] {
  const hits = found.filter(({ bibliography }) => !bibliography);
  const nearest = hits
    .filter((hit) => hits.find(({ id }) => id === hit.id) === hit)
    .filter(({ score }) => score >= RELEVANT * (hits[0]?.score ?? 0))
    .slice(0, WORKS);
  const figuresIn = (pointer: string): number => Reading.at(view, pointer).text().match(FIGURE)?.length ?? 0;
  const results = nearest.flatMap(({ id }) =>
    outlineOf(view, id)
      .flatMap(({ pointer, division }) => (FINDINGS.includes(division) ? pointer : []))
      .slice(0, FIRST_FINDINGS)
      .sort((a, b) => figuresIn(b) - figuresIn(a))
      .slice(0, 1),
  );
  const spread = [...nearest.map(({ pointer }) => pointer), ...results];
  const more = list.passages.map(({ pointer }) => pointer);
  return [...new Set([...spread, ...more])].slice(0, Math.max(LEAST_PASSAGES, spread.length));
}

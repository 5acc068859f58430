import { parsePointer } from "../../../base/core/pointer.ts";
import type { AgentContext } from "../../../kernel/agents/calling/task.ts";
import type { Division } from "../../../kernel/search/divisions.ts";
import { outlineOf, readingList } from "../../offline/reading-list.ts";

const QUERY_CHARACTERS = 2000;
const HITS = 100;
const WORKS = 6;
const LEAST_PASSAGES = 8;
/** A work bears on the question if its best passage scores this share of the best of all. */
const RELEVANT = 0.4;
/** Where a work says what it found, the most compact first. */
const FINDINGS: Division[] = ["abstract", "results", "conclusion"];
/** An estimate, a share or a test: what tells a result from its background. */
const FIGURE = /\d\s?%|\b(?:CI|[Pp] ?[<=>])/;

/** The passages that every seat begins with: of each work that bears on the question, its nearest, and its own result. */
export function passagesOn(
  { view, search }: Pick<AgentContext, "view" | "search">,
  question: string,
): string[] {
  const query = question.slice(0, QUERY_CHARACTERS);
  const hits = search.find(query, "store", HITS).filter(({ bibliography }) => !bibliography);
  const nearest = hits
    .filter((hit) => hits.find(({ id }) => id === hit.id) === hit)
    .filter(({ score }) => score >= RELEVANT * (hits[0]?.score ?? 0))
    .slice(0, WORKS);
  const results = nearest.flatMap(({ id, pointer: shown }) => {
    const outline = outlineOf(view, id);
    const found = search.among([view.main.source(id)?.work.id ?? ""]).find(query, "store", HITS);
    const candidates = FINDINGS.flatMap((wanted) =>
      found.filter(({ pointer }) =>
        outline.some((one) => one.pointer === pointer && one.division === wanted),
      ),
    ).filter(({ pointer }) => pointer !== shown && parsePointer(pointer).id === id);
    return (candidates.find(({ text }) => FIGURE.test(text)) ?? candidates[0])?.pointer ?? [];
  });
  const spread = [...nearest.map(({ pointer }) => pointer), ...results];
  const more = readingList(view, search, query).passages.map(({ pointer }) => pointer);
  return [...new Set([...spread, ...more])].slice(0, Math.max(LEAST_PASSAGES, spread.length));
}

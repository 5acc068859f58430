import { pointerTo } from "../../../../base/core/pointer.ts";
import type { AgentContext } from "../../../../kernel/agents/calling/task.ts";
import { textFor } from "../../../../kernel/disclosure/withdrawn.ts";
import type { Work } from "../../../../kernel/library/manifest.ts";
import type { Sentence } from "./citing-sentences.ts";
import { spaced } from "./resolver.ts";

const SENTENCES_TRIED = 20;
const LEAST_WORDS = 5;
const LEAST_SHARED = 3;

/**
 * The held works that are the manuscript, or a version of it. A source may have her words, since she quotes it. Only a
 * copy has them with her citations, or has most of her sentences and is never cited.
 */
export function ownCopies({ view, search }: AgentContext, sentences: Sentence[]): Work[] {
  const long = sentences.filter(({ words }) => words.split(" ").length >= LEAST_WORDS);
  const citing = sentences.filter(({ cited }) => cited.length > 0);
  const tried = citing.filter((_, at) => at % Math.ceil(citing.length / SENTENCES_TRIED) === 0);
  const copies = new Set(tried.flatMap(({ words }) => search.find(words, "store", 4).map(({ id }) => id)));
  const [whole, bare] = [citing.map(({ text }) => spaced(text)), long.map(({ words }) => spaced(words))];
  const works = [...copies].flatMap((copy) => {
    const work = view.main.source(copy)?.work;
    const text = spaced(textFor("agent", view, pointerTo("doc", copy)).replace(/<!-- page \d+ -->/g, ""));
    const shared = (some: string[]): number => some.filter((words) => text.includes(words)).length;
    const isCited = citing.some(({ cited }) => cited.some((one) => one.work?.id === work?.id));
    const isCopy = isCited
      ? shared(whole) > whole.length / 2 && shared(whole) >= LEAST_SHARED
      : shared(whole) >= Math.min(LEAST_SHARED, whole.length) ||
        shared(bare) > Math.max(LEAST_SHARED, bare.length / 2);
    return work && isCopy ? work : [];
  });
  return [...new Map(works.map((work) => [work.id, work])).values()];
}

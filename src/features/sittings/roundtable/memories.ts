import { parsePointer } from "../../../base/core/pointer.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { termsOf } from "../../../kernel/search/terms.ts";
import { mayRecall } from "../engine/standing.ts";
import { hundredths } from "./affinity.ts";
import type { MemoryRules } from "./cast.ts";
import { type DistilledMemory, RoundtableTables } from "./record.ts";

/** Oldest first, with those too doubtful to be used, and without those whose words she has withheld. */
export function distilledMemoriesOf(view: LibraryView, id: string): DistilledMemory[] {
  const { memories } = view.state.of(RoundtableTables);
  return memories
    .where("voice", id)
    .filter(({ sitting }) => mayRecall(view, sitting))
    .filter(({ pointer }) => !view.state.turns.get(parsePointer(pointer).id)?.withdrawn);
}

export function isUsed(rules: MemoryRules, { confidence }: DistilledMemory): boolean {
  return confidence >= hundredths(rules["least-confidence"]);
}

/**
 * The most relevant, then the most recent of the rest. Relevance is the number of the topic's terms in a memory's text
 * and tags; ties go to the surer, then to the later. `memories` are oldest first.
 */
export function recall(rules: MemoryRules, memories: DistilledMemory[], topic: string): DistilledMemory[] {
  const wanted = new Set(termsOf(topic));
  const latestFirst = memories.filter((memory) => isUsed(rules, memory)).reverse();
  const relevant = latestFirst
    .map((memory) => {
      const terms = termsOf([memory.text, ...memory.tags].join(" "));
      return { memory, shared: terms.filter((term) => wanted.has(term)).length };
    })
    .sort((a, b) => b.shared - a.shared || b.memory.confidence - a.memory.confidence)
    .slice(0, rules.recall.relevant)
    .map(({ memory }) => memory);
  const recent = latestFirst.filter((memory) => !relevant.includes(memory)).slice(0, rules.recall.recent);
  return [...relevant, ...recent];
}

/** "2026-03-01, sitting 4, lesson: …". The text is a model's, and is not yet escaped for any page. */
export function datedMemory({ time, sitting, kind, text }: DistilledMemory): string {
  return `${time.slice(0, 10)}, sitting ${sitting}, ${kind}: ${text}`;
}

import type { Condition, VoiceRules } from "./cast.ts";
import type { DistilledMemory } from "./record.ts";

type Traits = Pick<DistilledMemory, "kind" | "tags" | "confidence">;

/** The names of the modifiers that a persona's memories in use have earned it, in the cast's order. */
export function modifiersOf(rules: VoiceRules, memories: Traits[]): string[] {
  if (memories.length < rules["least-memories"]) return [];
  return Object.entries(rules.modifiers)
    .filter(([, { when }]) => when.every((condition) => holds(condition, memories)))
    .slice(0, rules["most-modifiers"])
    .map(([name]) => name);
}

function holds(condition: Condition, memories: Traits[]): boolean {
  const { over = -Infinity, under = Infinity, "at-least": atLeast = -Infinity } = condition;
  const value = measureOf(condition, memories);
  return value > over && value < under && value >= atLeast;
}

/** Each is one division of whole numbers at most, so that exactly 40% is never taken for a little over. */
function measureOf({ measure, of }: Condition, all: Traits[]): number {
  const memories = all.filter(({ kind }) => kind === (of ?? kind));
  switch (measure) {
    case "count":
      return memories.length;
    case "share":
      return memories.length / all.length;
    case "mean-confidence":
      return memories.reduce((sum, { confidence }) => sum + confidence, 0) / (100 * memories.length);
    case "distinct-tags":
      return new Set(memories.flatMap(({ tags }) => tags)).size;
  }
}

import { z } from "zod";
import type { Piece } from "../../../kernel/agents/calling/context.ts";
import { legible } from "../../../kernel/disclosure/reading.ts";
import { castFileOf } from "../casts.ts";
import { type Seat, voiceSeat } from "../engine/said.ts";
import type { Sitting } from "../engine/sitting.ts";
import { affinityOf, driftsInUse, pairKey, pairsOf } from "./affinity.ts";
import type { Condition, Format, RoundtableCast, VoiceRules } from "./cast.ts";
import { datedMemory, distilledMemoriesOf, isUsed, recall } from "./memories.ts";
import { type DistilledMemory, memoryKey } from "./record.ts";
import { assignSides, type Side } from "./sides.ts";
import { drawSeats } from "./speakers.ts";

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

/** What the personas bring to a sitting. Memories are kept by key, so that one that is withheld meanwhile drops out. */
const Snapshot = z.object({
  seated: z.array(z.string()),
  minds: z.record(z.string(), z.object({ recalled: z.array(z.string()), modifiers: z.array(z.string()) })),
  affinities: z.record(z.string(), z.int()),
});

/** The personas as they were when the sitting opened. Any of them may be called in, seated or not. */
export interface Table {
  sitting: Sitting;
  cast: RoundtableCast;
  format: Format;
  /** The chair is first. */
  seated: string[];
  /** Empty unless the format has sides. One who is called in has none. */
  sides: Map<string, Side>;
  seatOf(id: string): Seat;
  nameOf(id: string): string;
  /** In whole hundredths. */
  affinity(one: string, other: string): number;
  /** What a persona recalls, and how its memories have shaped its voice. */
  memoryFor(id: string): Piece[];
}

/** `named` is the table that she asked for, or null to draw one. */
export async function seatTable(sitting: Sitting, format: Format, named: string[] | null): Promise<Table> {
  const { view } = sitting;
  const cast = castFileOf(view, "roundtable");
  const { seated, minds, affinities } = await sitting.once("company", Snapshot, () => ({
    seated: named ?? drawSeats(cast.personas, format, sitting.chance("seats")),
    ...historyOf(sitting, cast),
  }));

  const memoryFor = (id: string): Piece[] => {
    const { recalled = [], modifiers = [] } = minds[id] ?? {};
    const memories = distilledMemoriesOf(view, id).filter((memory) => recalled.includes(memoryKey(memory)));
    const manner = modifiers.flatMap((name) => cast.voice.modifiers[name]?.says ?? []);
    const remembered = list(memories.map(datedMemory)) || "Nothing, from any earlier sitting.\n";
    return [
      { whole: `# What you recall\n\n${legible(remembered)}\n` },
      ...(manner.length > 0 ? [`# What your sittings have made of you\n\n${list(manner)}\n`] : []),
    ];
  };
  // The distiller keeps a persona's memory, whatever its voice.yml says.
  const seatOf = (id: string): Seat => ({ ...voiceSeat(view, id), remembers: false });
  const nameOf = (id: string): string => seatOf(id).name;
  const affinity: Table["affinity"] = (one, other) =>
    affinities[pairKey([one, other])] ?? affinityOf(cast.affinity, [], one, other);
  const sides = assignSides(format, seated, sitting.chance("sides")());
  return { sitting, cast, format, seated, sides, seatOf, memoryFor, nameOf, affinity };
}

function historyOf({ view, topic }: Sitting, cast: RoundtableCast): Omit<z.infer<typeof Snapshot>, "seated"> {
  const drifts = driftsInUse(view);
  const minds = cast.personas.map((id) => {
    const used = distilledMemoriesOf(view, id).filter((memory) => isUsed(cast.memory, memory));
    const recalled = recall(cast.memory, used, topic).map(memoryKey);
    return [id, { recalled, modifiers: modifiersOf(cast.voice, used) }];
  });
  const affinities = pairsOf(cast.personas).map((pair) => [
    pairKey(pair),
    affinityOf(cast.affinity, drifts, ...pair),
  ]);
  return { minds: Object.fromEntries(minds), affinities: Object.fromEntries(affinities) };
}

function list(lines: string[]): string {
  return lines.map((line) => `- ${line}\n`).join("");
}

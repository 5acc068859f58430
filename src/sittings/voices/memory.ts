import type { Piece } from "../../agents/calling/context.ts";
import { legible } from "../../agents/reading.ts";
import { count } from "../../core/words.ts";
import type { LibraryView } from "../../library/view.ts";
import type { Remembered } from "../../record/tables/sittings.ts";

const MOST_BYTES = 60_000;

/** What was drawn from a sitting goes where its words go: when she withholds those, it is shown no more. */
export function sittingStands({ state }: LibraryView, number: number): boolean {
  const { turn = "", result, topic } = state.sittings.all.get(number) ?? {};
  const turns = [turn, result ?? "", /^turn:(t\d+)/.exec(topic ?? "")?.[1] ?? ""];
  return state.turns.among(turns).every(({ withdrawn }) => withdrawn === null);
}

/** Oldest first. */
export function memoryOf(view: LibraryView, voice: string): Remembered[] {
  return view.state.sittings.memories
    .where("voice", voice)
    .filter(({ sitting }) => sittingStands(view, sitting));
}

export function datedLines({ time, sitting, lines }: Remembered): string[] {
  return lines.map((line) => `${time.slice(0, 10)}, sitting ${sitting}: ${line}`);
}

/** All of it, or the latest that fit. A local model's context is small, and a sixth of it goes to this. */
export function memoryShownTo(view: LibraryView, voice: string, sitting: number, binding: string): Piece[] {
  const lines = memoryOf(view, voice)
    .filter((remembered) => remembered.sitting !== sitting)
    .flatMap(datedLines);
  if (lines.length === 0) return ["# Your memory\n\nIt is empty: this is your first sitting.\n\n"];
  const local = view.main.rules.settings().compatible["context-tokens"] / 2;
  let room = binding.startsWith("compatible:") ? local : MOST_BYTES;
  const first =
    lines.findLastIndex((line) => {
      room -= Buffer.byteLength(line);
      return room < 0;
    }) + 1;
  const older = first > 0 ? `${count(first, "older line")} did not fit here.\n\n` : "";
  return [
    {
      whole: `# Your memory\n\n${older}${legible(
        lines
          .slice(first)
          .map((line) => `- ${line}\n`)
          .join(""),
      )}\n`,
    },
  ];
}

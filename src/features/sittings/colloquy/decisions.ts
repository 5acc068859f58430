import { z } from "zod";
import { parsePointer } from "../../../base/core/pointer.ts";
import type { Piece } from "../../../kernel/agents/calling/context.ts";
import { legible, Reading } from "../../../kernel/disclosure/reading.ts";
import { bytesFor } from "../../../kernel/disclosure/withdrawn.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { SittingTables } from "../engine/record.ts";
import type { Sitting } from "../engine/sitting.ts";
import { sittingStands } from "../engine/standing.ts";
import { ColloquyTables, type DecisionRow } from "./record.ts";

const SHOWN = { decisions: 8, bytes: 16_000 };
const QUESTION_BYTES = 1000;

/** The latest decisions in the library, each in her words. The minds' memories were written before she made them. */
export async function decisionsShownAt(sitting: Sitting): Promise<Piece[]> {
  if (!sitting.maySee("transcript")) return [];
  const { view } = sitting;
  const chosen = await sitting.once("decisions", z.array(z.string()), () => latest(view));
  const pieces = view.state
    .of(ColloquyTables)
    .decisions.among(chosen)
    .filter((decision) => stands(view, decision))
    .flatMap(({ sitting: number, words, by, time }): Piece[] => {
      const topic = view.state.of(SittingTables).all.get(number)?.topic;
      const question = topic && sizeOf(view, topic) <= QUESTION_BYTES ? Reading.at(view, topic) : null;
      return [
        `## Sitting ${number}\n\n`,
        ...(question ? ["The matter: ", ...question.quotations(), "\n\n"] : []),
        `On ${time.slice(0, 10)}, ${legible(by.name)} decided: `,
        ...Reading.at(view, words).quotations(),
        "\n\n",
      ];
    });
  return pieces.length > 0 ? ["# What was decided after earlier sittings\n\n", ...pieces] : [];
}

function latest(view: LibraryView): string[] {
  const standing = view.state
    .of(ColloquyTables)
    .decisions.all()
    .filter((decision) => stands(view, decision));
  const chosen: string[] = [];
  let room = SHOWN.bytes;
  for (const { words } of standing.slice(-SHOWN.decisions).reverse()) {
    if (sizeOf(view, words) > room) continue;
    room -= sizeOf(view, words);
    chosen.push(words);
  }
  return chosen;
}

function stands(view: LibraryView, { sitting, words }: DecisionRow): boolean {
  const turn = view.state.turns.get(parsePointer(words).id);
  return turn !== null && view.state.stands(turn) && sittingStands(view, sitting);
}

function sizeOf(view: LibraryView, pointer: string): number {
  return bytesFor("agent", view, pointer)?.length ?? 0;
}

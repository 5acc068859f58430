import { z } from "zod";
import type { Piece } from "../../../kernel/agents/calling/context.ts";
import { Reading } from "../../../kernel/disclosure/reading.ts";
import { quotable } from "../../../kernel/disclosure/withdrawn.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import type { Drafting } from "../../../kernel/record/drafting.ts";
import type { Page } from "../engine/page.ts";
import { SittingTables } from "../engine/record.ts";
import { pointerIn, type Said } from "../engine/said.ts";
import { sittingStands } from "../engine/standing.ts";
import { ChorusTables } from "./record.ts";

const MOST_LINES = 40;
const ADDED = { most: 4, characters: 300 };

export const IndexLine = z.object({
  sitting: z.int(),
  date: z.string(),
  imagined: z.boolean(),
  pointer: z.string(),
});
export type IndexLine = z.infer<typeof IndexLine>;

/** The fields with which the voice that closes a sitting updates the index, the notes that every later chorus is shown. */
export const IndexChange = z.object({
  index: z
    .array(z.string())
    .describe(`Up to ${ADDED.most} lines that the next sitting must know, each able to stand alone.`),
  retire: z.array(z.int()).describe("The numbers of lines of the shared index that no longer hold."),
});
export type IndexChange = z.infer<typeof IndexChange>;

/** The latest lines that are not retired, oldest first. A withheld sitting neither adds nor retires. */
export function sharedIndex(view: LibraryView): IndexLine[] {
  const changes = view.state
    .of(ChorusTables)
    .index.all()
    .filter(({ sitting }) => sittingStands(view, sitting));
  const retired = new Set(changes.flatMap((change) => change.retired));
  return changes
    .flatMap(({ sitting, added }) => {
      const { time = "", mode } = view.state.of(SittingTables).all.get(sitting) ?? {};
      const origin = { sitting, date: time.slice(0, 10), imagined: mode === "generations" };
      return added.map((pointer) => ({ ...origin, pointer }));
    })
    .filter(({ pointer }) => !retired.has(pointer) && quotable(view, pointer))
    .slice(-MOST_LINES);
}

export function originOf({ date, sitting, imagined }: IndexLine): string {
  return `${date}, sitting ${sitting}${imagined ? ", moral imagination" : ""}`;
}

export function indexShown(view: LibraryView, index: IndexLine[]): Piece[] {
  const lines = index.flatMap((line, place): Piece[] =>
    sittingStands(view, line.sitting)
      ? [`${place + 1}. (${originOf(line)}) `, ...Reading.at(view, line.pointer).quotations(), "\n"]
      : [],
  );
  return ["# The chorus's shared index\n\n", ...(lines.length > 0 ? lines : ["It is empty.\n"]), "\n"];
}

export function faultInIndex({ index }: IndexChange): string | null {
  const fits =
    index.length <= ADDED.most && index.every((line) => line.trim() && line.length <= ADDED.characters);
  return fits
    ? null
    : `Add at most ${ADDED.most} lines to the index, each of 1 to ${ADDED.characters} characters.`;
}

export function indexWords({ index }: IndexChange): string[] {
  return index.map((line) => `For the index: ${line.trim()}`);
}

export function showIndexChange(page: Page, said: Said<IndexChange>): void {
  if (said.answer.index.length > 0)
    page.heading("Carried to the next sitting").excerpts(said, said.answer.index);
}

export function draftIndexChange(
  draft: Drafting,
  sitting: number,
  shown: IndexLine[],
  said: Said<IndexChange>,
): void {
  const added = said.answer.index.map((line) => pointerIn(said, line));
  const retired = said.answer.retire.flatMap((number) => shown[number - 1]?.pointer ?? []);
  if (added.length + retired.length > 0) draft.add({ type: "chorus.indexed", sitting, added, retired });
}

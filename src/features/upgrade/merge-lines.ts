import type { Conflict } from "./record.ts";

/** One text as she was given it, as she has it, and as this version ships it. */
export interface Sides<Side = string> {
  given: Side;
  yours: Side;
  ours: Side;
}

export interface Merged {
  text: string;
  conflicts: Conflict[];
}

/** The given lines from `start` up to `end` became `lines`. */
interface Edit {
  side: "yours" | "ours";
  start: number;
  end: number;
  lines: string[];
}

/** Texts that would need a larger table of comparisons count as changed throughout. */
const MOST_CELLS = 25_000_000;
/** A line of YAML that does not run on from the one above it. */
const BEGINS_A_SETTING = /^\s*(#|- |[\w-]+:(\s|$)|$)/;

export function linesOf(text: string): string[] {
  return text === "" ? [] : text.replace(/\n$/, "").split("\n");
}

export function joined(lines: string[]): string {
  return lines.map((line) => `${line}\n`).join("");
}

/** By the longest common subsequence. Spaces at the end of a line are no edit. */
function editsOf(side: Edit["side"], given: string[], changed: string[]): Edit[] {
  const [was, now] = [given.map((line) => line.trimEnd()), changed.map((line) => line.trimEnd())];
  const width = now.length + 1;
  if (was.length * width > MOST_CELLS) return [{ side, start: 0, end: was.length, lines: changed }];
  const table = new Uint16Array((was.length + 1) * width);
  const common = (row: number, column: number): number => table[row * width + column] ?? 0;
  for (let row = was.length - 1; row >= 0; row--)
    for (let column = now.length - 1; column >= 0; column--)
      table[row * width + column] =
        was[row] === now[column]
          ? common(row + 1, column + 1) + 1
          : Math.max(common(row + 1, column), common(row, column + 1));

  const edits: Edit[] = [];
  for (let row = 0, column = 0; row < was.length || column < now.length; row++, column++) {
    const [start, from] = [row, column];
    while (was[row] !== now[column]) {
      if (column === now.length || (row < was.length && common(row + 1, column) >= common(row, column + 1)))
        row++;
      else column++;
    }
    if (row > start || column > from)
      edits.push({ side, start, end: row, lines: changed.slice(from, column) });
  }
  return edits;
}

/** Whether an edit only adds lines, and has a blank one at this end to part them from their neighbour. */
function addsParagraph(edit: Edit | undefined, at: 0 | -1): boolean {
  return edit !== undefined && edit.start === edit.end && edit.lines.at(at)?.trim() === "";
}

/** Edits that overlap are one place. So are neighbours, where a sentence may run from one into the other. */
function placesOf(edits: Edit[], given: string[], isYaml: boolean): Edit[][] {
  const places: Edit[][] = [];
  let end = -1;
  for (const edit of edits.sort((a, b) => a.start - b.start || a.end - b.end)) {
    const place = places.at(-1);
    const bothInsert = edit.start === edit.end && place?.at(-1)?.start === edit.start;
    const standsAlone =
      !bothInsert &&
      (isYaml
        ? [given[edit.start], edit.lines[0]].every((line) => BEGINS_A_SETTING.test(line ?? ""))
        : addsParagraph(edit, 0) || addsParagraph(place?.at(-1), -1));
    if (place && (edit.start < end || (edit.start === end && !standsAlone))) place.push(edit);
    else places.push([edit]);
    end = Math.max(end, edit.end);
  }
  return places;
}

/** Where both changed the same place, hers stays, unless `take` asks for ours. */
export function mergeLines(sides: Sides, { isYaml, take }: { isYaml: boolean; take: boolean }): Merged {
  const given = linesOf(sides.given);
  const edits = (["yours", "ours"] as const).flatMap((side) => editsOf(side, given, linesOf(sides[side])));
  const conflicts: Conflict[] = [];
  let lines: string[] = [];
  let done = 0;
  for (const place of placesOf(edits, given, isYaml)) {
    const [start, end] = [place[0]?.start ?? 0, Math.max(...place.map((edit) => edit.end))];
    const versionOf = (side: Edit["side"]): string[] =>
      place
        .filter((edit) => edit.side === side)
        .reduceRight(
          (text, edit) => [
            ...text.slice(0, edit.start - start),
            ...edit.lines,
            ...text.slice(edit.end - start),
          ],
          given.slice(start, end),
        );
    const [yours, ours] = [versionOf("yours"), versionOf("ours")];
    const isOurs = take
      ? place.some(({ side }) => side === "ours")
      : place.every(({ side }) => side === "ours");
    lines = lines.concat(given.slice(done, start));
    if (!isOurs && place.some(({ side }) => side === "ours") && joined(yours) !== joined(ours))
      conflicts.push({ place: `line ${lines.length + 1}`, yours: joined(yours), ours: joined(ours) });
    lines = lines.concat(isOurs ? ours : yours);
    done = end;
  }
  return { text: joined(lines.concat(given.slice(done))), conflicts };
}

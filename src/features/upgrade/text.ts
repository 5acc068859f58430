import { code, plain } from "../../base/core/markdown-text.ts";
import { bullets, count, paragraphs } from "../../base/core/words.ts";
import { linesOf } from "./merge-lines.ts";
import type { Conflict, UpgradedFile } from "./record.ts";

export type ShownFile = Omit<UpgradedFile, "shipped" | "text">;

/** How much of each side a proposal shows. The file that it adds under proposals/cases/ has all. */
const LINES_SHOWN = 60;

const HEADINGS: [UpgradedFile["outcome"], string][] = [
  ["merged", "Renewed, with your edits kept"],
  ["replaced", "Renewed"],
  ["added", "New"],
  ["removed", "Removed, since this version has no use for them"],
  ["kept", "Left as you have them"],
  ["deleted", "Left out, since you deleted them"],
];

function fenced(text: string, most: number): string {
  const lines = linesOf(text).map((line) => line.replace(/[^\P{Cc}\t]/gu, "\ufffd"));
  if (!text.trim()) return "Nothing stands here.";
  const fence = "`".repeat(
    (text.match(/`+/g) ?? []).reduce((ticks, run) => Math.max(ticks, run.length + 1), 3),
  );
  return paragraphs(
    [`${fence}text`, ...lines.slice(0, most), fence].join("\n"),
    lines.length > most &&
      `${count(lines.length - most, "more line")} can be read in the proposal's file under ${code("proposals/cases/")}.`,
  );
}

export function conflictText(path: string, { place, yours, ours, fixed }: Conflict, most: number): string {
  const argument = /^[\w./-]+$/.test(path) ? path : JSON.stringify(path);
  return paragraphs(
    `#### ${code(path)}, ${plain(place)}`,
    "Yours, which stays in force:",
    fenced(yours, most),
    "This version's:",
    fenced(ours, most),
    fixed ??
      `To take this version's at every such place in the file, run ${code(`carrel upgrade --take ${argument}`)} before you merge. Or copy it in yourself afterwards, and commit.`,
  );
}

export function conflictsText(files: ShownFile[], most: number = Number.POSITIVE_INFINITY): string {
  return paragraphs(
    ...files.flatMap(({ path, conflicts }) => conflicts.map((one) => conflictText(path, one, most))),
  );
}

export function heldText(files: ShownFile[]): string {
  const held = files.flatMap(({ path, problem }) => (problem ? `${code(path)}: ${plain(problem)}` : []));
  return held.length === 0
    ? ""
    : paragraphs("### Held back", bullets(held), "Once that is mended, `carrel upgrade` offers them again.");
}

export function upgradeText(version: string, files: ShownFile[]): string {
  const conflicts = files.flatMap((file) => file.conflicts).length;
  return paragraphs(
    `This brings the files that your library was given up to Carrel ${plain(version)}. Your own edits are kept.`,
    ...HEADINGS.map(([outcome, heading]) => {
      const paths = files.flatMap((file) => (file.outcome === outcome ? code(file.path) : []));
      return paths.length > 0 && `### ${heading}\n\n${bullets(paths)}`;
    }),
    heldText(files),
    conflicts > 0 && `### ${count(conflicts, "place")} that both you and this version changed`,
    conflictsText(files, LINES_SHOWN),
    `Your settings in ${code("carrel.yml")} are not touched. On GitHub, ${code("carrel github upgrade")} renews the workflow.`,
  );
}

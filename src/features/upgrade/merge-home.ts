import { paragraphs } from "../../base/core/words.ts";
import { directionsIn, HOME_PATH, withDirections } from "../../kernel/library/home-page.ts";
import { isSame, mergeFile, normalised, type Options } from "./merge-file.ts";
import type { Sides } from "./merge-lines.ts";
import type { UpgradedFile } from "./record.ts";

/**
 * What becomes of the README. Its directions are Carrel's, whatever set-up wrote there. A library that was given the
 * format manual in its place gets the home, with her own words carried over.
 */
export function mergeHome(sides: Sides<string | null>, options: Options): UpgradedFile {
  const { given, yours, ours } = sides;
  if (given === null || yours === null || ours === null || directionsIn(ours) === null)
    return mergeFile(HOME_PATH, sides, options);
  const directions = directionsIn(yours);
  if (directions !== null || directionsIn(given) !== null) {
    const base = directions === null ? given : withDirections(given, directions);
    return mergeFile(HOME_PATH, { ...sides, given: base }, options);
  }
  const text = withHerWords(given, yours, ours);
  const file = { path: HOME_PATH, shipped: ours, conflicts: [] };
  return isSame(text, ours) ? { ...file, outcome: "replaced" } : { ...file, outcome: "merged", text };
}

/** Her title stays the title, and each paragraph that she wrote or changed follows the home. */
function withHerWords(given: string, yours: string, ours: string): string {
  const blocksOf = (text: string): string[] =>
    normalised(text)
      .trimEnd()
      .split(/\n[ \t]*\n/);
  const manual = new Set(blocksOf(given));
  const blocks = blocksOf(yours);
  const hers = blocks.filter((block) => !manual.has(block));
  const title = hers[0] === blocks[0] && /^# .*$/.test(hers[0] ?? "") ? hers.shift() : undefined;
  const home = title ? ours.replace(/^# .*/, () => title) : ours;
  return normalised(paragraphs(home.trimEnd(), hers.length > 0 && "## Your notes", hers.join("\n\n")));
}

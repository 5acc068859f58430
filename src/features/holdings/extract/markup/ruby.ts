import type { Element } from "hast";
import { BLOCK, element, elementsIn, prune, text, wordsOf } from "./tree.ts";

type Reading = [base: string, sound: string];

/** Moves the readings printed over words to the end of their paragraph, so that its sentences stay whole. */
export function liftRuby(block: Element): void {
  const readings = readingsIn(block).filter(([, sound]) => sound !== "");
  const said = new Set(readings.map(([base, sound]) => `${base}: ${sound}`));
  if (said.size > 0) block.children.push(element("rt", [text(` (${[...said].join("; ")})`)]));
}

function readingsIn(parent: Element): Reading[] {
  const readings: Reading[] = [];
  let word: Reading | undefined;
  for (const child of parent.children) {
    if (child.type === "element" && child.tagName === "ruby") {
      const sounds = elementsIn(child).filter(({ tagName }) => tagName === "rt");
      prune(child, ({ tagName }) => /^r(?:[tp]|tc)$/.test(tagName));
      // A word is often annotated a character at a time.
      if (!word) readings.push(["", ""]);
      word = readings.at(-1) as Reading;
      word[0] += wordsOf(child);
      word[1] += sounds.map(({ children }) => wordsOf(element("span", children))).join("");
      continue;
    }
    word = undefined;
    if (child.type !== "element") continue;
    if (BLOCK.test(child.tagName)) liftRuby(child);
    else readings.push(...readingsIn(child));
  }
  return readings;
}

import { hyphenated } from "../../base/core/words.ts";
import type { Work } from "../../kernel/library/manifest.ts";

/** Those whose title, authors or year hold each of the words, or part of one. The latest to be added come first. */
export function worksMatching(works: Work[], written: string): Work[] {
  const words = hyphenated(written).split("-").filter(Boolean);
  const fits = ({ title, authors, year }: Work): boolean => {
    const known = hyphenated([title, ...authors, year].join(" "));
    return words.every((word) => known.includes(word));
  };
  return (words.length > 0 ? works.filter(fits) : works).toReversed();
}

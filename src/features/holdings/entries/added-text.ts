import { clip, code, plain } from "../../../base/core/markdown-text.ts";
import { count, paragraphs, series } from "../../../base/core/words.ts";
import { listed } from "../../../kernel/proposals/display/holdings-text.ts";
import type { AddedCatalogue, AddedEntry } from "./entry.ts";

/** What became of the entries, and what she should look at. Empty when there were none. */
export function entriesText(
  added: { catalogues?: AddedCatalogue[]; entries?: AddedEntry[] },
  mostListed?: number,
): string {
  const { catalogues = [], entries = [] } = added;
  const phrases = { new: "new", joined: "added to what was here", unchanged: "unchanged" };
  const tally = Object.entries(phrases).flatMap(([outcome, phrase]) => {
    const number = entries.filter((entry) => entry.outcome === outcome).length;
    return number > 0 ? `${number} ${phrase}` : [];
  });
  const bare = entries.filter(({ hasText }) => !hasText).length;
  const marks = entries.flatMap(({ key, title, marks }) =>
    marks.length > 0 ? `${key ? code(key) : plain(clip(title, 80))}: ${plain(marks.join(" "))}` : [],
  );
  return paragraphs(
    entries.length > 0 &&
      `${count(entries.length, "entry", "entries")}: ${series(tally)}.${bare > 0 ? ` ${count(bare, "has", "have")} no text, and can be cited but not used as evidence.` : ""}`,
    marks.length > 0 && listed(marks, mostListed),
    faultsText(catalogues, mostListed),
  );
}

export function faultsText(catalogues: AddedCatalogue[], mostListed?: number): string {
  const lines = catalogues.flatMap(({ name, faults }) =>
    faults.map(({ line, problem }) => `${code(name)}${line ? `, line ${line}` : ""}: ${plain(problem)}`),
  );
  return lines.length > 0 ? paragraphs("Not imported:", listed(lines, mostListed)) : "";
}

import { clip, code, plain } from "../../base/core/markdown-text.ts";
import { bullets, count, paragraphs } from "../../base/core/words.ts";
import { titleOf } from "../../kernel/library/manifest.ts";
import { type LibraryView, waitingNotice } from "../../kernel/library/view.ts";
import { retractedHits, retractedNamed, retractedText } from "../../kernel/search/retracted-works.ts";
import { termsOf } from "../../kernel/search/terms.ts";

const WORKS_LISTED = 50;

export function listText(view: LibraryView, words: string): string {
  const wanted = termsOf(words);
  const lines = view.main
    .works()
    .map((work) =>
      [titleOf({ ...work, title: clip(work.title, 200) }), clip(work.authors.join(", "), 80), work.year]
        .filter(Boolean)
        .join(" · "),
    )
    .filter((line) => wanted.length === 0 || wanted.every((term) => termsOf(line).includes(term)))
    .sort((a, b) => a.localeCompare(b, "en"));
  const retracted = wanted.length > 0 ? retractedNamed(view, words) : retractedHits(view);
  const quarantined = wanted.length > 0 ? [] : view.main.quarantined().slice(0, WORKS_LISTED);
  const named = quarantined.map(({ name, flags }) => `${code(name)} (${flags.join(", ")})`);
  return paragraphs(
    `The library holds ${count(lines.length, "work")}${wanted.length > 0 ? " with those words in the title or authors" : ""}.`,
    bullets(lines.slice(0, WORKS_LISTED).map(plain)),
    lines.length > WORKS_LISTED &&
      `These are the first ${WORKS_LISTED}. Narrow the list with \`/holdings WORDS\`.`,
    retractedText(retracted),
    named.length > 0 && `In quarantine: ${named.join(", ")}.`,
    waitingNotice(view),
  );
}

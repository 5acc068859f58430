import { hyphenated } from "../../../base/core/words.ts";
import { surname } from "../../../kernel/library/citation.ts";
import type { Work } from "../../../kernel/library/manifest.ts";
import { folded } from "../extract/sections.ts";
import { PREPRINT_DOI } from "../identify/species.ts";

type Described = Pick<Work, "title" | "authors" | "doi" | "arxiv" | "isbn" | "ssrn">;

/** A shorter title, such as "Editorial" or "Annual report", recurs. */
const LEAST_TITLE_LETTERS = 16;
const LEAST_SHARED_WORDS = 0.75;
/** The words that tell a sequel or a notice from the work that it follows. */
const TELLING =
  /^(?:\d+|[ivx]+|part|reply|response|comment|erratum|corrigendum|correction|retraction|supplement\w*|protocol)$/;
const NUMBERED_DOI = /^(10\.(?:12688\/[a-z\d]+|7554\/elife)\.\d+)\.\d{1,2}$/;

/** The identifiers that all versions of a work have in common. */
export function lastingIdsOf({ doi, arxiv, ssrn }: Pick<Work, "doi" | "arxiv" | "ssrn">): string[] {
  const stem = doi?.toLowerCase().replace(NUMBERED_DOI, "$1");
  return [
    stem && `doi ${PREPRINT_DOI.test(stem) ? stem.replace(/[./_-]?v\d{1,2}$/, "") : stem}`,
    arxiv && `arxiv ${arxiv}`,
    ssrn && `ssrn ${ssrn}`,
  ].flatMap((id) => id || []);
}

export function surnamesOf({ authors }: Described): string[] {
  return authors.flatMap((author) => folded(surname(author)) || []);
}

export function isPublished({ doi }: Pick<Work, "doi">): boolean {
  return doi !== null && !PREPRINT_DOI.test(doi);
}

/** Whether two descriptions with no identifier in common are of one work. Rival identifiers say that they are not. */
export function looksLikeVersion(one: Described, other: Described): boolean {
  const areRivals = (["arxiv", "ssrn", "isbn"] as const).some(
    (id) => one[id] && other[id] && one[id] !== other[id],
  );
  if (areRivals || (isPublished(one) && isPublished(other))) return false;
  const [ours, theirs] = [surnamesOf(one), surnamesOf(other)];
  const shared = ours.filter((name) => theirs.includes(name)).length;
  if (shared === 0 || 2 * shared < Math.min(ours.length, theirs.length)) return false;
  if (folded(one.title).length < LEAST_TITLE_LETTERS) return false;
  if (folded(one.title) === folded(other.title)) return true;
  // A journal often has a title shortened or added to. A word exchanged may make another study.
  return isPublished(one) !== isPublished(other) && extendsTitle(one.title, other.title);
}

function extendsTitle(one: string, other: string): boolean {
  const [short = [], long = []] = [one, other]
    .map((title) =>
      hyphenated(title)
        .split("-")
        .filter((word) => !/^(?:an?|the)$/.test(word)),
    )
    .sort((a, b) => a.length - b.length);
  const added = long.filter((word) => !short.includes(word));
  if (!short.every((word) => long.includes(word)) || added.some((word) => TELLING.test(word))) return false;
  const [main, otherMain] = [one, other].map((title) => folded(title.split(":")[0] ?? ""));
  return short.length >= LEAST_SHARED_WORDS * long.length || (short.length >= 4 && main === otherMain);
}

import { sha256 } from "../../../base/core/hash.ts";
import { hyphenated } from "../../../base/core/words.ts";
import { isPersonalText } from "../../../kernel/disclosure/personal.ts";
import type { Library } from "../../../kernel/library/library.ts";
import type { Work } from "../../../kernel/library/manifest.ts";
import { withoutKeys } from "../../../kernel/library/pasted-secrets.ts";
import { TAG_CHARACTERS } from "../../../kernel/library/tags.ts";
import type { Mending, ProposedFile, Tagging } from "../../../kernel/record/events/proposals.ts";
import type { Shelver } from "./shelving.ts";
import { shortId } from "./works.ts";

export interface Tagged {
  mending: Mending;
  files: ProposedFile[];
}

export function tidyTag(written: string): string {
  return written
    .normalize()
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim();
}

/** Why some words cannot be a tag. Null when they can. */
export function faultOfTag(library: Library, tag: string): string | null {
  if (hyphenated(tag) === "") return "A tag needs a letter or a digit.";
  if (hyphenated(tag) === "off") return "`/only off` ends a scope, so “off” cannot be a tag.";
  if (tag.length > TAG_CHARACTERS) return `A tag has at most ${TAG_CHARACTERS} characters.`;
  if (isPersonalText(library, tag) || withoutKeys(library, tag).removed > 0)
    return "That names a personal matter or holds a key, and a tag is stored in plain text.";
  return null;
}

/** The correction names one tag, and not the work's whole list, so that proposals can be merged in any order. */
export async function tagWork(
  { main, machine, state }: Library,
  shelver: Shelver,
  work: Pick<Work, "id" | "title">,
  tagging: Omit<Tagging, "title">,
  reason: string,
): Promise<Tagged> {
  const { tag, remove } = tagging;
  // Corrections apply in order of time, so two in one second must not tie.
  const earlier = main.manifest.corrections.where("work", work.id).map(({ time }) => Date.parse(time) + 1);
  const time = new Date(Math.max(machine.now().getTime(), ...earlier)).toISOString();
  const retag = { tag, ...(remove && { remove }) };
  const id = shortId(JSON.stringify([work.id, time, retag, state.counters.get().proposal]));
  const file = await shelver.entry("corrections", { id, work: work.id, time, reason, fields: {}, retag });
  const summary = `“${work.title}” ${remove ? "loses" : "gets"} the tag “${tag}”.`;
  return {
    mending: { kind: "correction", subject: work.id, summary, tagging: { ...tagging, title: work.title } },
    files: [file],
  };
}

/** The same whenever a folder offers this tag for this work, so that what she has decided is not asked again. */
export function offerId(work: string, tag: string): string {
  return sha256(`offer ${work} ${hyphenated(tag)}`);
}

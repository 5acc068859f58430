import { CarrelError } from "../../base/core/errors.ts";
import { clip, code, plain } from "../../base/core/markdown-text.ts";
import { describeWork } from "../../kernel/library/citation.ts";
import type { Work } from "../../kernel/library/manifest.ts";
import { proposalName } from "../../kernel/library/proposal-name.ts";
import { isSameTag, tagsOf } from "../../kernel/library/tags.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import { worksListed, worksNamed } from "../../kernel/library/work-names.ts";
import type { Scope } from "../../kernel/record/events/conversation.ts";

/** The tag as the library spells it, if any work has it. */
export function heldTag({ main }: LibraryView, written: string): string | undefined {
  return tagsOf(main.works()).find(({ tag }) => isSameTag(tag, written))?.tag;
}

/** A page names works by their ids, parted by semicolons. Null unless each is one. */
function worksById({ main }: LibraryView, written: string): Work[] | null {
  const ids = [...new Set(written.split(";").map((id) => id.trim()))];
  const works = main.manifest.works.among(ids);
  return works.length === ids.length ? works.map((work) => main.corrected(work)) : null;
}

export function standingWorks(view: LibraryView, written: string): Work[] {
  const works = worksById(view, written) ?? worksListed(view, written);
  const withdrawn = works.find(({ id }) => view.main.manifest.tombstones.get(id));
  if (!withdrawn) return works;
  const happened = `${plain(describeWork(withdrawn))} was withdrawn, and is no longer evidence.`;
  throw new CarrelError("bad-input", happened, "Leave it out.");
}

/** Reads what follows `/only`. Null is the whole library. */
export function scopeNamed(view: LibraryView, written: string): Scope | null {
  if (isSameTag(written, "off")) return null;
  const tag = heldTag(view, written);
  if (tag !== undefined) return { tag };
  // It must not be taken for words of a title meanwhile.
  const waiting = view.state.items
    .where("status", "waiting")
    .find(({ mending }) => mending?.tagging && isSameTag(mending.tagging.tag, written));
  if (waiting)
    throw new CarrelError(
      "not-found",
      `The tag ${code(written)} is still waiting in ${proposalName(view, waiting.proposal)}.`,
      "Merge that first.",
    );
  if (!/[,;]/.test(written) && !worksById(view, written) && worksNamed(view, written).length === 0)
    throw new CarrelError(
      "not-found",
      `The library has no tag or work ${code(clip(written, 200))}.`,
      "`/tags` lists the tags, and `/holdings` the works. A question goes on a line of its own, below.",
    );
  return { works: standingWorks(view, written).map(({ id }) => id) };
}

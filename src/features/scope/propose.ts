import type { Actor } from "../../base/core/actor.ts";
import { CarrelError } from "../../base/core/errors.ts";
import { plain } from "../../base/core/markdown-text.ts";
import { count, paragraphs } from "../../base/core/words.ts";
import { disclosed } from "../../kernel/disclosure/disclose.ts";
import type { Administrator } from "../../kernel/library/administrator.ts";
import type { Library } from "../../kernel/library/library.ts";
import type { Work } from "../../kernel/library/manifest.ts";
import { proposalHeading, proposalName, proposalTyped } from "../../kernel/library/proposal-name.ts";
import { hasTag, isSameTag } from "../../kernel/library/tags.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import { branchOf, keysOf } from "../../kernel/proposals/contents.ts";
import { draftDrop, isDropped, openProposal } from "../../kernel/proposals/decisions.ts";
import { taggingText } from "../../kernel/proposals/display/tagging-text.ts";
import { changeId } from "../../kernel/proposals/proposing.ts";
import { twinProposal } from "../../kernel/proposals/twin.ts";
import type { Drafting } from "../../kernel/record/drafting.ts";
import type { Item } from "../../kernel/record/rows.ts";
import { Shelver } from "../holdings/intake/shelving.ts";
import { faultOfTag, type Tagged, tagWork, tidyTag } from "../holdings/intake/tagging.ts";
import { heldTag, standingWorks } from "./named.ts";

export interface TagRequest {
  tag: string;
  /** Each is a work, a list of works, or another tag. With none, a tag is taken off every work. */
  works: string[];
  remove: boolean;
  reason?: string | undefined;
}

export interface Retagged {
  tag: string;
  works: string[];
  text: string;
  /** Opens the proposal, and returns its number. Null when there is nothing to change. */
  propose: ((draft: Drafting) => number) | null;
}

export async function retag(
  library: Library,
  actor: Actor,
  request: Omit<TagRequest, "works"> & { works: (string | Work)[] },
): Promise<Retagged> {
  const { remove } = request;
  const held = heldTag(library, request.tag);
  const tag = held ?? tidyTag(request.tag);
  if (remove && held === undefined)
    throw new CarrelError(
      "not-found",
      `No work has the tag “${plain(tag)}”.`,
      "`/tags` lists the tags. To decline one that is only proposed, write `proposal N` after it.",
    );
  const fault = !remove && faultOfTag(library, tag);
  if (fault) throw new CarrelError("bad-input", fault, "Choose another.");
  const named = (request.works.length > 0 ? request.works : [tag]).flatMap((one) =>
    typeof one === "string" ? standingWorks(library, one) : one,
  );
  const works = [...new Map(named.map((work) => [work.id, work])).values()];
  const changing = works.filter((work) => hasTag(work, tag) === remove);
  const title = `${remove ? `Take the tag “${tag}” off` : `Give the tag “${tag}” to`} ${count(changing.length, "work")}`;
  const reason = disclosed(library, request.reason?.trim() || title);
  const shelver = new Shelver(library, actor);
  const changes: Tagged[] = [];
  for (const work of changing)
    changes.push(await tagWork(library, shelver, work, { tag, ...(remove && { remove }) }, reason));
  await shelver.flush();

  const propose = (draft: Drafting): number => {
    const twin = twinProposal(
      draft.state,
      changes.map(({ mending }) => mending),
    );
    if (twin) return twin;
    const proposal = draft.proposal({ kind: "holdings", title, reason }, actor);
    for (const one of changes) {
      const change = changeId(proposal, one.mending.subject);
      draft.add({ type: "mending.proposed", proposal, change, ...one, actor });
    }
    return proposal;
  };
  const same = works.length - changing.length;
  const text = paragraphs(
    taggingText(changes.map(({ mending }) => mending)),
    same > 0 &&
      (remove
        ? `${count(same, "work that you named does", "works that you named do")} not have that tag.`
        : `${count(same, "work that you named has", "works that you named have")} that tag already.`),
    changes.length === 0 && "Nothing was proposed.",
  );
  return { tag, works: changing.map(({ id }) => id), text, propose: changes.length > 0 ? propose : null };
}

/** The proposal meant by `proposal 3` in place of works. On its own pull request, `here`, it needs no number. */
export function proposalNamed(view: LibraryView, works: string[], here?: number): number | null {
  const named = /^(?:(?:from|in) )?(?:proposal|pull request)(?: #?(\d{1,9}))?$/i.exec(works.join(" ").trim());
  if (!named) return null;
  return named[1] ? proposalTyped(view, Number(named[1])) : (here ?? null);
}

/** Takes a tag out of an open proposal, and leaves the rest of it to be decided. */
export function declineTag(
  draft: Drafting,
  library: Library,
  by: Administrator,
  { tag, proposal }: { tag: string; proposal: number },
): string {
  const isIt = ({ mending }: Item): boolean =>
    Boolean(mending?.tagging && isSameTag(mending.tagging.tag, tag));
  const own = draft.state.items.where("proposal", proposal).filter(isIt);
  if (own.length > 0 && own.every(isDropped))
    return `The tag “${plain(tag)}” is out of ${proposalName(library, proposal)} already.`;
  openProposal(library, proposal);
  const waiting = draft.state.waitingIn(proposal);
  const items = keysOf(waiting.filter(isIt));
  if (items.length === 0)
    throw new CarrelError(
      "not-found",
      `${proposalHeading(library, proposal)} does not have the tag “${plain(tag)}”.`,
      "Read it to see which tags it has.",
    );
  const grounds = { reason: "The tag was declined", reasonFrom: "administrator" } as const;
  draftDrop(draft, by, { proposal, head: library.home.tip(branchOf(proposal)), items, ...grounds });
  const rest = items.length < waiting.length ? "The rest of it still waits." : "It held nothing else.";
  return `The tag “${plain(tag)}” is out of ${proposalName(library, proposal)}. ${rest}`;
}

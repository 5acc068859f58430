import { type Actor, actorKey } from "../../base/core/actor.ts";
import { CarrelError } from "../../base/core/errors.ts";
import { sha256 } from "../../base/core/hash.ts";
import { proposalHeading } from "../../kernel/library/proposal-name.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import type { Item, Proposal } from "../../kernel/record/rows.ts";

/** A proposal as its page showed it. */
export interface Seen {
  /** From `contentsStamp`. */
  stamp: string;
  /** The keys of the items that she was shown to be dropped. */
  without: string[];
}

function digest(value: unknown): string {
  return sha256(JSON.stringify(value)).slice(0, 16);
}

/** Stands for all that a proposal holds, and then for what each person has dropped from it. */
export function contentsStamp({ redrawn }: Proposal, items: Item[]): string {
  const drops = new Map<string, string[]>();
  for (const { key, refusal } of items) {
    const who = refusal && actorKey(refusal.by);
    if (who)
      drops
        .set(who, drops.get(who) ?? [])
        .get(who)
        ?.push(key);
  }
  const contents = digest([redrawn, items.map(({ key, files }) => [key, files])]);
  return [contents, ...[...drops].map(([who, keys]) => digest(who) + digest(keys)).sort()].join("_");
}

/** A proposal can change while its page is open. What she drops herself meanwhile is no surprise to her. */
export function assertAsSeen(view: LibraryView, proposal: Proposal, actor: Actor, seen: Seen): void {
  const items = view.state.items.where("proposal", proposal.number);
  const hers = digest(actorKey(actor));
  const [then, now] = [seen.stamp, contentsStamp(proposal, items)].map((stamp) =>
    stamp
      .split("_")
      .filter((part) => !part.startsWith(hers))
      .join(),
  );
  if (then === now && !items.some(({ key, status }) => status === "waiting" && seen.without.includes(key)))
    return;
  throw new CarrelError(
    "conflict",
    `${proposalHeading(view, proposal.number)} has changed since you opened it, so nothing was decided.`,
    "Reload the page, and read it again.",
  );
}

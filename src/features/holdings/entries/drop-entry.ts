import { CarrelError } from "../../../base/core/errors.ts";
import { clip, code, plain } from "../../../base/core/markdown-text.ts";
import { bullets, count, hyphenated } from "../../../base/core/words.ts";
import type { Administrator } from "../../../kernel/library/administrator.ts";
import type { Library } from "../../../kernel/library/library.ts";
import { proposalName } from "../../../kernel/library/proposal-name.ts";
import { branchOf, keysOf } from "../../../kernel/proposals/contents.ts";
import { draftDrop, groundsFor, isDropped, openProposal } from "../../../kernel/proposals/decisions.ts";
import type { Drafting } from "../../../kernel/record/drafting.ts";
import type { Item } from "../../../kernel/record/rows.ts";
import { nameFor } from "./held-notes.ts";

const LISTED = 10;

/** Takes a catalogue's entry out of its proposal, with its files, notes and tags. On a pull request, `here`, only one of its own. */
export function dropEntry(
  draft: Drafting,
  library: Library,
  by: Administrator,
  { name, reason, here }: { name: string; reason: string; here: number | undefined },
): string {
  const { state } = draft;
  const numbers = here ? [here] : state.proposals.where("status", "open").map(({ number }) => number);
  const named = entriesNamed(
    numbers.flatMap((number) => state.items.where("proposal", number)),
    name,
  );
  const waiting = named.filter(({ status }) => status === "waiting");
  if (waiting.length === 0 && named.some(isDropped)) return `Dropped ${code(clip(name, 80))} already.`;
  const { proposal, mending } = onlyOne(waiting, name);
  const work = mending?.subject ?? "";
  const beside = state.waitingIn(proposal);
  const files = beside.flatMap(({ holding }) =>
    holding && (holding.work === work || holding.name === nameFor(work)) ? holding : [],
  );
  const subjects = new Set([work, ...files.flatMap((file) => [file.sha256, file.work ?? file.sha256])]);
  const items = beside.filter((item) => subjects.has(item.mending?.subject ?? item.holding?.sha256 ?? ""));
  const grounds = groundsFor(state, openProposal(library, proposal), reason, "drop");
  const head = library.home.tip(branchOf(proposal));
  draftDrop(draft, by, { proposal, head, items: keysOf(items), ...grounds });
  const going = files.length > 0 ? `, with ${count(files.length, "file")}` : "";
  return `Dropped from ${proposalName(library, proposal)}${going}: ${plain(mending?.summary ?? "")}\n\nIt is proposed again if you import a catalogue that has it.`;
}

/** By its citation key, or else by words of its title. An entry's summary has both. */
function entriesNamed(items: Item[], name: string): Item[] {
  const entries = items.filter(({ mending }) => mending?.entry);
  const keyed = entries.filter(({ mending }) => mending?.summary.includes(`” (${name})`));
  const words = hyphenated(name);
  const isTitled = ({ mending }: Item): boolean =>
    words !== "" &&
    `-${hyphenated(/^“(.*)”/.exec(mending?.summary ?? "")?.[1] ?? "")}-`.includes(`-${words}-`);
  return keyed.length > 0 ? keyed : entries.filter(isTitled);
}

function onlyOne(entries: Item[], name: string): Item {
  const [first] = entries;
  if (!first)
    throw new CarrelError(
      "not-found",
      `No waiting entry is called ${code(clip(name, 80))}.`,
      "Give its citation key, or words of its title in quotes.",
    );
  const places = new Set(entries.map(({ proposal, mending }) => `${proposal} ${mending?.subject}`));
  if (places.size === 1) return first;
  throw new CarrelError(
    "bad-input",
    `${count(entries.length, "entry", "entries")} fit ${code(clip(name, 80))}, so nothing was dropped.`,
    `Give the key of one, or more of its title:\n\n${bullets(entries.slice(0, LISTED).map(({ mending }) => plain(mending?.summary ?? "")))}`,
  );
}

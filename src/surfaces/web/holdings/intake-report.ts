import { html } from "hono/html";
import { plain } from "../../../base/core/markdown-text.ts";
import { count, paragraphs, series } from "../../../base/core/words.ts";
import { flagCalled } from "../../../features/catalogue/flags.ts";
import { entriesText } from "../../../features/holdings/entries/added-text.ts";
import { type AddedByName, untold } from "../../../features/holdings/fetch/add-named.ts";
import { fetchedText } from "../../../features/holdings/fetch/request.ts";
import { type FileStanding, proposalsHolding, standingOfFile } from "../../../features/holdings/standing.ts";
import { disclosed } from "../../../kernel/disclosure/disclose.ts";
import { proposalName } from "../../../kernel/library/proposal-name.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { flagWords } from "../../../kernel/proposals/display/holdings-text.ts";
import { type Html, notice } from "../layout.ts";

const FILES_SHOWN = 12;
/** What needs her eye comes first. */
const FATES = ["not read", "quarantined", "shelved", "duplicate"] as const;

function fateOf({ place, file }: FileStanding): (typeof FATES)[number] {
  return place === "not-read" ? "not read" : file.outcome;
}

/** What became of each file, entry and identifier of one addition. */
export function report(view: LibraryView, added: AddedByName): Html {
  const { fetched = [], tags = [] } = added;
  const files = added.files.map((file) => standingOfFile(view, file));
  const groups = FATES.map((fate) => ({ fate, some: files.filter((one) => fateOf(one) === fate) }));
  const tally = groups.flatMap(({ fate, some: { length } }) =>
    length === 0 ? [] : fate === "duplicate" ? count(length, fate) : `${length} ${fate}`,
  );
  const rows = groups.flatMap(({ some }) => some.map((one) => row(view, one)));
  const rest = rows.slice(FILES_SHOWN);
  const entries = paragraphs(
    entriesText({ ...added, entries: untold(added, fetched) }, Number.POSITIVE_INFINITY),
    ...tags.map(
      ({ tag, works }) =>
        `The folder's name “${plain(tag)}” is offered as a tag for ${count(works, "work")}.`,
    ),
  );
  return html`${fetched.length > 0 ? notice(view, fetchedText(view, fetched)) : ""}
${rows.length > 0 ? html`<p><b>${count(rows.length, "file")}: ${series(tally)}.</b></p><ul class="rows">${rows.slice(0, FILES_SHOWN)}</ul>` : ""}
${rest.length > 0 ? html`<details><summary>${FILES_SHOWN} of ${rows.length} files. Show the other ${rest.length}</summary><ul class="rows">${rest}</ul></details>` : ""}
${entries && notice(view, entries)}<p class="answer">${next(view, added, files)}</p>`;
}

function row(view: LibraryView, standing: FileStanding): Html {
  const { file, place, isQuarantined, proposal } = standing;
  const where =
    place === "waiting" && proposal ? `it waits already in ${proposalName(view, proposal)}` : "held already";
  const detail =
    file.outcome === "duplicate"
      ? `${where}${isQuarantined ? `, in quarantine. ${file.reason}` : ""}`
      : (file.reason ?? [file.title ?? file.name, ...file.flags.map(inWords)].join("; "));
  return html`<li><span>${disclosed(view, file.name)}</span> <span class="meta">${fateOf(standing)}: ${disclosed(view, detail)}</span></li>`;
}

function inWords(flag: string): string {
  if (flagWords(flag) !== flag) return flagWords(flag);
  const { label, detail } = flagCalled(flag);
  return detail ? `${label}: ${detail}` : label;
}

function next(view: LibraryView, added: AddedByName, files: FileStanding[]): Html | string {
  const proposals = proposalsHolding(view, added);
  if (proposals.length === 0) return "Nothing new was proposed.";
  const waiting = files.filter(({ place }) => place === "waiting");
  const readable = waiting.filter(({ isQuarantined }) => !isQuarantined).length;
  const words =
    added.proposal === null
      ? "Nothing new was proposed: this waits for you already."
      : readable > 0
        ? `${count(readable, "file")} can be searched once you merge the proposal.`
        : waiting.length > 0
          ? "No file here could be shelved, so none can be searched. Merging keeps them in quarantine."
          : "The catalogue changes once you merge the proposal. There is no new text to search.";
  return html`${words}${proposals.map((number) => html` <a href="/proposals/${number}">Review ${proposalName(view, number)}</a>`)}`;
}

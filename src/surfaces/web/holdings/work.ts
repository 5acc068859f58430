import type { HonoRequest } from "hono";
import { html } from "hono/html";
import { writtenName } from "../../../base/citations/names.ts";
import { count, series } from "../../../base/core/words.ts";
import { catalogueOf } from "../../../features/catalogue/browsing.ts";
import {
  type Citations,
  citationsOf,
  heldWork,
  notesOn,
  proposalsAbout,
  versionsOf,
} from "../../../features/catalogue/dossier.ts";
import { CATALOGUE_FORMATS } from "../../../features/catalogue/exports.ts";
import { creatorsOf } from "../../../features/catalogue/filing.ts";
import { retractionWaiting } from "../../../features/curation/propose.ts";
import { heldNotes, workNotedIn } from "../../../features/holdings/entries/held-notes.ts";
import { disclosed } from "../../../kernel/disclosure/disclose.ts";
import { publishedIn } from "../../../kernel/library/description.ts";
import type { Library } from "../../../kernel/library/library.ts";
import { titleOf, type Work } from "../../../kernel/library/manifest.ts";
import { TAG_CHARACTERS } from "../../../kernel/library/tags.ts";
import { textOfWork } from "../../../kernel/library/work-names.ts";
import { proposalTitle } from "../../../kernel/proposals/display/proposal-text.ts";
import { type Html, type Page, prose, reasonField, timeOf, workUrl } from "../layout.ts";
import { pageOf, pager } from "../paging.ts";
import { askUrl, exportUrl } from "./catalogue.ts";
import { catalogueUrl } from "./filters.ts";
import { decisionLink, outcome } from "./outcome.ts";
import { knownTags } from "./tag-many.ts";
import type { Act } from "./work-actions.ts";
import { citations, pagingAt } from "./work-citations.ts";
import { files, notes } from "./work-contents.ts";
import { record } from "./work-record.ts";

const AUTHORS_NAMED = 12;
const DONE: Record<Act, string> = {
  correct: "The record is as you gave it.",
  tag: "The tag is on.",
  untag: "The tag is off.",
  note: "Your note is kept.",
  retract: "The work is retracted.",
};

export async function workPage(library: Library, request: HonoRequest<"/works/:id">): Promise<Page> {
  const work = heldWork(library, request.param("id"));
  const stands = !library.main.manifest.tombstones.get(work.id);
  const cited = citationsOf(library, work);
  const versions = versionsOf(library, work);
  const [parent] = library.main.manifest.works.among(versions.flatMap(({ file }) => workNotedIn(file) ?? []));
  const note =
    parent && (await heldNotes(library, parent.id)).get(parent.id)?.find(({ id }) => id === work.id);
  const catalogue = await catalogueOf(library);
  const added = catalogue.cards.find(({ id }) => id === work.id)?.added ?? null;
  const after = (...acts: Act[]): Html | false => {
    const act = acts.find((one) => one === request.query("done"));
    return act !== undefined && outcome(library, request, DONE[act]);
  };
  const body = html`<div class="work">${head(library, work, added, parent?.id)}${after("retract")}
${note && html`<div class="words">${prose(disclosed(library, note.text))}</div>`}${waiting(library, work, request)}
${!parent && tags(library, work, stands && catalogue.tags.map(([tag]) => tag), after("tag", "untag"))}
${record(library, work, after("correct"))}
${!parent && notes(library, work, await notesOn(library, work), request, after("note"))}
${files(library, versions, request)}
${citations(library, cited, request)}
${stands && !retractionWaiting(library, work.id) && retraction(library, work, cited, request.query("retract") !== undefined)}</div>`;
  return { title: disclosed(library, titleOf(work)), place: "Holdings", body };
}

/** `parent` is the work that this one is a note on. */
function head(library: Library, work: Work, added: string | null, parent: string | undefined): Html {
  const tombstone = library.main.manifest.tombstones.get(work.id);
  const text = textOfWork(library, work);
  const names = creatorsOf(work).map(writtenName);
  const others = names.length - AUTHORS_NAMED;
  const byline = series(others > 1 ? [...names.slice(0, AUTHORS_NAMED), `${others} others`] : names);
  const downloads = CATALOGUE_FORMATS.map(
    ({ name, label }) => html`<a href="${exportUrl(name, { work: work.id })}" download>${label}</a>`,
  );
  return html`<div id="work-head"><p class="onward"><a href="/holdings">All the holdings</a>${parent && html`<a href="${workUrl(parent)}">The work that this note is on</a>`}</p>
<h1>${disclosed(library, titleOf(work))}</h1>
<p class="lede">${disclosed(library, [byline, work.year, publishedIn(work)].filter(Boolean).join(" · "))}</p>
${
  tombstone &&
  html`<p class="problem">It is no longer evidence. It was ${tombstone.successor ? "superseded" : "retracted"} on ${timeOf(tombstone.time, "day")}: ${disclosed(library, tombstone.reason)} ${
    tombstone.successor && html`<a href="${workUrl(tombstone.successor)}">See what took its place</a>`
  }</p>`
}
<div class="list-bar"><p class="ways">${text && html`<a href="/read/${work.id}">Read it</a>`}${
    text && !tombstone && html`<a href="${askUrl(`doc:${text.copy.id.slice(0, 16)}`)}">Ask about it</a>`
  }</p><p class="onward">${added && html`<span>Added ${timeOf(added, "day")}</span>`}${!parent && downloads}</p></div></div>`;
}

function waiting(library: Library, work: Work, request: HonoRequest): Html {
  const proposals = proposalsAbout(library, work);
  const paging = pagingAt(request, "proposals");
  const rows = pageOf(proposals, paging).map(
    (proposal) =>
      html`<li><span>${disclosed(library, proposalTitle(library, proposal))}</span> <span class="meta">${decisionLink(library, proposal.number)}</span></li>`,
  );
  return html`<section id="waiting">${
    proposals.length > 0 &&
    html`<h2 id="proposals">Waiting for a decision</h2>${pager(paging, proposals.length, "proposals")}<ul class="rows">${rows}</ul>`
  }</section>`;
}

/** `offered` are the library's tags, or false when this work's can no longer change. */
function tags(
  library: Library,
  { id, tags: own = [] }: Work,
  offered: string[] | false,
  done: Html | false,
): Html {
  const chips = own.map(
    (tag) =>
      html`<li class="tag"><a href="${catalogueUrl({ tag })}">${disclosed(library, tag)}</a>${
        offered &&
        html`<form method="post" action="${workUrl(id)}/untag" data-updates="tags waiting"><input type="hidden" name="tag" value="${tag}"><button class="link" aria-label="Take off the tag ${disclosed(library, tag)}">×</button></form>`
      }</li>`,
  );
  return html`<section id="tags"><h2>Tags</h2>${own.length > 0 ? html`<ul class="tags">${chips}</ul>` : !offered && html`<p class="meta">It has none.</p>`}${
    offered &&
    html`<form class="inline" method="post" action="${workUrl(id)}/tag" data-updates="tags waiting">
<input id="new-tag" name="tag" list="known-tags" maxlength="${TAG_CHARACTERS}" aria-label="A tag to add" placeholder="A tag, new or old" autocomplete="off"><button class="quiet">Add the tag</button>
${knownTags(
  library,
  offered.filter((tag) => !own.includes(tag)),
)}</form>`
  }${done}</section>`;
}

function retraction(
  library: Library,
  { id }: Work,
  { replies, edges, drafts }: Citations,
  isOpen: boolean,
): Html {
  const resting = [
    replies.length > 0 && count(replies.length, "reply", "replies"),
    edges.length > 0 && count(edges.length, "edge"),
    drafts.length > 0 && count(drafts.length, "draft"),
  ].filter((words) => words !== false);
  return html`<section id="retract"><h2>Retract</h2><details ${isOpen && "open"}><summary>Retract this work</summary>
<p>A retracted work stays in the catalogue with your reason, but it is no longer searched, or counted as evidence. This cannot be undone here.</p>
<p>${resting.length > 0 ? html`What rests on it: <a href="#citations">${series(resting)}</a>. None of that is deleted.` : "Nothing rests on it."}</p>
<form class="inline" method="post" action="${workUrl(id)}/retract">${reasonField("Why retract it?", true)}<button>${library.forge ? "Propose the retraction" : "Retract"}</button></form></details></section>`;
}

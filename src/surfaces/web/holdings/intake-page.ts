import { html } from "hono/html";
import { inMib } from "../../../base/core/limits.ts";
import { count } from "../../../base/core/words.ts";
import { fileUrl } from "../../../base/forge/address.ts";
import { maySwitchLookUps } from "../../../features/holdings/fetch/switch-look-ups.ts";
import type { Library } from "../../../kernel/library/library.ts";
import { filesWaiting } from "../../../kernel/library/view.ts";
import type { Html, Page } from "../layout.ts";

/** An upload is held in memory. */
export const UPLOAD_BYTES = 512 * 2 ** 20;
export const TOO_MUCH = `That is more than ${inMib(UPLOAD_BYTES)} at once, so nothing was added. Send it in parts. From Zotero, export one collection at a time.`;

/** What a request has to show on the page. */
export interface Answers {
  uploaded?: Html;
  fetched?: Html;
  found?: Html;
  words?: string;
}

export function waitingNote(library: Library): Html {
  const { files } = filesWaiting(library);
  return html`<div id="files-waiting">${files > 0 ? html`<p class="meta">${count(files, "file is", "files are")} waiting for you to <a href="/proposals">merge</a>.</p>` : ""}</div>`;
}

function reports(shown: Html | undefined, id: string): Html {
  return html`<div id="${id}" class="reports" aria-live="polite">${shown && html`<div class="report">${shown}</div>`}</div>`;
}

export function zone(library: Library, note: Html | string, uploaded?: Html): Html {
  return html`<form id="drop" method="post" action="/holdings" enctype="multipart/form-data" data-most-bytes="${UPLOAD_BYTES}" data-too-much="${TOO_MUCH}">
  <p class="choosing"><span>Drag papers or a folder here</span>
  <label class="chooser">Choose files<input type="file" name="files" multiple></label>
  <label class="chooser">Choose a folder<input type="file" name="files" webkitdirectory></label></p>
  <p class="meta">${note}</p>
</form>
${reports(uploaded, "intake")}${waitingNote(library)}`;
}

export function addPage(library: Library, { uploaded, fetched, found, words }: Answers = {}): Page {
  const byName = html`<h2>By DOI or another identifier</h2>
<form class="stacked" method="post" action="/holdings/add" data-intake>
  <label>DOIs, arXiv numbers, PMIDs or web addresses, one to a line
  <textarea name="identifiers" rows="3" spellcheck="false" placeholder="10.1234/abc&#10;arXiv:2101.00010&#10;PMID:123456"></textarea></label>
  <button>Fetch them</button>
</form>
${reports(fetched, "fetched")}
<h2>Find papers</h2>
<form class="inline" method="post" action="/holdings/find" data-updates="found">
  <input type="search" name="words" value="${words}" aria-label="A subject, a title or an author" placeholder="A subject, a title or an author"><button class="quiet">Find</button>
</form>
<div aria-live="polite"><div id="found">${found}</div></div>`;
  const body = html`<h1>Add to the holdings</h1>
<p class="lede">All that you add waits in a proposal until you merge it.</p>
${zone(library, "PDF, Word, HTML, EPUB, LaTeX, JATS, Markdown and text, or a ZIP of them. Hidden files in a folder are passed over.", uploaded)}
<details class="set-up"><summary>From Zotero or another catalogue</summary>
  <p>In Zotero, choose File, then Export Library. Choose the format Zotero RDF, and tick Export Files and Export Notes. Bring the folder that it makes here, as it is or as a ZIP. Each work keeps its record, tags, notes and files.</p>
  <p>BibTeX, RIS and CSL-JSON files are read too. Bring one together with the files that it names. Importing it again adds only what has changed.</p>
</details>
<div id="look-ups">${library.main.rules.settings()["look-ups"] ? html`${byName}${lookUps(library, true)}` : lookUps(library, false)}</div>`;
  return { title: "Add to the holdings", place: "Holdings", body };
}

const WHAT_IS_SENT = html`<p>With look-ups on, each new paper's DOI or arXiv number is sent to Crossref or arXiv, for its record and to learn of a retraction. Where calibre is installed, it looks up books by ISBN or title.</p>
<p>An identifier that you add also goes to OpenAlex, Europe PMC and, if Carrel has your e-mail address, Unpaywall, and the paper is downloaded from the site that has it. The words of a search for papers go to OpenAlex and Crossref.</p>`;

function lookUps(library: Library, isOn: boolean): Html {
  const other = isOn ? "off" : "on";
  const settings = library.forge
    ? html`<a href="${fileUrl(library.forge, "main", "carrel.yml")}">carrel.yml</a>`
    : "carrel.yml";
  const change = maySwitchLookUps(library)
    ? html`<form method="post" action="/holdings/look-ups" data-updates="look-ups"><input type="hidden" name="to" value="${other}"><button class="${isOn ? "quiet" : ""}">Switch look-ups ${other}</button></form>`
    : html`<p>To switch them ${other}, an administrator sets <code>look-ups: ${String(!isOn)}</code> in ${settings}.</p>`;
  return isOn
    ? html`<details class="set-up"><summary>Look-ups are on: what is sent, and to whom</summary>${WHAT_IS_SENT}${change}</details>`
    : html`<h2>Add by DOI, or find papers</h2><p>These ask other people's servers, and this library has such look-ups off.</p><div class="notes">${WHAT_IS_SENT}</div>${change}`;
}

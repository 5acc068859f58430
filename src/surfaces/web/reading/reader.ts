import { html } from "hono/html";
import { type Page, pageAt } from "../../../features/reading/outline.ts";
import type { QuotedPage } from "../../../features/reading/quoted-pages.ts";
import { disclosed } from "../../../kernel/disclosure/disclose.ts";
import { describeRetraction } from "../../../kernel/disclosure/retracted.ts";
import type { Source } from "../../../kernel/library/approved-main.ts";
import { describeWork, type Reference } from "../../../kernel/library/citation.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { type Html, workUrl } from "../layout.ts";

const TITLE_CHARACTERS = 300;

/** What is read, in the drawer or on a page of its own. */
export interface Reading {
  reference: Reference;
  /** Null for a turn. */
  source: Source | null;
  pages: Page[];
  /** Where `text` begins in the whole. */
  start: number;
  text: Html;
  /** The page of the file at which it opens. */
  sheet: number;
  /** Whether she has asked for the text, where there is a PDF too. */
  asText: boolean;
  /** What to highlight in the PDF. Null when nothing is quoted. */
  quoted: QuotedPage[] | null;
  /** Only a whole work has one. */
  outline?: Html;
}

function readUrl(id: string): string {
  return `/read/${encodeURIComponent(id)}`;
}

/** Without its script it is the text, with a link to the file. */
export function reader(view: LibraryView, reading: Reading): Html {
  const { reference, source, pages, sheet, outline } = reading;
  const { title, byline, retraction } = reference;
  const master = source && `/masters/${source.file.id}`;
  const hasPdf = source !== null && isPdf(view, source);
  const page = pages.find((one) => one.sheet === sheet)?.label;
  const original = hasPdf
    ? html`<a href="${master}#page=${sheet}" target="_blank">Open the PDF${!outline && page && ` at page ${page}`}</a>`
    : source && html`<a href="${master}">Save ${source.file.name}</a>`;
  const whole =
    source &&
    !outline &&
    html`<a href="${readUrl(source.copy.id)}${page && `?page=${sheet}`}">Read the whole work</a>`;
  const first = pageAt({ pages }, reading.start);
  const name = source && !byline?.startsWith("Reader") ? describeWork(source.work, TITLE_CHARACTERS) : null;
  return html`<article class="reader ${outline ? "whole" : ""}" data-name="${name ?? [byline, title].filter(Boolean).join(", ")}">
<header class="running-head"><h1>${source ? html`<a href="${workUrl(source.work.id)}">${title}</a>` : title}</h1>
<p class="onward">${byline && html`<span>${byline}</span>`}${whole}${original}</p>
${retraction && html`<p class="problem">It is no evidence. It was ${disclosed(view, describeRetraction(retraction))}</p>`}
${hasPdf && controls()}<p class="reader-note" role="status"></p></header>
${outline}
<div class="views">${hasPdf && pdfView(master, reading)}
<div class="text-view" tabindex="0" role="region" aria-label="The text" data-sheet="${first?.sheet}" data-page="${first?.label}">${reading.text}</div>
<button type="button" class="ask" hidden>Ask about these words</button></div>
</article>`;
}

function isPdf({ main: { manifest } }: LibraryView, { file }: Source): boolean {
  const expression = file.expression ?? manifest.releases.get(file.id)?.expression;
  return manifest.expressions.get(expression ?? "")?.mediaType === "application/pdf";
}

function pdfView(master: string | null, { pages, sheet, quoted, asText }: Reading): Html {
  const labels = Object.fromEntries(pages.map((page) => [page.sheet, page.label]));
  const wanted = JSON.stringify({ url: master, sheet, labels, quoted, asText });
  return html`<div class="pdf-view" tabindex="0" role="region" aria-label="The PDF" data-wanted="${wanted}" hidden><div class="pdfViewer"></div></div>`;
}

function controls(): Html {
  const button = (does: string, label: string, sign: string): Html =>
    html`<button type="button" class="quiet" data-does="${does}" aria-label="${label}" title="${label}">${sign}</button>`;
  return html`<div class="reader-controls" hidden>
<span class="switch" role="group" aria-label="Show"><button type="button" class="quiet" data-view="pdf">PDF</button><button type="button" class="quiet" data-view="text">Text</button></span>
<span class="for-pdf" hidden>${button("previous", "Previous page", "‹")}<input class="sheet" inputmode="numeric" aria-label="Page of the file" autocomplete="off"><span class="sheets"></span>${button("next", "Next page", "›")}</span>
<span class="for-pdf" hidden>${button("out", "Zoom out", "−")}${button("in", "Zoom in", "+")}${button("fit", "Fit to the width", "Fit")}<button type="button" class="quiet" data-does="quotation" hidden>To the quotation</button></span>
</div>`;
}

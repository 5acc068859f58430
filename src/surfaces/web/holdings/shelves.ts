import type { HonoRequest } from "hono";
import { html } from "hono/html";
import { count } from "../../../base/core/words.ts";
import { catalogueOf } from "../../../features/catalogue/browsing.ts";
import { SHELVES } from "../../../features/holdings/intake/shelf-marks.ts";
import { disclosed } from "../../../kernel/disclosure/disclose.ts";
import type { Library } from "../../../kernel/library/library.ts";
import type { Page } from "../layout.ts";
import { pageOf, pager, pagingOf } from "../paging.ts";
import { askUrl } from "./catalogue.ts";
import { catalogueUrl } from "./filters.ts";

const ROWS_A_PAGE = 100;

/** The holdings by Dewey division and by tag, and the files that are on no shelf. */
export async function shelvesPage(library: Library, request: HonoRequest): Promise<Page> {
  const { kinds, tags } = await catalogueOf(library);
  const held = new Map(kinds);
  const shelves = Object.entries(SHELVES).map(
    ([kind, { dewey }]) =>
      html`<li><a href="${catalogueUrl({ kind, sort: "author" })}">${dewey} ${kind}s</a> <span class="meta">${count(held.get(kind) ?? 0, "work")}</span></li>`,
  );
  const [ofTags, ofFiles] = [pagingOf(request, ROWS_A_PAGE, "tags"), pagingOf(request, ROWS_A_PAGE, "files")];
  const tagged = pageOf(tags, ofTags).map(
    ([tag, works]) =>
      html`<li><a href="${catalogueUrl({ tag })}">${disclosed(library, tag)}</a> <span class="meta">${count(works, "work")} · <a class="plainly" href="${askUrl(tag)}" aria-label="Ask about ${disclosed(library, tag)}">Ask</a></span></li>`,
  );
  const quarantined = library.main.quarantined();
  const files = pageOf(quarantined, ofFiles).map(
    ({ name, reason }) =>
      html`<li><span>${disclosed(library, name)}</span> <span class="meta">${disclosed(library, reason)}</span></li>`,
  );
  const body = html`<h1>Shelves and tags</h1><p class="onward"><a href="/holdings">All the holdings</a></p>
<h2>Shelves</h2><p class="meta">Each kind of work has its Dewey division, which is also its folder in the library.</p><ul class="rows">${shelves}</ul>
<h2>Tags</h2>${tags.length > 0 ? html`${pager(ofTags, tags.length, "tags")}<ul class="rows">${tagged}</ul>` : html`<p class="meta">No work has a tag yet. You can give one in the list, or on a work’s page.</p>`}
${quarantined.length > 0 && html`<h2 id="quarantine">In quarantine</h2>${pager(ofFiles, quarantined.length, "files")}<ul class="rows">${files}</ul>`}`;
  return { title: "Shelves and tags", place: "Holdings", body };
}

import type { HonoRequest } from "hono";
import { html } from "hono/html";
import { type Catalogue, withTag } from "../../../features/catalogue/browsing.ts";
import { snippetOf } from "../../../features/search/hits.ts";
import { searchOf } from "../../../features/search/in-works.ts";
import { disclosed } from "../../../kernel/disclosure/disclose.ts";
import type { Library } from "../../../kernel/library/library.ts";
import { everyMatch } from "../../../kernel/search/every-match.ts";
import { retractedNamed, retractedText } from "../../../kernel/search/retracted-works.ts";
import { citation, type Html, notice, workUrl } from "../layout.ts";
import { pager, pagingOf } from "../paging.ts";
import { catalogueUrl, options, tagChoices } from "./filters.ts";

const HITS_A_PAGE = 20;

export function searchForm(library: Library, catalogue: Catalogue, query: string, tag: string): Html {
  return html`<form class="inline seek" role="search" action="/holdings">
  <input type="search" name="q" value="${query}" aria-label="Search the holdings" placeholder="In the full text">${
    (catalogue.tags.length > 0 || tag) &&
    html`<select name="tag" aria-label="Search within">${options(tagChoices(library, catalogue), tag, "All works")}</select>`
  }<button class="quiet">Search</button>
</form>`;
}

export async function hits(
  library: Library,
  { cards }: Catalogue,
  request: HonoRequest,
  query: string,
  tag: string,
): Promise<Html> {
  const notes: string[] = [];
  const whole = await searchOf(library, (note) => notes.push(note));
  const search = tag ? whole.among(withTag(cards, tag).map(({ id }) => id)) : whole;
  const paging = pagingOf(request, HITS_A_PAGE);
  const { hits: found, total } = await everyMatch(search, library.database, query, paging);
  const quoted = found.map((hit) => {
    const work = library.main.held(hit.id)?.work;
    return html`<figure class="quotation"><blockquote>${disclosed(library, snippetOf(library, query, hit))}</blockquote>
<figcaption>${citation(library, hit.pointer)}${work && html` · <a href="${workUrl(work.id)}">About this work</a>`}</figcaption></figure>`;
  });
  const retracted = retractedText(retractedNamed(library, query));
  const none = retracted ? "No passage was found" : "Nothing was found";
  const said = [retracted, ...notes].filter(Boolean).join("\n\n");
  const pages = pager(paging, total, "passages");
  return html`${said && html`<div class="notes">${notice(library, said)}</div>`}
<h2>${total > 0 ? "Passages" : none}${tag && ` in the works tagged “${disclosed(library, tag)}”`}</h2>
<p class="onward">${total > 1 && html`<span>The best come first. Any one of the words is enough.</span>`}${
    tag && html`<a href="${catalogueUrl({ q: query })}">Search all the works</a>`
  }<a href="${catalogueUrl({ words: query, ...(tag && { tag }) })}">Look in titles and authors instead</a></p>
${pages}${quoted}${total > HITS_A_PAGE && pages}`;
}

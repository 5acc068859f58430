import { html } from "hono/html";
import { pointerTo } from "../../../base/core/pointer.ts";
import { count } from "../../../base/core/words.ts";
import { Filter, listWorks } from "../../../features/reading/catalogue.ts";
import { disclosed } from "../../../kernel/disclosure/disclose.ts";
import { describeRetraction, retractedWorks } from "../../../kernel/disclosure/retracted.ts";
import { publishedIn } from "../../../kernel/library/description.ts";
import { titleOf, type Work } from "../../../kernel/library/manifest.ts";
import { isSameTag, tagsOf } from "../../../kernel/library/tags.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { NO_TEXT } from "../../../kernel/library/without-text.ts";
import { textOfWork } from "../../../kernel/library/work-names.ts";
import { type Html, passageUrl } from "../layout.ts";

const WORKS_A_PAGE = 100;

/** The works that fit the filters in a page's address, which are those of `carrel holdings`. */
export function shelves(view: LibraryView, query: Record<string, string>): Html {
  const all = view.main.works();
  const given = Object.fromEntries(
    Object.keys(Filter.shape).flatMap((name) => (query[name]?.trim() ? [[name, query[name].trim()]] : [])),
  );
  const form = filters(all, given);
  const { data: filter } = Filter.safeParse(given);
  if (!filter)
    return html`${form}<p class="problem" role="alert">Since and Until must be years, such as 2019.</p>`;
  const { works, undated } = listWorks(view, filter);
  const isFiltered = Object.keys(given).length > 0;
  const from = Math.max(0, Number(query.from) || 0);
  const next = from + WORKS_A_PAGE;
  return html`${form}<h2>${isFiltered ? `${works.length} of ` : ""}${count(all.length, "work")}</h2>
<ul class="rows">${works.slice(from, next).map((work) => row(view, work))}</ul>
${undated > 0 ? html`<p class="meta">${count(undated, "work has", "works have")} no year, and could not be placed.</p>` : ""}
${next < works.length ? html`<p><a href="/holdings?${new URLSearchParams({ ...given, from: String(next) }).toString()}">More</a></p>` : ""}
${isFiltered ? html`<p><a href="/holdings">All the holdings</a></p>` : setAside(view)}`;
}

function filters(works: Work[], given: Record<string, string>): Html {
  const field = (name: string, label: string): Html =>
    html`<label>${label} <input name="${name}" value="${given[name]}"></label>`;
  const choice = (name: string, label: string, values: string[]): Html | "" => {
    const asked = given[name];
    const chosen = asked && (values.find((value) => isSameTag(value, asked)) ?? asked);
    const options = [...new Set([...values, ...(chosen ? [chosen] : [])])].map(
      (value) => html`<option ${value === chosen ? "selected" : ""}>${value}</option>`,
    );
    return options.length > 0
      ? html`<label>${label} <select name="${name}"><option value="">any</option>${options}</select></label>`
      : "";
  };
  const tags = tagsOf(works).map(({ tag }) => tag);
  return html`<form class="fields" action="/holdings" aria-label="Filter the works">
  ${field("words", "Words")}${field("author", "Author")}${field("since", "Since")}${field("until", "Until")}
  ${choice("kind", "Kind", works.map(({ species }) => species).sort())}${choice("tag", "Tag", tags)}
  <button class="quiet">Filter</button>
</form>`;
}

/** A work that is no longer evidence has a `mark`, and is shown with its warning, as a passage is. */
function row(view: LibraryView, work: Work, mark?: string): Html {
  const copy = textOfWork(view, work)?.copy;
  const pointer = copy && pointerTo("doc", copy.id);
  const link = pointer && (mark ? passageUrl(pointer) : `/read?work=${encodeURIComponent(pointer)}`);
  const title = link ? html`<a href="${link}">${titleOf(work)}</a>` : html`<span>${titleOf(work)}</span>`;
  const authors = work.authors.length > 3 ? `${work.authors[0]} et al.` : work.authors.join("; ");
  const tags = (work.tags ?? []).map(
    (tag) => html` · <a href="/holdings?tag=${encodeURIComponent(tag)}">#${tag}</a>`,
  );
  const original = pointer && !mark ? html` · <a href="${passageUrl(pointer)}">original</a>` : "";
  return html`<li>${title} <span class="meta">${[authors, work.year, publishedIn(work), work.species, !copy && NO_TEXT, mark].filter(Boolean).join(" · ")}${tags}${original}</span></li>`;
}

function setAside(view: LibraryView): Html {
  const quarantined = view.main
    .quarantined()
    .map(({ name, reason }) => html`<li><span>${name}</span> <span class="meta">${reason}</span></li>`);
  const retracted = retractedWorks(view.main).map((one) =>
    row(view, one.work, disclosed(view, describeRetraction(one))),
  );
  return html`${retracted.length > 0 ? html`<h2>No longer evidence</h2><ul class="rows">${retracted}</ul>` : ""}
${quarantined.length > 0 ? html`<h2>In quarantine</h2><ul class="rows">${quarantined}</ul>` : ""}`;
}

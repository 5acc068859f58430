import type { Context, HonoRequest } from "hono";
import { html } from "hono/html";
import { familyOf } from "../../../base/citations/names.ts";
import { CarrelError } from "../../../base/core/errors.ts";
import { count, hyphenated, series } from "../../../base/core/words.ts";
import {
  Browsing,
  browse,
  type Catalogue,
  catalogueOf,
  type DatedCard,
  SORTS,
  type Sort,
  usualOrder,
} from "../../../features/catalogue/browsing.ts";
import { heldWork } from "../../../features/catalogue/dossier.ts";
import { CATALOGUE_FORMATS, worksToExport } from "../../../features/catalogue/exports.ts";
import { creatorsOf } from "../../../features/catalogue/filing.ts";
import { flagCalled } from "../../../features/catalogue/flags.ts";
import { disclosed } from "../../../kernel/disclosure/disclose.ts";
import { retractedWorks } from "../../../kernel/disclosure/retracted.ts";
import { publishedIn } from "../../../kernel/library/description.ts";
import { titleOf, type Work } from "../../../kernel/library/manifest.ts";
import { isSameTag } from "../../../kernel/library/tags.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { download } from "../download.ts";
import { type Html, timeOf, workUrl } from "../layout.ts";
import { pageOf, pager, pagingOf } from "../paging.ts";
import { reading, type Workbench } from "../requests.ts";
import { type Asked, askedIn, browsingIn, catalogueUrl, FILTERS, figure, filterForm } from "./filters.ts";
import { withoutOutcome } from "./outcome.ts";
import { tagManyForm, tick } from "./tag-many.ts";

const WORKS_A_PAGE = 50;
const COLUMNS: Record<Sort, string> = { author: "Author", year: "Year", title: "Title", added: "Added" };

export function listing(view: LibraryView, catalogue: Catalogue, request: HonoRequest): Html {
  if (catalogue.cards.length === 0) return html`<p class="lede">Your library holds no works yet.</p>`;
  const asked = askedIn(request);
  const parsed = Browsing.safeParse(asked);
  if (!parsed.success) {
    const [issue] = parsed.error.issues;
    return filterForm(view, catalogue, asked, { field: String(issue?.path[0]), words: issue?.message ?? "" });
  }
  const { cards, among, undated } = browse(catalogue, parsed.data);
  const paging = pagingOf(withoutOutcome(request), WORKS_A_PAGE);
  const isFiltered = FILTERS.some((name) => asked[name]);
  const order = Object.fromEntries(Object.entries(asked).filter(([name]) => !FILTERS.includes(name)));
  const tag = catalogue.tags.find(([one]) => asked.tag && isSameTag(one, asked.tag))?.[0];
  const pages = pager(
    { ...paging, urlFrom: (skip) => `${paging.urlFrom(skip)}#works` },
    cards.length,
    isFiltered ? "matches" : "works",
  );
  const notes = catalogue.cards.length - among;
  const downloads = CATALOGUE_FORMATS.map(
    ({ name, label }) => html` <a href="${exportUrl(name, asked)}" download>${label}</a>`,
  );
  return html`${filterForm(view, catalogue, asked)}
${
  isFiltered &&
  html`<p class="onward"><b>${figure(cards.length)} of ${figure(among)} works ${cards.length === 1 ? "matches" : "match"}.</b>${
    undated > 0 &&
    html`<span>${count(undated, "more has", "more have")} no year, and could not be placed.</span>`
  }<a href="${catalogueUrl(order)}">Clear the filters</a>${tag && html`<a href="${askUrl(tag)}">Ask about the works tagged “${disclosed(view, tag)}”</a>`}</p>`
}
${tagManyForm(view, catalogue, cards, request)}
${
  cards.length > 0 &&
  html`<div class="list-bar">${pages}<p class="onward"><span>Export ${cards.length === 1 ? "it" : `all ${figure(cards.length)}`}, without your notes:</span>${downloads}</p></div>
<table class="catalogue" aria-label="The works"><thead><tr>${SORTS.map((sort) => heading(sort, parsed.data, asked))}</tr></thead>
<tbody>${pageOf(cards, paging).map((card) => row(view, card, order))}</tbody></table>${cards.length > WORKS_A_PAGE && pages}`
}
${notes > 0 && html`<p class="meta">Your notes on a work are on its page. <a href="/holdings?kind=note">List the notes</a></p>`}`;
}

/** A new conversation that is kept to a tag or a work. */
export function askUrl(works: string): string {
  return `/?only=${encodeURIComponent(works)}`;
}

function heading(sort: Sort, now: Browsing, asked: Asked): Html {
  const isChosen = now.sort === sort;
  const isRising = now.order === "asc";
  const order = isChosen ? (isRising ? "desc" : "asc") : usualOrder(sort);
  return html`<th scope="col" ${isChosen && html`aria-sort="${isRising ? "ascending" : "descending"}"`}><a href="${catalogueUrl({ ...asked, sort, order })}#works">${COLUMNS[sort]}${
    isChosen && html`<span aria-hidden="true"> ${isRising ? "↑" : "↓"}</span>`
  }</a></th>`;
}

function row(view: LibraryView, { id, flags, added, isAttached }: DatedCard, order: Asked): Html {
  const work = heldWork(view, id);
  const retraction = retractedWorks(view.main).find((one) => one.work.id === id);
  const [title, names, place] = disclosed(view, [titleOf(work), shortNames(work), publishedIn(work)]);
  const warnings = flags.map(flagCalled).flatMap(({ warns, label }) => (warns ? label : []));
  if (retraction)
    warnings.unshift(`${flagCalled(retraction.fate).label}: ${disclosed(view, retraction.reason)}`);
  const lack = flags.includes("without-text") && "no text held";
  const tags = (work.tags ?? []).map(
    (tag) => html` <a class="tag" href="${catalogueUrl({ ...order, tag })}">${disclosed(view, tag)}</a>`,
  );
  return html`<tr><td>${names}</td><td>${work.year}</td>
<td><a href="${workUrl(id)}">${retraction ? html`<s>${title}</s>` : title}</a>${!retraction && !isAttached && tick(id, title ?? "")}
<div class="meta">${[work.species, place, lack].filter(Boolean).join(" · ")}${warnings.map((words) => html` <span class="flag">${words}</span>`)}${tags}</div></td>
<td>${added && timeOf(added, "day")}</td></tr>`;
}

function shortNames(work: Work): string {
  const names = creatorsOf(work).map(familyOf);
  const mark = names.length > 0 && work.authors.length === 0 ? " (ed.)" : "";
  return (names.length > 2 ? `${names[0]} et al.` : series(names)) + mark;
}

export function exportUrl(format: string, asked: Asked): string {
  return catalogueUrl({ format, ...asked }, "/holdings/export");
}

/** All the works that the filters give, and not one page of them. */
export function catalogueExport(bench: Workbench): (context: Context) => Promise<Response> {
  return (context) =>
    reading(bench, async (library) => {
      const format = CATALOGUE_FORMATS.find(({ name }) => name === context.req.query("format"));
      if (!format)
        throw new CarrelError("not-found", "There is no such format.", "Choose BibTeX, RIS or CSL-JSON.");
      const asked = browsingIn(context.req);
      const one = context.req.query("work");
      const listed = one ? [heldWork(library, one)] : browse(await catalogueOf(library), asked).cards;
      const notes = context.req.query("notes") !== undefined;
      const works = new Map((await worksToExport(library, { notes })).map((work) => [work.id, work]));
      const { content } = await format.make(listed.flatMap(({ id }) => works.get(id) ?? []));
      const name = hyphenated((one ? works.get(one)?.key : asked.tag) ?? "") || "holdings";
      return download(context, `${name}.${format.extension}`, content);
    });
}

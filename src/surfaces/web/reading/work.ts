import type { HonoRequest } from "hono";
import { html } from "hono/html";
import { CarrelError } from "../../../base/core/errors.ts";
import { pointerTo } from "../../../base/core/pointer.ts";
import type { Span } from "../../../base/core/span.ts";
import { count } from "../../../base/core/words.ts";
import {
  bodyOf,
  pageAt,
  pagesIn,
  type Page as Sheet,
  sectionsIn,
} from "../../../features/reading/outline.ts";
import { partsOf } from "../../../features/reading/parts.ts";
import type { Section } from "../../../features/reading/sections.ts";
import { bytesFor } from "../../../kernel/disclosure/withdrawn.ts";
import { referenceTo } from "../../../kernel/library/citation.ts";
import { titleOf, type Work } from "../../../kernel/library/manifest.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { textOfWork } from "../../../kernel/library/work-names.ts";
import { type Html, type Page, workUrl } from "../layout.ts";
import { reader } from "./reader.ts";
import { anchored } from "./text.ts";

/** A whole work, by its id or by that of one of its access copies. It opens at `?page=` of the file, or `?at=` a byte. */
export function workPage(view: LibraryView, request: HonoRequest<"/read/:id">): Page {
  const id = request.param("id");
  const work = view.main.manifest.works.get(id);
  const source = work ? textOfWork(view, work) : view.main.held(id);
  if (work && !source) return withoutText(view.main.corrected(work));
  const pointer = pointerTo("doc", source?.copy.id ?? "");
  const bytes = source && bytesFor("person", view, pointer);
  if (!source || !bytes)
    throw new CarrelError("not-found", "The library holds no such work.", "Look for it under Holdings.");
  const copy = bytes.toString();
  const [pages, sections] = [pagesIn(copy), sectionsIn(copy)];
  const parts = partsOf(bytes, bodyOf(copy), pages);
  const asked = pages.findLast(({ sheet }) => sheet <= Number(request.query("page")));
  const offset = asked?.start ?? (Number(request.query("at")) || 0);
  const place = Math.max(
    0,
    parts.findLastIndex(({ start }) => start <= offset),
  );
  const part = parts[place] ?? bodyOf(copy);
  const reference = referenceTo(view, pointer);
  const turning = pager(parts, place, pages);
  const words = anchored(
    bytes,
    part,
    sections.map(({ start }) => start),
  );
  const body = reader(view, {
    reference,
    source,
    pages,
    start: part.start,
    text: html`${turning}<div class="words source">${words}</div>${parts.length > 1 && turning}`,
    sheet: pageAt({ pages }, offset)?.sheet ?? 1,
    asText: request.query("view") === "text",
    quoted: null,
    outline: outline(sections, pages),
  });
  return { title: reference.title, place: "Holdings", body, wide: true };
}

function withoutText(work: Work): Page {
  const body = html`<h1>${titleOf(work)}</h1>
<p class="lede">The library has the record of this work, and no text of it to read.</p>
<p class="onward"><a href="${workUrl(work.id)}">See its record</a><a href="/holdings/add">Add its file</a></p>`;
  return { title: titleOf(work), place: "Holdings", body };
}

function pager(parts: Span[], place: number, pages: Sheet[]): Html | null {
  const { start = 0, end = 0 } = parts[place] ?? {};
  const shown = pages.filter((page) => start <= page.start && page.start < end);
  if (parts.length === 1 && shown.length === 0) return null;
  const range = parts.length > 1 ? ` (${shown[0]?.sheet} to ${shown.at(-1)?.sheet})` : "";
  const words =
    shown.length > 0
      ? `${shown.length} of ${count(pages.length, "page")}${range}`
      : `Part ${place + 1} of ${parts.length}`;
  const link = (part: Span | undefined, rel: string, name: string): Html | undefined =>
    part && html`<a href="?at=${part.start}&view=text" rel="${rel}">${name}</a>`;
  return html`<p class="pager"><span>${words}</span>${link(parts[place - 1], "prev", "Previous")}${link(parts[place + 1], "next", "Next")}</p>`;
}

function outline(sections: Section[], pages: Sheet[]): Html {
  const top = sections.reduce((least, { depth }) => Math.min(least, depth), Number.POSITIVE_INFINITY);
  const entries = sections.map(({ title, depth, start }) => {
    const page = pageAt({ pages }, start);
    return html`<li data-depth="${Math.min(3, depth - top)}"><a href="?at=${start}&view=text#at-${start}" data-sheet="${page?.sheet}"><span>${title || "Untitled"}</span> <small>${page?.label}</small></a></li>`;
  });
  return html`<details class="outline" open><summary>Outline</summary>${
    entries.length > 0
      ? html`<ol>${entries}</ol>`
      : html`<p class="meta">No headings were found in this work.</p>`
  }</details>`;
}

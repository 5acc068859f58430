import type { HonoRequest } from "hono";
import { html } from "hono/html";
import type { Html } from "./layout.ts";

/** The part of a list that a request asks for. */
export interface Paging {
  skip: number;
  size: number;
  /** The same page, from another place in the list. */
  urlFrom(skip: number): string;
}

/** Two lists on one page need a `parameter` each. In answer to a POST, give the `url` at which the list can be read. */
export function pagingOf(
  request: Pick<HonoRequest, "url">,
  size: number,
  parameter: string = "skip",
): Paging {
  const url = new URL(request.url, "http://localhost");
  const asked = Number(url.searchParams.get(parameter));
  const urlFrom = (skip: number): string => {
    const query = new URLSearchParams(url.search);
    query.set(parameter, String(skip));
    return `${url.pathname}?${query}`;
  };
  return { skip: Number.isSafeInteger(asked) && asked > 0 ? asked : 0, size, urlFrom };
}

export function pageOf<Item>(items: Item[], { skip, size }: Paging): Item[] {
  return items.slice(skip, skip + size);
}

/** Says "N of M", and leads to the rest. `things` is a plural, such as "edges". */
export function pager({ skip, size, urlFrom }: Paging, total: number, things: string): Html | "" {
  if (total === 0) return "";
  const figure = (number: number): string => number.toLocaleString("en");
  const shown = Math.max(0, Math.min(size, total - skip));
  const range = shown > 0 && shown < total ? ` (${figure(skip + 1)} to ${figure(skip + shown)})` : "";
  const back = Math.max(0, Math.min(skip, total) - size);
  return html`<p class="pager"><span>${figure(shown)} of ${figure(total)} ${things}${range}</span>${
    skip > 0 ? html`<a href="${urlFrom(back)}" rel="prev" aria-label="Previous ${things}">Previous</a>` : ""
  }${skip + size < total ? html`<a href="${urlFrom(skip + size)}" rel="next" aria-label="Next ${things}">Next</a>` : ""}</p>`;
}

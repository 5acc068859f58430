import { html } from "hono/html";
import { count, series } from "../../../base/core/words.ts";
import type { Finds, FoundWork } from "../../../features/holdings/fetch/find.ts";
import { disclosed } from "../../../kernel/disclosure/disclose.ts";
import { proposalName } from "../../../kernel/library/proposal-name.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import type { Html } from "../layout.ts";

/** As many as OpenAlex gives at once. */
export const MOST_FROM_EACH = 100;
const MORE_AT_A_TIME = 30;

export function findsList(
  view: LibraryView,
  { works, services }: Finds,
  words: string,
  fromEach: number,
): Html {
  const totals = services.flatMap(({ name, total, listed }) =>
    total === null ? [] : `${listed} of ${total.toLocaleString("en")} results from ${name}`,
  );
  const failed = services.flatMap(({ name, total }) => (total === null ? name : []));
  const hasMore = services.some(({ total }) => (total ?? 0) > fromEach);
  const more =
    fromEach < MOST_FROM_EACH
      ? html`<form method="post" action="/holdings/find" data-updates="found"><input type="hidden" name="words" value="${words}"><input type="hidden" name="most" value="${Math.min(MOST_FROM_EACH, fromEach + MORE_AT_A_TIME)}"><button class="quiet">Show more</button></form>`
      : html`<p class="meta">No more can be listed at once. To reach the rest, add a word, an author or a year.</p>`;
  const said =
    works.length > 0
      ? `${count(works.length, "work")}: ${series(totals)}. They come from outside the library, and are not evidence.`
      : totals.length > 0 && "Nothing was found. Try fewer words, or other ones.";
  return html`${failed.length > 0 ? html`<p class="problem">${series(failed)} gave no answer. Try again later.${failed.includes("OpenAlex") ? " OpenAlex allows only a few searches a day without a key." : ""}</p>` : ""}
${said ? html`<p class="meta">${said}</p>` : ""}<ul class="rows finds">${works.map((work) => row(view, work))}</ul>${hasMore ? more : ""}`;
}

function row(view: LibraryView, found: FoundWork): Html {
  const { work, container, retracted, open, status, proposal, identifier } = disclosed(view, found);
  const standings = {
    held: "You hold it.",
    "without-text": "You hold it, without text.",
    waiting: proposal
      ? html`It waits in <a href="/proposals/${proposal}">${proposalName(view, proposal)}</a>.`
      : "It waits.",
    withdrawn: "You have retracted or superseded it.",
  };
  const add =
    identifier &&
    html`<form method="post" action="/holdings/add" data-intake><input type="hidden" name="identifiers" value="${found.identifier}"><button class="quiet" aria-label="Add ${work}">Add</button></form>`;
  return html`<li><div>${work}<div class="meta">${container && `${container}. `}${retracted ? html`<b>Retracted.</b> ` : ""}${identifier && open ? "Open access. " : ""}${status && standings[status]}</div></div>${add}<div class="reports"></div></li>`;
}

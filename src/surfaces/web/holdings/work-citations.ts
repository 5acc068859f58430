import type { HonoRequest } from "hono";
import { html } from "hono/html";
import { plainText } from "../../../base/core/plain-text.ts";
import type { Citations } from "../../../features/catalogue/dossier.ts";
import { statusMark, statusOf } from "../../../features/map/edges.ts";
import { disclosed, excerptOf } from "../../../kernel/disclosure/disclose.ts";
import { isPersonal, PERSONAL, readAloud } from "../../../kernel/disclosure/personal.ts";
import { lossMark } from "../../../kernel/disclosure/retracted.ts";
import { textFor } from "../../../kernel/disclosure/withdrawn.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { shortSeq } from "../../../kernel/map/filing.ts";
import { type Html, timeOf, turnUrl } from "../layout.ts";
import { type Paging, pageOf, pager, pagingOf } from "../paging.ts";
import { withoutOutcome } from "./outcome.ts";

const ROWS_A_PAGE = 10;

/** One of several lists on a work's page. Its next page opens at the same place. */
export function pagingAt(request: HonoRequest, things: string): Paging {
  const paging = pagingOf(withoutOutcome(request), ROWS_A_PAGE, things);
  return { ...paging, urlFrom: (skip) => `${paging.urlFrom(skip)}#${things}` };
}

export function citations(
  view: LibraryView,
  { replies, edges, drafts, direct }: Citations,
  request: HonoRequest,
): Html {
  const list = <Item>(heading: string, items: Item[], row: (item: Item) => Html): Html | false => {
    const things = heading.toLowerCase();
    const paging = pagingAt(request, things);
    return (
      items.length > 0 &&
      html`<h3 id="${things}">${heading}</h3>${pager(paging, items.length, things)}<ul class="rows">${pageOf(items, paging).map(row)}</ul>`
    );
  };
  const through = (id: string): string => (direct.has(id) ? "" : " · rests on it indirectly");
  const lists = [
    list("Replies", replies, (reply) => {
      const { id, said } = reply;
      const words = excerptOf(view, plainText(textFor("person", view, `turn:${id}`)), 160);
      return html`<li><a href="${turnUrl(reply)}">${words || "A reply that is shown only in its own conversation"}</a> <span class="meta">${timeOf(said)}${through(id)}</span></li>`;
    }),
    list("Edges", edges, (edge) => {
      const [seq, status] = [shortSeq(edge.seq), statusOf(view, edge.hash)];
      const words = isPersonal(view, edge.tuple) ? PERSONAL : disclosed(view, readAloud(view, edge.tuple));
      const proposal = view.state.items.get(`edge:${edge.hash}`)?.proposal;
      const address = view.main.map.get(edge.hash) ? `/map/edges/${seq}` : `/proposals/${proposal}`;
      return html`<li><a href="${address}">${words}${lossMark(view, edge)}</a> <span class="meta">edge ${seq}${statusMark(status)}${through(edge.hash)}</span></li>`;
    }),
    list(
      "Drafts",
      drafts,
      ({ name, version }) =>
        html`<li><a href="/drafts/${encodeURIComponent(name)}">${disclosed(view, name)}</a> <span class="meta">version ${version}</span></li>`,
    ),
  ];
  return html`<section id="citations"><h2>What cites it</h2>${lists.some(Boolean) ? lists : html`<p class="meta">No reply, edge or draft cites it yet.</p>`}</section>`;
}

import type { HonoRequest } from "hono";
import { html } from "hono/html";
import { type Active, conversationsByActivity } from "../../../features/conversation/activity.ts";
import { titleOfConversation } from "../../../features/conversation/conversations.ts";
import { conversationsCalled, snippetOfTurn, turnsWith } from "../../../features/search/conversations.ts";
import { personalNodes } from "../../../kernel/disclosure/personal.ts";
import type { Library } from "../../../kernel/library/library.ts";
import type { Turn } from "../../../kernel/record/rows.ts";
import { type Html, type Page, timeOf } from "../layout.ts";
import { pageOf, pager, pagingOf } from "../paging.ts";

const BESIDE = 20;
const LISTED = 40;
const HITS = 20;
const QUERY_CHARACTERS = 200;

/** The latest conversations: beside the chat where there is room, and else below a new one. */
export function recentConversations(library: Library, current: string | null): Html {
  const all = conversationsByActivity(library);
  const shown = all.slice(0, BESIDE);
  const list = html`${searchForm("")}${rows(library, shown, current)}
<p class="pager"><span>${shown.length} of ${all.length.toLocaleString("en")} conversations</span>${all.length > shown.length && html`<a href="/conversations">See all</a>`}</p>`;
  return html`<nav id="conversations" aria-label="Conversations" class="${current ? "beside" : ""}" data-kept ${current || all.length > 0 ? "" : "hidden"}>
  <div class="top"><h2>Conversations</h2>${current && html`<a href="/" aria-label="New conversation">+ New</a>`}</div>
  <div>${all.length > 0 && list}</div>
</nav>`;
}

export function conversationsPage(library: Library, request: HonoRequest): Page {
  const query = (request.query("q") ?? "").trim().slice(0, QUERY_CHARACTERS);
  const body = html`<div class="conversations">
<h1>Conversations</h1>
<p class="onward"><a href="/">New conversation</a>${query && html`<a href="/conversations">All conversations</a>`}</p>
${searchForm(query)}
${query ? found(library, request, query) : everyOne(library, request)}
</div>`;
  return { title: query ? `${query} · Conversations` : "Conversations", place: "Chat", body };
}

function everyOne(library: Library, request: HonoRequest): Html {
  const [all, paging] = [conversationsByActivity(library), pagingOf(request, LISTED)];
  if (all.length === 0) return html`<p>There are none yet.</p>`;
  return html`${rows(library, pageOf(all, paging), null)}${pager(paging, all.length, "conversations")}`;
}

function found(library: Library, request: HonoRequest, query: string): Html {
  const [called, turns] = [conversationsCalled(library, query), turnsWith(library, query)];
  const [names, words] = [pagingOf(request, HITS / 4, "names"), pagingOf(request, HITS)];
  const hits = pageOf(turns, words).flatMap((id) => library.state.turns.get(id) ?? []);
  return html`${called.length + turns.length === 0 && html`<p>No conversation has all of those words. Try fewer.</p>`}
${called.length > 0 && html`<h2>In their names</h2>${rows(library, pageOf(called, names), null)}${pager(names, called.length, "conversations")}`}
${turns.length > 0 && html`<h2>In what was said</h2><ul class="rows hits">${hits.map((turn) => hit(library, query, turn))}</ul>${pager(words, turns.length, "turns")}`}
${personalNodes(library).length > 0 && html`<p class="meta">Turns about personal matters are not searched.</p>`}`;
}

function hit(library: Library, query: string, { id, conversation, actor, kind, said }: Turn): Html {
  const speaker = kind === "reply" ? `The ${actor.name}` : actor.name;
  return html`<li><a href="/c/${conversation}#${id}">${titleOfConversation(library, conversation)}</a>
<span class="meta">${speaker} · ${id} · ${timeOf(said)}</span>
<p>${snippetOfTurn(library, query, id)}</p></li>`;
}

function rows(library: Library, listed: Active[], current: string | null): Html {
  const row = ({ id, last }: Active): Html =>
    html`<li><a href="/c/${id}" aria-current="${id === current ? "page" : "false"}">${titleOfConversation(library, id)}</a> <span class="meta">${timeOf(last)}</span></li>`;
  return html`<ul class="rows">${listed.map(row)}</ul>`;
}

function searchForm(query: string): Html {
  return html`<form class="inline" role="search" aria-label="Conversations" action="/conversations">
  <input type="search" name="q" value="${query}" aria-label="Search conversations" placeholder="Names and words" maxlength="${QUERY_CHARACTERS}">
  <button class="quiet">Search</button>
</form>`;
}

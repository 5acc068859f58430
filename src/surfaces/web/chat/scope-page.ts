import type { Hono, HonoRequest } from "hono";
import { html } from "hono/html";
import { z } from "zod";
import { conversationNamed } from "../../../features/conversation/local-turn.ts";
import { worksMatching } from "../../../features/scope/choices.ts";
import { keepConversationTo } from "../../../features/scope/keep.ts";
import { scopeNamed } from "../../../features/scope/named.ts";
import { disclosed } from "../../../kernel/disclosure/disclose.ts";
import { describeWork } from "../../../kernel/library/citation.ts";
import type { Library } from "../../../kernel/library/library.ts";
import type { Work } from "../../../kernel/library/manifest.ts";
import { tagsOf } from "../../../kernel/library/tags.ts";
import type { Html, Page } from "../layout.ts";
import { pageOf, pager, pagingOf } from "../paging.ts";
import { blaming, formOf, Mistake, showing, type Workbench, writing } from "../requests.ts";
import { chatUrl, describeScope, type Place, queryOf, scopeOf } from "./scope.ts";

const LISTED = 15;
/** Their ids must fit in an address. */
const MOST_TICKED = 100;

const Choice = z.object({
  conversation: z.string().optional(),
  only: z.string().optional(),
  act: z.enum(["search", "works", "tag", "lift"]),
  tag: z.string().default(""),
  q: z.string().max(200).default(""),
  "work[]": z
    .array(z.string())
    .max(MOST_TICKED, `Tick at most ${MOST_TICKED} works. For more, give them a tag in Holdings.`)
    .default([]),
});

export function scopePages(app: Hono, bench: Workbench): void {
  app.get("/scope", showing(bench, scopePage));

  app.post("/scope", async (context) => {
    const { conversation, only, act, tag, q, "work[]": works } = await formOf(context.req, Choice);
    if (act === "search") {
      const place = { ...(conversation && { conversation }), ...(only && { only }) };
      return context.redirect(`/scope?${new URLSearchParams({ ...place, q, ticked: works.join(";") })}`, 303);
    }
    const written = { lift: "off", tag, works: works.join(";") }[act];
    if (!written) throw new Mistake(act, act === "tag" ? "Choose a tag." : "Tick at least one work.");
    const url = await writing(bench, async (session) => {
      const { library } = session;
      const scope = await blaming(act, () => scopeNamed(library, written));
      if (!conversation) return chatUrl({ only: scope ? written : "" });
      const known = conversationNamed(library.state, conversation, "");
      await keepConversationTo(session, known.id, scope);
      return chatUrl({ conversation: known });
    });
    return context.redirect(url, 303);
  });
}

function scopePage(library: Library, request: HonoRequest): Page {
  const { conversation, only = "", q = "", ticked } = request.query();
  const place: Place = conversation
    ? { conversation: conversationNamed(library.state, conversation, "") }
    : { only };
  const scope = scopeOf(library, place);
  const now: { tag?: string; works?: string[] } = scope && scope !== "unknown" ? scope : {};
  const chosen = new Set(ticked?.split(";") ?? now.works);
  const all = library.main.works();
  const form = (fields: Html): Html =>
    html`<form class="inline" method="post" action="/scope">${Object.entries(queryOf(place)).map(
      ([name, value]) => html`<input type="hidden" name="${name}" value="${value}">`,
    )}${fields}</form>`;
  const tags = tagsOf(all).map(
    ({ tag, works }) =>
      html`<option value="${tag}" ${tag === now.tag ? "selected" : ""}>${disclosed(library, tag)} (${works})</option>`,
  );
  const byTag = html`<select name="tag" aria-label="Tag"><option value="">Choose a tag</option>${tags}</select>
<button name="act" value="tag">Keep to this tag</button>`;

  const [matching, paging] = [worksMatching(all, q), pagingOf(request, LISTED)];
  const shown = pageOf(matching, paging);
  const elsewhere = all.filter((work) => chosen.has(work.id) && !shown.includes(work));
  const boxes = (works: Work[]): Html[] =>
    works.map(
      (work) =>
        html`<li><label><input type="checkbox" name="work[]" value="${work.id}" ${chosen.has(work.id) ? "checked" : ""}><span>${disclosed(library, describeWork(work, 160))}</span></label></li>`,
    );
  const byWork = html`<input type="search" name="q" value="${q}" aria-label="Find works" placeholder="Author, title or year" maxlength="200">
<button class="quiet" name="act" value="search">Find</button>
<div class="choices">
  ${matching.length > 0 ? html`<ul class="rows">${boxes(shown)}</ul>` : html`<p>No work has all of those words.</p>`}
  ${pager(paging, matching.length, "works")}
  ${elsewhere.length > 0 && html`<h3>Also ticked</h3><ul class="rows">${boxes(elsewhere)}</ul>`}
</div>
<div class="keep"><button name="act" value="works">Keep to the ticked works</button></div>`;

  const body = html`<div id="scope-choice">
<h1>What should replies draw on?</h1>
<p class="lede">${describeScope(library, place).words}</p>
<p class="onward"><a href="${chatUrl(place)}">Back to the conversation</a></p>
${scope && form(html`<button class="quiet" name="act" value="lift">Use the whole library</button>`)}
<h2>The works with a tag</h2>
${tags.length > 0 ? form(byTag) : html`<p class="meta">No work has a tag yet. Give one on a work's page, in <a href="/holdings">Holdings</a>.</p>`}
<h2>Some works</h2>
${all.length > 0 ? form(byWork) : html`<p class="meta">The shelves are empty.</p>`}
</div>`;
  return { title: "Choose works", place: "Chat", body };
}

import type { Context, HonoRequest } from "hono";
import { html } from "hono/html";
import { z } from "zod";
import { count } from "../../../base/core/words.ts";
import { browse, type Catalogue, catalogueOf } from "../../../features/catalogue/browsing.ts";
import type { Card } from "../../../features/catalogue/cards.ts";
import { setTag } from "../../../features/catalogue/editing.ts";
import { isPersonalText } from "../../../kernel/disclosure/personal.ts";
import { TAG_CHARACTERS } from "../../../kernel/library/tags.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import type { Html } from "../layout.ts";
import { blaming, formOf, Mistake, type Workbench, writing } from "../requests.ts";
import { browsingIn, figure } from "./filters.ts";
import { outcome, withoutOutcome } from "./outcome.ts";

const Tagging = z.object({
  tag: z.string().trim().min(1, "Type a tag."),
  /** `ticked`, or how many works the whole list had when she saw it. */
  which: z.string(),
  "work[]": z.array(z.string()).default([]),
  act: z.enum(["tag", "untag"]).default("tag"),
});

/** Neither a retracted work nor her note on a work takes a tag. */
export function taggable<One extends Card>({ main }: LibraryView, cards: One[]): One[] {
  const withdrawn = new Set(main.manifest.tombstones.all().map(({ id }) => id));
  return cards.filter(({ id, isAttached }) => !isAttached && !withdrawn.has(id));
}

export function tick(id: string, title: string): Html {
  return html`<input class="tick" type="checkbox" form="tag-many" name="work[]" value="${id}" aria-label="Tick ${title}">`;
}

export function knownTags(view: LibraryView, tags: string[]): Html {
  const offered = tags.filter((tag) => !isPersonalText(view, tag));
  return html`<datalist id="known-tags">${offered.map((tag) => html`<option value="${tag}"></option>`)}</datalist>`;
}

export function tagManyForm(
  view: LibraryView,
  { tags }: Catalogue,
  cards: Card[],
  request: HonoRequest,
): Html {
  const all = taggable(view, cards).length;
  const act = request.query("done");
  const works = count(Number(request.query("chosen")) || 0, "work");
  const done = act && outcome(view, request, `The tag is ${act === "tag" ? "on" : "off"} ${works}.`);
  if (all === 0) return html`${done}`;
  const others = cards.length - all;
  return html`${done}<details class="tag-many"><summary>Tag several works</summary>
<form id="tag-many" class="inline" method="post" action="/holdings/tag${new URL(withoutOutcome(request).url).search}" data-updates="listed">
<input name="tag" list="known-tags" maxlength="${TAG_CHARACTERS}" aria-label="The tag" placeholder="A tag, new or old" autocomplete="off">
<select name="which" aria-label="Which works"><option value="ticked">Those that I tick below</option><option value="${all}">All ${figure(all)} in this list</option></select>
<button class="quiet" name="act" value="tag">Add the tag</button><button class="quiet" name="act" value="untag">Take it off</button>${knownTags(
    view,
    tags.map(([tag]) => tag),
  )}</form>
${others > 0 && html`<p class="meta">${count(others, "more is", "more are")} in the list, but a retracted work or a note on a work takes no tag.</p>`}</details>`;
}

export function tagMany(bench: Workbench): (context: Context) => Promise<Response> {
  return async (context) => {
    const { tag, which, "work[]": ticked, act } = await formOf(context.req, Tagging);
    const query = new URL(context.req.url).searchParams;
    await writing(bench, async (session) => {
      const { library } = session;
      const listed = async (): Promise<string[]> =>
        taggable(library, browse(await catalogueOf(library), browsingIn(context.req)).cards).map(
          ({ id }) => id,
        );
      const ids = which === "ticked" ? [...new Set(ticked)] : await listed();
      if (which === "ticked" && ids.length === 0) throw new Mistake("which", "Tick some works first.");
      // A list is empty once the tag by which it is filtered has come off.
      if (which !== "ticked" && ids.length > 0 && ids.length !== Number(which))
        throw new Mistake("which", "The list has changed since you opened it. Load the page again.");
      const waiting = await blaming("tag", () => setTag(session, ids, tag, act === "untag"));
      query.set("done", act);
      query.set("chosen", String(ids.length));
      if (waiting) query.set("proposal", String(waiting));
    });
    return context.redirect(`/holdings?${query}`, 303);
  };
}

import type { Hono } from "hono";
import { html } from "hono/html";
import { z } from "zod";
import { Oid } from "../../../base/core/hash.ts";
import { press } from "../../../features/conversation/press.ts";
import type { Library } from "../../../kernel/library/library.ts";
import { type Html, reasonField } from "../layout.ts";
import { formOf, type Workbench, writing } from "../requests.ts";

const Ratification = z.object({ commit: Oid, reason: z.string().trim().min(1, "Say why you accept it.") });

export function ratifyRoute(app: Hono, bench: Workbench): void {
  app.post("/ratify", async (context) => {
    const { commit, reason } = await formOf(context.req, Ratification);
    await writing(bench, (session) => press(session, `/ratify ${commit} ${reason}`));
    return context.redirect("/proposals?ratified", 303);
  });
}

/** Whether proposals are held up by a change to `main` that she can approve here. */
export function isHeldUp({ forge, state, mainIsRewritten }: Library): boolean {
  return !forge && (mainIsRewritten || state.standing.get().foreign !== null);
}

export function ratifying(library: Library): Html | "" {
  const { home, mainIsRewritten } = library;
  if (!isHeldUp(library)) return "";
  const what = mainIsRewritten
    ? "The library's history was changed outside Carrel, and no longer holds all that you approved. If that was a mistake, undo it in the program that made the change. If you meant it, accept the library as it is now."
    : "The library was changed in a way that you have not approved. If you have read the change and want it, accept the library as it is now.";
  return html`<div class="problem"><p>${what} Until then, no proposal can be merged.</p>
<form class="inline" method="post" action="/ratify" novalidate><input type="hidden" name="commit" value="${home.tip("main")}">${reasonField("Why accept it?", true)}<button>Accept it as it is</button></form></div>`;
}

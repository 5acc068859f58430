import type { Hono, HonoRequest } from "hono";
import { html } from "hono/html";
import { CarrelError } from "../../../base/core/errors.ts";
import { count } from "../../../base/core/words.ts";
import { callsBehind, whatItSaw } from "../../../features/custody/seen.ts";
import type { Library } from "../../../kernel/library/library.ts";
import type { SectionKind } from "../../../kernel/record/call-manifest.ts";
import { type Page, timeOf } from "../layout.ts";
import { reading, showing, type Workbench } from "../requests.ts";

const SECTIONS: Record<SectionKind, { name: string; open?: true }> = {
  tools: { name: "Its tools" },
  schema: { name: "The form of its answer" },
  system: { name: "Its prompt" },
  user: { name: "Said to it", open: true },
  assistant: { name: "What it had said before" },
  carry: { name: "Its own last step" },
  "tool-result": { name: "What a tool gave it", open: true },
};

export function seenPages(app: Hono, bench: Workbench): void {
  app.get("/seen/:turn", showing(bench, seenPage));
  app.get("/seen/:turn/:call/:picture", async (context) => {
    const png = await reading(bench, (library) => pictureSeen(library, context.req.param()));
    return context.body(new Uint8Array(png), 200, { "content-type": "image/png" });
  });
}

async function pictureSeen(
  library: Library,
  asked: Record<"turn" | "call" | "picture", string>,
): Promise<Buffer> {
  const turn = library.state.turns.get(asked.turn);
  const isBehind = turn && callsBehind(library, turn).some(({ manifest }) => manifest === asked.call);
  const sections = isBehind ? (await whatItSaw(library, turn, asked.call)).sections : [];
  const picture = sections.flatMap(({ pictures = [] }) => pictures).find(({ id }) => id === asked.picture);
  if (picture) return picture.png;
  throw new CarrelError("not-found", "There is no picture to show.", "Its turn may have been withheld.");
}

async function seenPage(library: Library, request: HonoRequest<"/seen/:turn">): Promise<Page> {
  const id = request.param("turn");
  const place = Number(request.query("call")) || 0;
  const turn = library.state.turns.get(id);
  const calls = turn ? callsBehind(library, turn) : [];
  const call = calls[place];
  if (!turn || !call)
    throw new CarrelError("not-found", "There is no call to show.", "Its turn may have been withheld.");
  const { manifest, sections, altered } = await whatItSaw(library, turn, call.manifest);
  const tabs = calls.map(
    ({ role }, other) =>
      html`<a href="/seen/${id}?call=${other}" aria-current="${String(other === place)}">${role}</a>`,
  );
  const body = html`<h1>What it saw</h1>
<nav class="tabs" aria-label="The calls behind ${id}">${tabs}</nav>
<p class="meta">${manifest.binding} · ${timeOf(manifest.time)} · ${manifest.outcome}${manifest.usage && ` · ${count(manifest.usage.input, "token")} in`}.
Rebuilt from the record, and its hash matches that of the request.${altered ? " Withheld words and personal matters are left out here." : ""}</p>
${sections.map(({ kind, text, pictures }) => html`<details class="section" ${SECTIONS[kind].open ? "open" : ""}><summary>${SECTIONS[kind].name}</summary><pre>${text}</pre>${pictures?.map((picture) => html`<img alt="The picture as it was shown" src="/seen/${id}/${call.manifest}/${picture.id}">`)}</details>`)}`;
  return { title: "What it saw", place: "Chat", body };
}

import type { Hono, HonoRequest } from "hono";
import { html } from "hono/html";
import { pagesIn } from "../../../features/reading/outline.ts";
import { quotedPages } from "../../../features/reading/quoted-pages.ts";
import type { Library } from "../../../kernel/library/library.ts";
import { masterOf } from "../../../kernel/library/master.ts";
import { type Html, type Page, passageUrl } from "../layout.ts";
import { reading, showing, type Workbench } from "../requests.ts";
import { passageAt } from "./passage.ts";
import { reader } from "./reader.ts";
import { highlighted } from "./text.ts";
import { workPage } from "./work.ts";

export function passagePages(app: Hono, bench: Workbench): void {
  app.get("/passage", showing(bench, passagePage));
  app.get("/read/:id", showing(bench, workPage));

  app.get("/masters/:id", async (context) => {
    const { name, content } = await reading(bench, (library) => masterOf(library, context.req.param("id")));
    // A held web page would run as one of ours, so only a PDF is shown, and all else is saved.
    const isPdf = content.subarray(0, 1024).includes("%PDF-");
    return context.body(new Uint8Array(content), 200, {
      "content-type": isPdf ? "application/pdf" : "application/octet-stream",
      "content-disposition": `${isPdf ? "inline" : "attachment"}; filename*=UTF-8''${encodeURIComponent(name).replace(/['()*]/g, "_")}`,
    });
  });
}

function passagePage(library: Library, request: HonoRequest): Page {
  const { reference, source, bytes, shown, marked, beginning, onward } = passageAt(
    library,
    request.query("at") ?? "",
  );
  const pages = source ? pagesIn(bytes.toString()) : [];
  const quoted = marked.start < marked.end ? quotedPages(bytes, pages, marked) : null;
  const link = (pointer: string | null, name: string): Html | null =>
    pointer === null
      ? null
      : html`<p class="onward"><a href="${passageUrl(pointer)}&view=text">${name}</a></p>`;
  const body = reader(library, {
    reference,
    source,
    pages,
    start: shown.start,
    text: html`${link(beginning, "From the beginning")}<div class="words source">${highlighted(bytes, shown, marked)}</div>${link(onward, "Read on")}`,
    sheet: quoted?.[0]?.sheet ?? reference.sheet ?? 1,
    asText: request.query("view") === "text",
    quoted,
  });
  return { title: reference.title, place: "Holdings", body };
}

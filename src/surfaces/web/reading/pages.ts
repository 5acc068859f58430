import type { Hono, HonoRequest } from "hono";
import { html, raw } from "hono/html";
import { markdownHtml } from "../../../base/core/markdown-html.ts";
import { pointerTo } from "../../../base/core/pointer.ts";
import { printedPage } from "../../../base/core/printed-pages.ts";
import { disclosed } from "../../../kernel/disclosure/disclose.ts";
import { describeRetraction } from "../../../kernel/disclosure/retracted.ts";
import { bytesFor } from "../../../kernel/disclosure/withdrawn.ts";
import type { Library } from "../../../kernel/library/library.ts";
import { masterOf } from "../../../kernel/library/master.ts";
import { type Html, type Page, passageUrl } from "../layout.ts";
import { reading, showing, type Workbench } from "../requests.ts";
import { type Passage, passageAt } from "./passage.ts";

/** Two characters that Unicode sets aside for a program's own use. They carry the highlight through the Markdown. */
const [OPEN, CLOSE] = ["\ufdd0", "\ufdd1"];

export function passagePages(app: Hono, bench: Workbench): void {
  app.get("/passage", showing(bench, passagePage));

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
  const passage = passageAt(library, request.query("at") ?? "");
  const { reference, source, isPdf, beginning, onward } = passage;
  const { title, byline, page, sheet } = reference;
  const copy = (source && bytesFor("person", library, pointerTo("doc", source.copy.id))) || Buffer.alloc(0);
  const master =
    source &&
    (isPdf
      ? html`<a href="/masters/${source.file.id}#page=${sheet ?? 1}" target="_blank">Open the PDF${page && ` at page ${page}`}</a>`
      : html`<a href="/masters/${source.file.id}">Save ${source.file.name}</a>`);
  const body = html`<div class="running-head"><h1>${title}</h1>
<p class="onward">${byline && html`<span>${byline}</span>`}${master}${beginning && html`<a href="${passageUrl(beginning)}">From the beginning</a>`}</p></div>
${reference.retraction && html`<p class="problem">It is no evidence. It was ${disclosed(library, describeRetraction(reference.retraction))}</p>`}
<div class="words source">${highlighted(passage, copy)}</div>
${onward && html`<p><a href="${passageUrl(onward)}">Read on</a></p>`}`;
  return { title, place: "Holdings", body };
}

function highlighted({ before, marked, after }: Passage, copy: Buffer): Html {
  const clean = (text: string): string => text.replace(/[\ufdd0\ufdd1]/g, "");
  // Line by line, and after each line's own Markdown, so that no highlight runs from one block into the next.
  const lit = clean(marked).replace(
    /^(?!<!-- page )((?:[ \t>]|[-*+#]+ |\d+\. )*)(\S.*)$/gm,
    `$1${OPEN}$2${CLOSE}`,
  );
  const markdown = `${clean(before)}${lit}${clean(after)}`.replace(
    /^<!-- page (\d+) -->$/gm,
    (_, sheet: string) => `\n*— page ${printedPage(copy, Number(sheet))} —*\n`,
  );
  return raw(
    markdownHtml(markdown, { headingLevel: 2 }).replaceAll(OPEN, "<mark>").replaceAll(CLOSE, "</mark>"),
  );
}

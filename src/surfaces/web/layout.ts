import { basename } from "node:path";
import { html, raw } from "hono/html";
import type { HtmlEscapedString } from "hono/utils/html";
import { markdownHtml } from "../../base/core/markdown-html.ts";
import { upkeepTrouble } from "../../features/upkeep/background.ts";
import { disclosed } from "../../kernel/disclosure/disclose.ts";
import { describeReference, referenceTo } from "../../kernel/library/citation.ts";
import type { Library } from "../../kernel/library/library.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import { type Operation, operationsOn } from "../../kernel/operations/operation.ts";
import type { Turn } from "../../kernel/record/rows.ts";
import { linkCommands } from "./ways/mentions.ts";
import { slashCommandUrl } from "./ways/ways.ts";

/** Made only by `html`, which escapes all that is put into it, and by `markdownHtml`. */
export type Html = HtmlEscapedString | Promise<HtmlEscapedString>;

const PLACES = {
  Chat: "/",
  Holdings: "/holdings",
  Map: "/map",
  Writing: "/drafts",
  Models: "/models",
  Upkeep: "/upkeep",
};

export interface Page {
  title: string;
  place?: string;
  body: Html;
  wide?: boolean;
}

export function page(library: Library | null, { title, place, body, wide }: Page): Html {
  const derived = library ? operationsOn(library.state.features, "web") : [];
  const link = ([name, path]: (string | undefined)[]): Html =>
    html`<a href="${path}" aria-current="${name === place ? "page" : "false"}">${name}</a>`;
  const places = Object.entries(PLACES).map(link);
  const more = [
    ["What to read next", "/frontier"],
    ...derived.map((one) => [one.on.web?.title, pathOf(one)]),
  ];
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>${title} · Carrel</title>
<link rel="icon" href="/assets/icon.svg">
<link rel="stylesheet" href="/assets/workbench.css">
<link rel="stylesheet" href="/assets/maths.css">
<script type="module" src="/assets/workbench.js"></script>
</head>
<body>
<a class="skip" href="#main">Skip to the page</a>
<header class="masthead">
  <a class="brand" href="/">Carrel <span>${library && basename(library.repository.dir)}</span></a>
  <nav aria-label="The library">${places}</nav>
  ${library && badges(library)}
  <button class="link more" popovertarget="more">More</button>
  <div id="more" popover>${more.map(link)}</div>
</header>
<main id="main" class="${wide ? "wide" : "narrow"}" tabindex="-1">${library && trouble(library)}${body}</main>
<dialog id="panel" aria-label="Details">
  <form method="dialog"><button class="quiet">Close</button></form>
  <div id="panel-body" tabindex="-1"></div>
</dialog>
</body>
</html>`;
}

function trouble(library: Library): Html | null {
  const words = upkeepTrouble(library);
  return words ? html`<div class="problem" role="status">${notice(library, words)}</div>` : null;
}

export function badges({ state }: LibraryView): Html {
  const { findings, proposals } = state.tally();
  const badge = (number: number): Html =>
    html`<span class="badge ${number > 0 ? "lit" : ""}">${number}</span>`;
  return html`<div id="badges">
  <a href="/proposals">Proposals ${badge(proposals)}</a>
  <form method="post" action="/findings" data-panel><button class="link">Findings ${badge(findings)}</button></form>
</div>`;
}

/** The browser shows it in her own time zone. */
export function timeOf(utc: string, part: "day" | "minute" = "minute"): Html {
  return part === "day"
    ? html`<time datetime="${utc}" data-day>${utc.slice(0, 10)}</time>`
    : html`<time datetime="${utc}">${utc.slice(0, 10)} ${utc.slice(11, 16)} UTC</time>`;
}

export function workUrl(id: string): string {
  return `/works/${encodeURIComponent(id)}`;
}

/** A turn that a retry or an edit has replaced is no longer on its conversation's page, so it is shown alone. */
export function turnUrl({ id, conversation, replacedBy }: Turn): string {
  return replacedBy ? passageUrl(`turn:${id}`) : `/c/${conversation.replace(/\/.*/, "")}#${id}`;
}

export function passageUrl(pointer: string): string {
  return `/passage?at=${encodeURIComponent(pointer)}`;
}

export function citation(view: LibraryView, pointer: string): Html {
  const words = disclosed(view, describeReference(referenceTo(view, pointer)));
  return html`<a href="${passageUrl(pointer)}">${words}</a>`;
}

/** Markdown that a person or a model wrote. */
export function prose(markdown: string): Html {
  return raw(markdownHtml(markdown));
}

/** Markdown that code wrote, in which a pointer leads to its passage, and a command to its page. Without a library, no name is taken out. */
export function notice(view: LibraryView | null, markdown: string, headingLevel: number = 3): Html {
  const linkForCode = (code: string): string | null =>
    /^(doc:[0-9a-f]{8,64}|turn:t\d+)(#\d+-\d+)?$/.test(code) ? passageUrl(code) : slashCommandUrl(code);
  return raw(
    markdownHtml(view ? disclosed(view, markdown) : markdown, {
      headingLevel,
      linkForCode,
      finish: linkCommands,
    }),
  );
}

export function quotation(view: LibraryView, pointer: string, words: string): Html {
  return html`<figure class="quotation"><blockquote>${disclosed(view, words)}</blockquote><figcaption>${citation(view, pointer)}</figcaption></figure>`;
}

/** Every change asks why. */
export function reasonField(label: string, required: boolean): Html {
  return html`<input name="reason" aria-label="${label}" placeholder="${label}" maxlength="500" autocomplete="off" ${required ? "required" : ""}>`;
}

export function pathOf({ name }: Operation): string {
  return `/${name.replaceAll(" ", "/")}`;
}

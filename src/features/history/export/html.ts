import type { Element, ElementContent, Properties } from "hast";
import { toHtml } from "hast-util-to-html";
import { markdownHtml } from "../../../base/core/markdown-html.ts";
import { MATHS_STYLE } from "../../../base/core/maths/style.ts";
import type { Passage, ShownTurn, Transcript } from "./transcript.ts";

/** The exported page's whole style sheet. It names only fonts that the reader's machine may already have. */
const STYLE = `
:root { color-scheme: light dark; --paper: #fcfaf5; --ink: #26221c; --quiet: #655d50; --rule: #ddd5c5;
  --wash: #f3eee2; --accent: #7d3520; --sans: system-ui, "Segoe UI", Helvetica, Arial, sans-serif }
@media screen and (prefers-color-scheme: dark) {
  :root { --paper: #1d1b18; --ink: #e8e2d6; --quiet: #aba292; --rule: #3e3931; --wash: #282520; --accent: #e5a58a }
}
body { margin: 0; background: var(--paper); color: var(--ink); overflow-wrap: break-word;
  font: 1.125rem/1.6 "Iowan Old Style", Charter, "Palatino Linotype", Georgia, serif }
main { max-width: 40rem; margin: 0 auto; padding: 3rem 1.25rem 5rem }
h1 { margin: 0 0 .5rem; font-size: 2rem; font-weight: 500; line-height: 1.2 }
h2 { margin: 0; font: 600 .95rem/1.5 var(--sans); color: var(--accent) }
h3, h4, h5, h6 { margin: 1.4em 0 .4em; font-size: 1.05em; line-height: 1.3 }
a { color: var(--accent); text-underline-offset: .15em }
article { margin-top: 2rem; padding-top: 1.25rem; border-top: 1px solid var(--rule) }
article > header { display: flex; flex-wrap: wrap; align-items: baseline; gap: 0 .75rem }
.details, figcaption { margin: 0; font: .8rem/1.5 var(--sans); color: var(--quiet) }
.person .words p { white-space: pre-line }
.score { margin: 1rem 0; padding: .05rem 1rem; border-radius: .3rem; background: var(--wash); font: .875rem/1.5 var(--sans) }
blockquote, figure { margin: 1rem 0; padding-left: 1rem; border-left: 2px solid var(--rule) }
figure:target { border-color: var(--accent); background: var(--wash) }
figure blockquote { margin: 0 0 .3rem; padding: 0; border: 0; font-size: .92em }
figcaption code { display: block; overflow-wrap: anywhere }
code { font: .85em ui-monospace, Menlo, Consolas, monospace }
pre { padding: .75rem 1rem; background: var(--wash); line-height: 1.4; white-space: pre-wrap }
table { display: block; overflow-x: auto; border-collapse: collapse; font-size: .9em }
th, td { padding: .3rem .7rem; border-bottom: 1px solid var(--rule) }
th:not([align]) { text-align: start }
@page { margin: 22mm }
@media print {
  :root { --paper: #fff; --ink: #000; --accent: #000; --wash: transparent }
  body { font-size: 11pt }
  main { max-width: none; padding: 0 }
  p { orphans: 3; widows: 3 }
  header, h3, h4 { break-after: avoid }
  header, figure, tr { break-inside: avoid }
  table { display: table }
  .score, pre { border: 1px solid var(--rule) }
  a { text-decoration: none }
  a[href^="http"]::after { content: " <" attr(href) ">"; font-size: .8em; overflow-wrap: anywhere }
}
`;

/** A second guard: were anything to slip past `markdownHtml`, the browser would neither run nor fetch it. */
const POLICY = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";

type Child = ElementContent | string | false;

export function transcriptHtml({ title, summary, turns }: Transcript): string {
  const head = element("head", {}, [
    element("meta", { charSet: "utf-8" }),
    element("meta", { httpEquiv: ["Content-Security-Policy"], content: POLICY }),
    element("meta", { name: "viewport", content: "width=device-width, initial-scale=1" }),
    element("title", {}, [title]),
    element("style", {}, [STYLE, MATHS_STYLE]),
  ]);
  const heading = element("header", {}, [element("h1", { dir: "auto" }, [title]), details(summary)]);
  const body = element("body", {}, [element("main", {}, [heading, ...turns.map(turnElement)])]);
  return `<!doctype html>\n${toHtml(element("html", { lang: "en" }, [head, body]), { allowDangerousHtml: true })}\n`;
}

function turnElement(turn: ShownTurn): Element {
  const { id, speaker, byPerson, body, score, passages } = turn;
  const linkFor = (url: string): string | null =>
    passages.some(({ anchor }) => url === `#${anchor}`) ? url : null;
  return element("article", { id, className: byPerson ? ["person"] : undefined }, [
    element("header", {}, [element("h2", {}, [speaker]), details(turn.details)]),
    rendered("words", markdownHtml(body, { linkFor })),
    score !== "" && rendered("score", markdownHtml(score)),
    ...passages.map(passageElement),
  ]);
}

function passageElement({ number, anchor, source, words, pointer }: Passage): Element {
  return element("figure", { id: anchor }, [
    element("blockquote", { dir: "auto" }, [words]),
    element("figcaption", {}, [
      element("b", {}, [`Passage ${number}.`]),
      ` ${source} `,
      element("code", {}, [pointer]),
    ]),
  ]);
}

function details(text: string): Element {
  return element("p", { className: ["details"] }, [text]);
}

/** The only way for markup to enter the page. It takes what `markdownHtml` returns. */
function rendered(className: string, html: string): Element {
  return element("div", { className: [className], dir: "auto" }, [{ type: "raw", value: html }]);
}

function element(tagName: string, properties: Properties, content: Child[] = []): Element {
  const children = content.flatMap((child): ElementContent[] =>
    child === false ? [] : [typeof child === "string" ? { type: "text", value: child } : child],
  );
  return { type: "element", tagName, properties, children };
}

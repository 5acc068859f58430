import type { Element, ElementContent, Properties } from "hast";
import { toHtml } from "hast-util-to-html";
import { markdownHtml } from "../../../base/core/markdown-html.ts";
import { STYLE } from "./style.ts";
import type { Passage, ShownTurn, Transcript } from "./transcript.ts";

/** A second guard: were anything to slip past `markdownHtml`, the browser would neither run nor fetch it. */
const POLICY = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'";

type Child = ElementContent | string | false;

export function transcriptHtml({ title, summary, turns }: Transcript): string {
  const head = element("head", {}, [
    element("meta", { charSet: "utf-8" }),
    element("meta", { httpEquiv: ["Content-Security-Policy"], content: POLICY }),
    element("meta", { name: "viewport", content: "width=device-width, initial-scale=1" }),
    element("title", {}, [title]),
    element("style", {}, [STYLE]),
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

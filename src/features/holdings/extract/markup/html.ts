import type { Element } from "hast";
import { fromHtml } from "hast-util-from-html";
import iconv from "iconv-lite";
import { type Decoded, decodeText } from "../../../../base/core/decode.ts";
import { type Extraction, unreadable } from "../extraction.ts";
import { fitting } from "../note.ts";
import { isPaywall, paywalled } from "../paywall.ts";
import { EXTRACTORS } from "../versions.ts";
import { articleOf } from "./article.ts";
import { describedBy, type Tag } from "./catalogue.ts";
import { asSeen } from "./hidden.ts";
import { markdownOf } from "./markdown.ts";
import { ownTitle, siteNamesIn } from "./own-title.ts";
import { attribute, element, elementsIn, linesOf, wordsOf } from "./tree.ts";
import { shortenNoteLinks, unwrapWidgets } from "./widgets.ts";

export function readHtml(bytes: Buffer): Extraction {
  return readPage(decodeMarkup(bytes), () => "");
}

/** `sheetAt` gives a linked style sheet, if it was saved with the page. */
export function readPage({ text, encoding }: Decoded, sheetAt: (address: string) => string): Extraction {
  const page = fromHtml(text);
  unwrapWidgets(page);
  const elements = elementsIn(page);
  shortenNoteLinks(elements);
  const tags = elements.filter(({ tagName }) => tagName === "meta").map(tagOf);
  const tagged = (...names: string[]): string[] =>
    names.flatMap((wanted) => tags.find(([name]) => name === wanted)?.[1] || []);
  const named = [...tagged("og:title", "twitter:title"), firstWords(elements, "title") ?? ""].filter(Boolean);
  const sheets = elements.filter(
    (one) => attribute(one, "rel") === "stylesheet" && /^(?:all|screen|)$/.test(attribute(one, "media")),
  );
  asSeen(
    page,
    sheets.map((sheet) => sheetAt(attribute(sheet, "href"))),
  );
  const body = elements.find(({ tagName }) => tagName === "body") ?? element("body", []);
  const asksPassword = elementsIn(body).some((one) => attribute(one, "type") === "password");
  const surroundings = `${linesOf(body)}\n${asksPassword ? "Password" : ""}`;
  const siteNames = [...tagged("og:site_name", "application-name"), ...siteNamesIn(body, named)];
  const article = articleOf(body, named[0]);
  const markdown = markdownOf(article);
  const judged = (read: Extraction): Extraction =>
    isPaywall(markdown, surroundings) ? paywalled(read) : read;
  if (markdown.trim() === "") {
    const remedy = "Open it in a browser. If it shows the text that you want, print it to PDF and add that.";
    return judged(unreadable("empty", "The web page has no words in it.", remedy));
  }
  const description = describedBy(tags);
  const titles = [description.title, ownTitle(article, named, siteNames), ...named];
  return judged({
    readable: true,
    mediaType: "text/html",
    extractor: EXTRACTORS.html,
    markdown,
    pages: null,
    encoding,
    ...description,
    title: titles.map((title) => fitting(title ?? "")).find(Boolean) ?? null,
  });
}

/** The character set that a page declares counts only where its bytes are not Unicode: editors leave it stale. */
export function decodeMarkup(bytes: Buffer): Decoded {
  const guessed = decodeText(bytes) ?? { text: bytes.toString("utf8"), encoding: "utf-8" };
  const label = /<[^<>]*(?:charset|encoding)=["']?([\w-]+)/i.exec(bytes.toString("latin1", 0, 4096))?.[1];
  if (guessed.encoding.startsWith("utf") || !label) return guessed;
  try {
    const { encoding } = new TextDecoder(label);
    return encoding.startsWith("utf") ? guessed : { text: iconv.decode(bytes, encoding), encoding };
  } catch {
    return guessed;
  }
}

function tagOf(meta: Element): Tag {
  return [attribute(meta, "name") || attribute(meta, "property"), attribute(meta, "content")];
}

function firstWords(elements: Element[], name: string): string | undefined {
  return elements
    .filter(({ tagName }) => tagName === name)
    .map(wordsOf)
    .find(Boolean);
}

import { readFileSync } from "node:fs";
import { plugins } from "@citation-js/core";
import "@citation-js/plugin-csl";
import { CarrelError, messageOf } from "../../../base/core/errors.ts";
import { sha256 } from "../../../base/core/hash.ts";
import { packagePath } from "../../../base/core/package-files.ts";
import type { Cited } from "../../../kernel/library/catalogue.ts";
import { itemsOf } from "./paper/items.ts";
import {
  afterWork,
  type Block,
  type Cite,
  type CiteItem,
  type Inline,
  type Paper,
  type Warn,
} from "./paper/paper.ts";
import { STYLE_REMEDY, type Style } from "./style.ts";

const SHIPPED_LOCALES = ["en-US", "en-GB"];

interface Register {
  add(name: string, xml: string): void;
  list(): string[];
}

/** As much of Citation.js's CSL plugin, and of citeproc, as is called here. */
interface Csl {
  styles: Register;
  locales: Register;
  engine(
    items: unknown[],
    style: string,
    locale: string,
    format: "html",
  ): {
    rebuildProcessorState(citations: unknown[], format: "html", uncited: []): [string, number, string][];
    makeCitationCluster(items: unknown[]): string;
    makeBibliography(): false | [{ entry_ids: string[][] }, string[]];
  };
}

/** In citeproc's HTML. */
export interface Formatted {
  cites: Map<Cite, string>;
  references: { html: string; work: Cited | undefined }[];
  /** How one of the cited works is cited by itself. */
  alone(item: CiteItem): string;
}

/** All of a paper's citations are formatted together, since each may depend on those before it. */
export function formatted({ blocks, works }: Paper, style: Style, warn: Warn): Formatted {
  const places = placesIn(blocks, style);
  if (places.length === 0) return { cites: new Map(), references: [], alone: () => "" };
  const csl = plugins.config.get("@csl") as Csl;
  const name = sha256(style.xml);
  csl.styles.add(name, style.xml);
  const citations = places.map(({ cite, noteIndex }, at) => ({
    citationID: `c${at}`,
    citationItems: cite.items.map((item) => itemFor(item, style)),
    properties: { noteIndex },
  }));
  try {
    const engine = csl.engine(itemsOf(works), name, localeFor(style, csl.locales, warn), "html");
    const made = new Map(
      engine.rebuildProcessorState(citations, "html", []).map(([id, , html]) => [id, html]),
    );
    const [{ entry_ids: ids }, entries] = engine.makeBibliography() || [{ entry_ids: [] }, []];
    if (entries.length < works.length)
      warn(`${style.file} leaves some or all of the cited works out of the reference list.`);
    return {
      cites: new Map(places.map(({ cite }, at) => [cite, made.get(`c${at}`) ?? ""])),
      references: entries.map((html, at) => ({ html, work: works.find(({ key }) => key === ids[at]?.[0]) })),
      alone: (item) => engine.makeCitationCluster([itemFor(item, style)]),
    };
  } catch (error) {
    const isEndless = /call stack|infinite loop/.test(messageOf(error));
    const reason = isEndless ? "its macros never end" : messageOf(error);
    throw new CarrelError(
      "bad-input",
      `The citations cannot be formatted with ${style.file}: ${reason}.`,
      STYLE_REMEDY,
    );
  }
}

function localeFor({ language, file }: Style, locales: Register, warn: Warn): string {
  for (const name of SHIPPED_LOCALES)
    locales.add(name, readFileSync(packagePath("styles", `locales-${name}.xml`), "utf8"));
  const known = locales.list();
  const found =
    known.find((name) => name === language) ??
    known.find((name) => name.startsWith(`${language.split("-")[0]}-`));
  if (!found)
    warn(`${file} is for the language ${language}, which Carrel lacks. Words such as “and” are in English.`);
  return found ?? "en-US";
}

function itemFor(item: CiteItem, { hasPages, kind }: Style): object {
  const suffix = hasPages ? item.suffix : afterWork(item);
  return {
    id: item.key,
    ...(hasPages && item.pages && { locator: item.pages, label: "page" }),
    ...(item.prefix && { prefix: `${item.prefix} ` }),
    ...(suffix && { suffix: `, ${suffix}` }),
    ...(item.named && kind === "author-date" && { "suppress-author": true }),
  };
}

/** In the order of reading, each with the number of its footnote, by which a note style knows when to write "Ibid." */
function placesIn(blocks: Block[], { kind }: Style): { cite: Cite; noteIndex: number }[] {
  const places: { cite: Cite; noteIndex: number }[] = [];
  let notes = 0;
  const walk = (nodes: (Block | Inline)[], inNote: boolean): void => {
    for (const node of nodes) {
      if (node.type === "note" || (node.type === "cite" && kind === "note" && !inNote)) notes += 1;
      if (node.type === "cite") places.push({ cite: node, noteIndex: kind === "note" ? notes : 0 });
      if ("children" in node) walk(node.children, inNote);
      if ("blocks" in node) walk(node.blocks, inNote || node.type === "note");
      if (node.type === "list") walk(node.items.flat(), inNote);
      if (node.type === "table") walk(node.rows.flat(2), inNote);
    }
  };
  walk(blocks, false);
  return places;
}

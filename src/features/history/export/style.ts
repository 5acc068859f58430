import { readFileSync } from "node:fs";
import { basename } from "node:path";
import type { Element } from "xast";
import { fromXml } from "xast-util-from-xml";
import { CarrelError } from "../../../base/core/errors.ts";
import { inMib, LIMITS } from "../../../base/core/limits.ts";
import { packagePath } from "../../../base/core/package-files.ts";
import { series } from "../../../base/core/words.ts";

export const SHIPPED = new Map([
  ["apa", { file: "apa.csl", title: "APA, 7th edition" }],
  ["chicago", { file: "chicago-author-date.csl", title: "Chicago, author and date" }],
  ["chicago-notes", { file: "chicago-fullnote-bibliography.csl", title: "Chicago, footnotes" }],
  ["vancouver", { file: "vancouver.csl", title: "Vancouver" }],
]);
export const STYLE_REMEDY = `Give ${series([...SHIPPED.keys()], "or")}, or a whole .csl file from https://www.zotero.org/styles.`;

/** A style in the Citation Style Language. */
export interface Style {
  file: string;
  xml: string;
  kind: "author-date" | "numeric" | "note";
  /** Whether it prints the page of a citation. Vancouver does not. */
  hasPages: boolean;
  language: string;
}

export async function styleNamed(name: string, read: (file: string) => Promise<Buffer>): Promise<Style> {
  const shipped = SHIPPED.get(name.toLowerCase())?.file;
  if (shipped) return styleIn(shipped, readFileSync(packagePath("styles", shipped), "utf8"));
  if (!/\.csl$/i.test(name))
    throw new CarrelError("bad-input", `There is no style ${JSON.stringify(name)}.`, STYLE_REMEDY);
  const bytes = await read(name).catch((error: unknown) => {
    if (error instanceof CarrelError && error.code === "over-limit") throw error;
    throw new CarrelError("bad-input", `${name} cannot be read.`, STYLE_REMEDY);
  });
  if (bytes.length > LIMITS.styleBytes)
    throw new CarrelError(
      "over-limit",
      `${name} is over the limit of ${inMib(LIMITS.styleBytes)} for a style.`,
      STYLE_REMEDY,
    );
  return styleIn(basename(name), bytes.toString().replace(/^\ufeff/, ""));
}

function styleIn(file: string, xml: string): Style {
  const root = childOf(parsed(xml), "style");
  const info = childOf(root, "info");
  const parent = childOf(info, "link", ({ rel }) => rel === "independent-parent")?.attributes.href;
  const hasLayout = childOf(childOf(root, "citation"), "layout");
  if (parent && !hasLayout)
    throw new CarrelError(
      "bad-input",
      `${file} is a dependent style: it has no rules of its own, and only names another.`,
      `Download that one, ${JSON.stringify(parent)}, and use it instead.`,
    );
  if (!root || !hasLayout) throw new CarrelError("bad-input", `${file} is not a CSL style.`, STYLE_REMEDY);
  const macros = new Set([...xml.matchAll(/<macro\s+name=["']([^"']+)/g)].map(([, name]) => name));
  const missing = [...xml.replace(/<!--.*?-->/gs, "").matchAll(/\smacro=["']([^"']+)/g)].find(
    ([, name]) => !macros.has(name),
  );
  if (missing)
    throw new CarrelError(
      "bad-input",
      `${file} uses a macro that it lacks, ${JSON.stringify(missing[1])}.`,
      STYLE_REMEDY,
    );
  const isNumeric = /citation-format=["']numeric/.test(xml);
  return {
    file,
    xml,
    kind: root.attributes.class === "note" ? "note" : isNumeric ? "numeric" : "author-date",
    hasPages: /<(?:text|number)\s[^>]*variable=["']locator["']/.test(xml),
    language: root.attributes["default-locale"] ?? "en-US",
  };
}

type Parent = Pick<ReturnType<typeof fromXml>, "children">;

function parsed(xml: string): Parent | undefined {
  try {
    return fromXml(xml);
  } catch {
    return undefined;
  }
}

function childOf(
  parent: Parent | undefined,
  name: string,
  fits: (attributes: Element["attributes"]) => boolean = () => true,
): Element | undefined {
  return parent?.children.find(
    (child): child is Element => child.type === "element" && child.name === name && fits(child.attributes),
  );
}

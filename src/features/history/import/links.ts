import { z } from "zod";
import { clip, plain } from "../../../base/core/markdown-text.ts";

const TITLE_CHARACTERS = 200;
const Text = z.string().nullish().catch(null);

/** A page that a model cited. The services change this shape often, so whatever does not fit is passed over. */
export const Cited = z.object({ url: Text, title: Text });
export type Cited = z.infer<typeof Cited>;

export function listOf<Value>(item: z.ZodType<Value>): z.ZodType<Value[]> {
  return z
    .array(item.nullable().catch(null))
    .catch([])
    .transform((items) => items.filter((one) => one !== null));
}

/** Markdown links in brackets, each once, to those of these web pages that `shown` lacks. Empty if there are none. */
export function linksTo(pages: Cited[], shown = ""): string {
  const links = new Map<string, string>();
  for (const { url, title } of pages) {
    const page = url?.replace(/[?&]utm_source=chatgpt\.com$/, "");
    if (!url || !page || !/^https?:\/\/\S/i.test(url) || links.has(page)) continue;
    if ([")", "?utm_source=", "&utm_source="].some((end) => shown.includes(page + end))) continue;
    const address = url
      .replace(/[\s<>\\]/g, encodeURIComponent)
      .replaceAll("(", "%28")
      .replaceAll(")", "%29");
    const words = title?.trim() || url.split("/")[2] || url;
    links.set(page, `[${plain(clip(words, TITLE_CHARACTERS))}](${address})`);
  }
  return links.size > 0 ? `(${[...links.values()].join(", ")})` : "";
}

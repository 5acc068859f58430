import { z } from "zod";
import type { LeaveOut } from "./history.ts";
import { Cited, linksTo, listOf } from "./links.ts";

const Group = listOf(Cited.extend({ supporting_websites: listOf(Cited) }));
const Reference = Cited.extend({
  matched_text: z.string(),
  alt: z.string().nullish().catch(null),
  items: Group,
  fallback_items: Group,
  safe_urls: listOf(z.string()),
});

/** What a message's metadata says about its marks. Older exports have only `citations`, which go by position. */
export const Marks = z.object({
  content_references: listOf(Reference),
  citations: listOf(z.object({ start_ix: z.number(), end_ix: z.number(), metadata: Cited.nullish() })),
});
type Marks = z.infer<typeof Marks>;

/** Only ChatGPT's own pages can show these: private-use characters, or in older replies `【8†source】`. */
const MARK = /\ue200[^\ue200\ue201]*\ue201|【\d+(?::\d+)?†[^【】\n]*】/g;
const MARKED_NAME = /^\ue200entity\ue202\["[^"]*",\s*"([^"]+)"/;
const MARKED_LINK = /^\ue200(?:url|link)\ue202([^\ue202\ue201]*)(?:\ue202([^\ue202\ue201]*))?/;
/** These only bracket the words that a citation is for. */
const BRACKETS = /[\ue203\ue204\ue206]/g;

/** A reply, with each mark turned into the name or the links that it stands for. */
export function withoutMarks(text: string, marks: Marks | null | undefined, leaveOut: LeaveOut): string {
  const { content_references: references = [], citations = [] } = marks ?? {};
  let [passed, characters] = [0, 0];
  return text
    .replace(MARK, (mark, offset: number) => {
      characters += [...text.slice(passed, offset)].length;
      passed = offset;
      const own = references.filter(({ matched_text }) => matched_text.trim() === mark);
      const name = MARKED_NAME.exec(mark)?.[1];
      const words = own[0]?.alt || name || "";
      if (name) return words;
      const covering = (at: number): Cited[] | null => {
        const found = citations.filter(({ start_ix, end_ix }) => start_ix <= at && at < end_ix);
        return found.length > 0 ? found.flatMap(({ metadata }) => metadata ?? []) : null;
      };
      const [, title, url] = MARKED_LINK.exec(mark) ?? [];
      const referenced = own.flatMap(pagesOf).filter((page) => page.url);
      const pages =
        referenced.length > 0 ? referenced : (covering(characters) ?? covering(offset) ?? [{ title, url }]);
      const shown = [words, linksTo(pages, words)].filter(Boolean).join(" ");
      if (!shown) leaveOut("citations");
      const isJoined = shown !== "" && !words && /\S/.test(text[offset - 1] ?? "");
      return isJoined ? ` ${shown}` : shown || (title ?? "");
    })
    .replace(BRACKETS, "");
}

function pagesOf(reference: z.infer<typeof Reference>): Cited[] {
  const { items, fallback_items, safe_urls, alt } = reference;
  const grouped = [...items, ...fallback_items].flatMap((item) => [item, ...item.supporting_websites]);
  const named = [reference, ...grouped].filter(({ url }) => url);
  return named.length > 0 || alt ? named : safe_urls.map((url) => ({ url }));
}

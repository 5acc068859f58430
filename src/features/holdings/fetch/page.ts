import type { CslRecord } from "../../../base/citations/csl.ts";
import { nameOf } from "../../../base/citations/names.ts";
import { flattened } from "../../../base/core/words.ts";
import { issuedOn, known, pageRange } from "../../../base/external/look-ups/open-copy.ts";
import type { Tag } from "../extract/markup/catalogue.ts";

const META = /<meta\s[^<>]{1,4000}>/gi;
const MOST_TAGS = 5000;

/** What a publisher's or a repository's page says of the work that it stands for. */
export interface Page {
  /** Null when its tags name no scholarly work. */
  record: CslRecord | null;
  arxiv: string | null;
  pdf: string | null;
}

/** Only the tags are parsed here. The whole of a page is read by the confined reader alone. */
export async function pageAt(url: URL, bytes: Buffer): Promise<Page> {
  const [{ fromHtml }, { decodeMarkup }, { describedBy }, { attribute, elementsIn }] = await Promise.all([
    import("hast-util-from-html"),
    import("../extract/markup/html.ts"),
    import("../extract/markup/catalogue.ts"),
    import("../extract/markup/tree.ts"),
  ]);
  const metas = (decodeMarkup(bytes).text.match(META) ?? []).slice(0, MOST_TAGS);
  const tags = elementsIn(fromHtml(metas.join(""), { fragment: true })).map(
    (meta): Tag => [
      (attribute(meta, "name") || attribute(meta, "property")).toLowerCase().replace(/^bepress_/, ""),
      flattened(attribute(meta, "content")),
    ],
  );
  const tag = (name: string): string | undefined => tags.find(([key]) => key === `citation_${name}`)?.[1];
  const { title, authors, year, fields } = describedBy(tags);
  const field = (name: string): string | undefined => (fields[name] ? String(fields[name]) : undefined);
  const pdf = tag("pdf_url");
  const type = [
    field("journal") && "article-journal",
    tag("conference_title") && "paper-conference",
    field("container") && "chapter",
    tag("dissertation_institution") && "thesis",
    field("isbn") && "book",
  ].find(Boolean);
  const record = known({
    type: type || "report",
    title: title ?? undefined,
    author: authors.map(nameOf),
    issued: issuedOn(year?.toString()),
    "container-title": field("journal") ?? field("container"),
    volume: field("volume"),
    issue: field("issue"),
    page: pageRange(tag("firstpage"), tag("lastpage")),
    publisher: field("publisher"),
    DOI: field("doi"),
    ISBN: field("isbn"),
    // What follows the path may be a key to her own session.
    URL: field("doi") || url.search ? undefined : `${url.origin}${url.pathname}`,
  });
  return {
    record: tag("title") || field("doi") ? record : null,
    arxiv: field("arxiv") ?? null,
    pdf: pdf && URL.canParse(pdf, url.href) ? new URL(pdf, url).href : null,
  };
}

/** By its bytes, since servers label a log-in page as a PDF, and a PDF as anything. */
export function formOf(bytes: Buffer): "pdf" | "xml" | "html" | null {
  const head = bytes.toString("latin1", 0, 2048);
  if (/<(?:!doctype html|html|head|body|meta|script|title)[\s>]/i.test(head) && !head.startsWith("%PDF-"))
    return /<(?:article|journal)-meta[\s>]/.test(head) ? "xml" : "html";
  if (head.includes("%PDF-")) return "pdf";
  return /<article[\s>]/.test(head) && bytes.includes("<article-meta") ? "xml" : null;
}

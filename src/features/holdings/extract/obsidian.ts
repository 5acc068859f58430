const CODE = /^ {0,3}(?<fence>`{3,}|~{3,})[\s\S]*?(?:^ {0,3}\k<fence>|(?![\s\S]))|`[^`\n]+`|\$\$[^$]+\$\$/;
const COMMENT = /%%(?<comment>[\s\S]*?)%%/;
/** Not `x[[i]]`, nor the `[[1]](address)` of a clipped page. */
const LINK = /(?<![\w\])\\])(?<embed>!?)\[\[(?<link>[^\s[\]][^[\]\n]{0,400})\]\](?!\()/;
const HIGHLIGHT = /(?<![\w=])==(?<marked>[^\s=](?:[^\n]{0,2000}?[^\s=])?)==(?![\w=])/;
const BLOCK_ID = /(?:^|(?<=\S)[ \u00a0])\^(?=[\d-]*[a-zA-Z]|\d{6}[ \t]*$)[a-zA-Z\d-]{3,40}[ \t]*$/;
const CALLOUT = /(?<=^(?:> ?){1,5})\[!(?<callout>[a-zA-Z-]{1,30})\][+-]?/;
const MARKUP = new RegExp(
  [
    `(?<code>${CODE.source})`,
    ...[COMMENT, LINK, HIGHLIGHT, BLOCK_ID, CALLOUT].map(({ source }) => source),
  ].join("|"),
  "gm",
);

type Parts = Partial<Record<"code" | "comment" | "embed" | "link" | "marked" | "callout", string>>;

/** A note as Obsidian shows it. Its comments stay, as comments, which nothing quotes. */
export function withoutObsidianMarks(note: string): string {
  return note.replace(MARKUP, (...match) => {
    const { code, comment, embed, link, marked, callout }: Parts = match.at(-1);
    if (comment !== undefined)
      return `<!-- %% ${comment.replace(/\s+/g, " ").replaceAll(">", "&gt;").trim()} %% -->`;
    if (link) return embed ? `(Embedded: ${link.split(/\\?\|/)[0]})` : shownFor(link);
    if (marked) return withoutObsidianMarks(marked);
    return callout ? `${callout}:` : (code ?? "");
  });
}

/** A value of the front matter, with the words that each link shows. YAML reads an unquoted link as a list in a list. */
export function withoutLinks(value: unknown): unknown {
  if (typeof value === "string") return value.replace(/\[\[([^[\]]+)\]\]/g, (_all, link) => shownFor(link));
  if (!Array.isArray(value)) return value;
  const [inner] = value;
  const isLink =
    value.length === 1 && Array.isArray(inner) && inner.every((part) => typeof part !== "object");
  return isLink ? shownFor(inner.join(", ")) : value.map(withoutLinks);
}

function shownFor(link: string): string {
  const [target = "", alias] = link.split(/\\?\|/);
  const [note = "", ...headings] = target.replace(/#?\^[\w-]+$/, "").split("#");
  // A folder is left out, but not the first half of 1/2 or mg/kg.
  const name = note.replace(/^(?:\p{L}[^/]{2,}\/)+(?=\p{Lu}|@)/u, "").replace(/\.md$/, "");
  return alias?.trim() || [name, ...headings].filter(Boolean).join(" > ") || link;
}

import type { Nodes } from "mdast";
import { plain } from "../core/markdown-text.ts";
import { edited, rangeOfNode } from "../core/ranges.ts";
import { nodesOf, parseMarkdown } from "./markdown-tree.ts";

const NAME = String.raw`@[a-z0-9](?:[a-z0-9-]|\\[-_]|_(?=[a-z0-9])|\/(?=[a-z0-9]))*`;
/** The first alternative steps over an escaped backslash. An escaped `@` still notifies. */
const MENTION = new RegExp(String.raw`\\\\|(?:\\|(?<![a-z0-9]))${NAME}(?:\\?${NAME})*`, "gi");

const REFERENCE = String.raw`(?:[\w.-]+\/[\w.-]+)?\\?#\d|gh\\?-\d|https?\\?:\/\/[^\s/]+\/[^\s/]+\/[^\s/]+\/(?:issues|pulls?)\/\d`;
const CLOSING = new RegExp(
  String.raw`(?<![a-z0-9])(?:close[sd]?|fix(?:e[sd])?|resolve[sd]?)(?=[*_~]*(?:[\s:]|&nbsp;)(?:[\s:*_~<>[]|&nbsp;)*(?:${REFERENCE}))`,
  "gi",
);
/** "Fixes issue #1" closes nothing, even when a squash copies it into a commit message, where a code span would not help. */
const AFTER_KEYWORD = " issue";

const IMAGE_REMOVED = "(image removed)";
const HTML_COMMENT = /<!--(?:-?>|[\s\S]*?-->)/g;
const HTML_IMAGE = /<(?:img|image)\b[^<>]*>/gi;
const HTML_PICTURE = /<\/?(?:picture|source)\b[^<>]*>/gi;
const FORBIDDEN_TAG = /<(?!\/?(?:details|summary|sub)>|br ?\/?>)/gi;
const LOCAL_PATH = /^(?!\/\/)[\w./-]+$/;

/** Addresses, images, style sheets, and the escapes by which a diagram could spell them. */
const MERMAID_LOADS =
  /\/\/|\b(?:https?|ftp):|url\s*\(|image-set|@import|themeCSS|\bimg["']?\s*:|!\[|<(?!br ?\/?>|[biu]>)[a-z]|\\[\\/ux0-9a-f\r\n]/i;

const ESCAPES = new Map(Object.entries({ "[": "\\[", "<": "&lt;" }));
const NAMED = new Map(Object.entries({ commat: "@", num: "#", colon: ":", lowbar: "_", sol: "/" }));

/** In Markdown a backslash can escape a reference; in HTML it cannot, and the semicolon is optional. */
const TEXT_REFERENCE = /\\[\\&]|&(?:#(\d{1,7})|#x([0-9a-f]{1,6})|([a-z]+));/gi;
const HTML_REFERENCE = /&(?:#(\d+)|#x([0-9a-f]+)|([a-z]+));?/gi;

/** Spells out character references that could disguise a mention, a keyword or a secret. */
function undisguised(source: string, inHtml: boolean): string {
  return source.replace(inHtml ? HTML_REFERENCE : TEXT_REFERENCE, (all, decimal, hex, name) => {
    const point = decimal ? Number(decimal) : Number.parseInt(hex ?? "0", 16);
    const character = NAMED.get(name) ?? String.fromCharCode(Math.min(point, 128));
    if (/[a-z0-9@:/]/i.test(character)) return character;
    if (/[#_-]/.test(character)) return inHtml ? character : `\\${character}`;
    return all;
  });
}

function defuseHtml(source: string): string {
  return (
    undisguised(source, true)
      .replace(HTML_COMMENT, "")
      .replace(HTML_PICTURE, "")
      .replace(HTML_IMAGE, IMAGE_REMOVED)
      .replace(FORBIDDEN_TAG, "&lt;")
      // Backticks mean nothing inside an HTML block, so there a word joiner breaks the mention.
      .replace(/(?<![a-z0-9])@(?=[a-z0-9])/gi, "@&#8288;")
  );
}

interface Page {
  source: string;
  /** A run of backticks that no stray run in the text can pair with. */
  ticks: string;
  /** Offsets at which a closing keyword ends. */
  keywords: number[];
  definitions: Map<string, string>;
  referenced: Set<string>;
}

function withoutClosing(page: Page, start: number, end: number): string {
  const cuts = [start, ...page.keywords.filter((at) => start < at && at <= end)];
  return cuts.map((from, index) => page.source.slice(from, cuts[index + 1] ?? end)).join(AFTER_KEYWORD);
}

function defuseText(page: Page, start: number, end: number): string {
  const text = undisguised(withoutClosing(page, start, end), false)
    // Inert to this parser, but not always to GitHub's, which takes `<img src=a/b>` for a tag.
    .replace(/\\.|(?<=!)\[|<(?=[!?]|[a-z][a-z0-9-]*(?:[\s/]|$))/gis, (mark) => ESCAPES.get(mark) ?? mark);
  return text.replace(MENTION, (mention, at: number) => {
    if (mention === "\\\\") return mention;
    const before = text[at - 1] ?? page.source[start - 1];
    const after = text[at + mention.length] ?? page.source[end];
    const span = `${page.ticks}${mention.replaceAll("\\", "")}${page.ticks}`;
    return `${before === "`" ? " " : ""}${span}${after === "`" || after === "@" ? " " : ""}`;
  });
}

function isBareAddress(node: Nodes, source: string): boolean {
  return node.type === "link" && source[rangeOfNode(node).from] !== "[";
}

/** What should stand in a node's place, or null to keep it. */
function replacementOf(node: Nodes, page: Page): string | null {
  const { from: start, to: end } = rangeOfNode(node);
  switch (node.type) {
    case "text":
      return defuseText(page, start, end);
    case "html":
      return defuseHtml(withoutClosing(page, start, end));
    case "image":
    case "imageReference": {
      // The forge fetches an image unasked, so its address could carry private text out.
      const url = node.type === "image" ? node.url : (page.definitions.get(node.identifier) ?? "");
      if (LOCAL_PATH.test(url)) return null;
      return node.alt ? `(image removed: ${plain(node.alt)})` : IMAGE_REMOVED;
    }
    case "link":
      // Parsers disagree on where a bare address starts, so none may hold what could be an image.
      return isBareAddress(node, page.source) ? page.source.slice(start, end).replaceAll("![", "!%5B") : null;
    case "definition":
      // One that nothing uses is hidden text, like a comment.
      return page.referenced.has(node.identifier) ? null : "";
    case "code":
      return /^mermaid/i.test(node.lang ?? "") && MERMAID_LOADS.test(node.value)
        ? page.source.slice(start, end).replace(/(`{3,}|~{3,}).*/, "$1text")
        : null;
    default:
      return null;
  }
}

function pageOf(source: string, nodes: Nodes[]): Page {
  const strays = new Set(
    nodes.flatMap((node) => (node.type === "text" ? (node.value.match(/`+/g) ?? []) : [])),
  );
  let ticks = "`";
  while (strays.has(ticks)) ticks += "`";
  const definitions = nodes.filter((node) => node.type === "definition").toReversed();
  return {
    source,
    ticks,
    keywords: Array.from(source.matchAll(CLOSING), (match) => match.index + match[0].length),
    definitions: new Map(definitions.map((node) => [node.identifier, node.url])),
    referenced: new Set(nodes.flatMap((node) => ("referenceType" in node ? [node.identifier] : []))),
  };
}

/** One pass of edits by position. An edit can change how the rest parses, so repeat it until nothing changes. */
export function defuseMarkdown(source: string): string {
  const nodes = nodesOf(parseMarkdown(source), (node) => !isBareAddress(node, source));
  const page = pageOf(source, nodes);
  const edits = nodes.flatMap((node) => {
    const text = replacementOf(node, page);
    return text === null ? [] : { ...rangeOfNode(node), text };
  });
  return edited(source, edits);
}

/** The same for a title or a status, where the forge renders no Markdown but code spans. */
export function defuseLine(line: string): string {
  return line
    .replace(HTML_COMMENT, "")
    .replace(HTML_IMAGE, IMAGE_REMOVED)
    .replace(/!\[[^[\]]*\]\([^()]*\)/g, IMAGE_REMOVED)
    .replace(CLOSING, `$&${AFTER_KEYWORD}`)
    .replace(MENTION, (mention, at: number, all: string) =>
      mention === "\\\\" || (all[at - 1] === "`" && all[at + mention.length] === "`")
        ? mention
        : `\`${mention}\``,
    );
}

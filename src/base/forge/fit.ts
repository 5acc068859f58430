import { nodesOf, parseMarkdown, rangeOf, untangled } from "./markdown-tree.ts";

/** The longest start of `text` within `maxBytes` that splits no character. */
export function headOf(text: string, maxBytes: number): string {
  if (Buffer.byteLength(text) <= maxBytes) return text;
  return text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(Math.max(0, maxBytes))).read);
}

/** Closes an open fence or `<details>`, either of which would swallow what follows. */
function closed(text: string): string {
  if (!/```|~~~|<details>/i.test(text)) return text;
  const probed = `${text}\n\nprobe`;
  const tree = parseMarkdown(probed);
  const last = tree.children.at(-1);
  const fence =
    last?.type === "code" ? /^ *(`{3,}|~{3,})/.exec(probed.slice(rangeOf(last).start))?.[1] : undefined;
  const depth = nodesOf(tree)
    .flatMap((node) => (node.type === "html" ? (node.value.match(/<\/?details>/gi) ?? []) : []))
    .reduce((open, tag) => Math.max(0, open + (tag.startsWith("</") ? -1 : 1)), 0);
  const fenceEnd = fence === undefined ? "" : `${text.endsWith("\n") ? "" : "\n"}${fence}`;
  return text + fenceEnd + "\n\n</details>".repeat(depth);
}

/** Cuts between blocks, else between lines, else between words: the first that keeps most of the room. */
function cut(text: string, maxBytes: number): string {
  const head = headOf(text, maxBytes);
  // Parsing a little further shows whether the cut falls inside a link or a code span.
  const tree = parseMarkdown(text.slice(0, head.length + 2000));
  const straddles = (at: number): { start: number }[] =>
    nodesOf(tree)
      .filter((node) =>
        node.type === "code"
          ? node.lang === "mermaid"
          : /^(link|image|inlineCode|strong|emphasis)/.test(node.type),
      )
      .map(rangeOf)
      .filter(({ start, end }) => start > 0 && start < at && at < end);
  const block = tree.children.map((node) => rangeOf(node).end).findLast((end) => end <= head.length) ?? 0;
  const places = [block, head.lastIndexOf("\n"), head.lastIndexOf(" ")];
  const place = places.find((at) => at >= head.length * 0.75) ?? head.length;
  return head.slice(0, straddles(place)[0]?.start ?? place).trimEnd();
}

/**
 * Markdown within `maxBytes` of UTF-8, cut at a sound place, after which a blank line and more Markdown
 * will render. It adds no notice. An unclosed fence is closed even when nothing is cut.
 */
export function fit(markdown: string, maxBytes: number): string {
  const text = untangled(markdown.replace(/^\ufeff+/, ""), maxBytes);
  for (let room = maxBytes; room > 0; ) {
    const kept = Buffer.byteLength(text) <= room ? text : cut(text, room);
    const whole = closed(kept);
    const excess = Buffer.byteLength(whole) - maxBytes;
    if (excess <= 0) return whole;
    room = Buffer.byteLength(kept) - Math.min(excess, Math.ceil(Buffer.byteLength(kept) / 2));
  }
  return "";
}

import { isCollection, isMap, isNode, isPair, parseDocument } from "yaml";
import { z } from "zod";
import { joined, linesOf } from "./merge-lines.ts";

const Fields = z.record(z.string(), z.unknown());

/** An operator or a role, with the comments above it. */
export interface Entry {
  name: string;
  fields: z.infer<typeof Fields>;
  /** The blank lines before it. */
  gap: string;
  text: string;
}

export interface Listing {
  head: string;
  entries: Entry[];
  foot: string;
  indent: number;
}

function indentOf(line: string): number {
  return line.search(/\S|$/);
}

/** Cuts a sound legend.yml or roles.yml into its entries, as they are written, or moved to the given indent. */
export function listingOf(text: string, collection: string, wanted?: number): Listing | null {
  const document = parseDocument(text);
  const list = document.get(collection);
  if (document.errors.length > 0 || !isCollection(list) || !isMap(document.contents)) return null;
  if (list.flow) {
    list.flow = false;
    document.contents.flow = false;
    return list.items.length > 0 ? listingOf(document.toString(), collection, wanted) : null;
  }
  const lines = linesOf(text);
  const lineAt = (offset: number): number => text.slice(0, offset).split("\n").length - 1;
  const indent = indentOf(lines[lineAt(list.range?.[0] ?? 0)] ?? "");
  const isBetween = (line: string): boolean =>
    !line.trim() || (/^\s*#/.test(line) && indentOf(line) <= indent);
  const above = (line: number): number =>
    line > 0 && isBetween(lines[line - 1] ?? "") ? above(line - 1) : line;
  const starts = list.items.map((item) => {
    const node = isPair(item) ? item.key : item;
    const line = lineAt((isNode(node) && node.range?.[0]) || 0);
    return above(lines[line - 1]?.trim() === "-" ? line - 1 : line);
  });
  const end = above(lines.length);
  const shift = (wanted ?? indent) - indent;
  const moved = (line: string): string =>
    line && " ".repeat(Math.max(0, indentOf(line) + shift)) + line.trimStart();
  const values = Object.entries(document.toJS()[collection]);
  const entries = starts.map((start, place): Entry => {
    const own = joined(
      lines.slice(start, starts[place + 1] ?? end).map((line) => (shift ? moved(line) : line)),
    );
    const [key = "", value] = values[place] ?? [];
    const fields = Fields.safeParse(value).data ?? {};
    const gap = /^(\s*\n)?/.exec(own)?.[0] ?? "";
    return { name: isMap(list) ? key : String(fields.name), fields, gap, text: own.slice(gap.length) };
  });
  return { head: joined(lines.slice(0, starts[0])), entries, foot: joined(lines.slice(end)), indent };
}

import { remark } from "remark";
import { overlaps, type Span } from "../../base/core/span.ts";
import { visibleSpans } from "../../base/core/visible.ts";

const COMMAND = /^[\uFEFF \t]*\/([a-z][a-z-]*)(?=\s|$)/gim;
/** Commands are looked for this far into a message. Parsing a whole megabyte of Markdown is slow. */
const CHARACTERS_READ = 65_536;

/** GitHub writes the label of an issue form's field above what she typed. */
export const FORM_HEADING = /^### Message\r?\n\s*/;

export interface CommandLine {
  name: string;
  /** Where its line begins. */
  start: number;
  /** Everything up to the next command, without the white space round it. */
  argument: string;
  span: Span;
  /** Whether other words stand before it. */
  afterWords: boolean;
}

/**
 * The commands in a person's words. A command begins a line of an ordinary paragraph: in a quotation, a list, code
 * or hidden text it is only text. An unknown name counts only at the very start, where it is likely to be a slip.
 */
export function commandsIn(text: string, table: readonly { name: string }[]): CommandLine[] {
  const start = text.slice(0, CHARACTERS_READ);
  const before = (index: number): string => text.slice(0, index).replace(FORM_HEADING, "");
  const named = [...start.matchAll(COMMAND)].filter(
    (match) =>
      table.some(({ name }) => name === match[1]?.toLowerCase()) || before(match.index).trim() === "",
  );
  if (named.length === 0) return [];

  const bytesTo = (index: number): number => Buffer.byteLength(text.slice(0, index));
  const visible = visibleSpans(start, "github");
  // A byte order mark is given a plain stand-in, because the parser would drop it and count from the next character.
  const prose = remark()
    .parse(start.replace(/^\uFEFF/, " "))
    .children.flatMap((block) =>
      block.type === "paragraph" || block.type === "heading" ? block.children : [],
    )
    .flatMap((node) => (node.type === "text" && node.position ? node.position : []));
  const lines = named.filter((match) => {
    const slash = match.index + match[0].indexOf("/");
    const inProse = prose.some((run) => (run.start.offset ?? 0) <= slash && slash < (run.end.offset ?? 0));
    return (
      inProse && visible.some((span) => overlaps(span, { start: bytesTo(slash), end: bytesTo(slash) + 1 }))
    );
  });
  return lines.map((match, place) => {
    const from = match.index + match[0].length;
    const rest = text.slice(from, lines[place + 1]?.index);
    const argument = rest.trim();
    const first = bytesTo(from + rest.indexOf(argument));
    return {
      name: match[1]?.toLowerCase() ?? "",
      start: bytesTo(match.index),
      argument,
      afterWords: /^\s*[^\s>]/m.test(before(match.index)),
      span: { start: first, end: first + Buffer.byteLength(argument) },
    };
  });
}

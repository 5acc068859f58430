/** Text that is not JSON. `item` is the place in the array, and `offset` the place in the text. */
export class BrokenJson extends Error {
  readonly item: number;
  readonly offset: number;

  constructor(item: number, offset: number, problem: string) {
    super(problem);
    this.item = item;
    this.offset = offset;
  }
}

/**
 * The items of a JSON array, parsed one at a time. A large export is then never in memory as one tree, and a fault
 * has a place even where `JSON.parse` gives none.
 */
export function* itemsOf(text: string): Generator<unknown> {
  const structure = /["[\]{},]/g;
  let [item, depth, start] = [0, 0, text.indexOf("[") + 1];
  structure.lastIndex = start;
  for (let found = structure.exec(text); found; found = structure.exec(text)) {
    const [mark] = found;
    if (mark === '"') structure.lastIndex = afterString(text, found.index);
    else if (mark === "[" || mark === "{") depth++;
    else if (depth > 0) depth -= mark === "," ? 0 : 1;
    else {
      const written = text.slice(start, found.index);
      if (mark === "}") throw new BrokenJson(item, found.index, "this is not JSON");
      if (mark === "," || item > 0 || written.trim()) yield parsed(written, item++, start);
      start = found.index + 1;
      if (mark === ",") continue;
      const more = text.slice(start).search(/\S/);
      if (more >= 0) throw new BrokenJson(item, start + more, "there is more after the end of the list");
      return;
    }
  }
  // A lost quotation mark or bracket also leads here, and parsing finds where it was lost.
  if (text.trimEnd().endsWith("]")) parsed(text.slice(start), item, start);
  throw new BrokenJson(item, text.trimEnd().length, "the file stops short");
}

function afterString(text: string, opening: number): number {
  for (let at = text.indexOf('"', opening + 1); at >= 0; at = text.indexOf('"', at + 1)) {
    let backslashes = 0;
    while (text[at - backslashes - 1] === "\\") backslashes++;
    if (backslashes % 2 === 0) return at + 1;
  }
  return text.length;
}

function parsed(written: string, item: number, start: number): unknown {
  try {
    return JSON.parse(written);
  } catch (error) {
    const position = /at position (\d+)/.exec(String(error))?.[1];
    if (position) throw new BrokenJson(item, start + Number(position), "this is not JSON");
    throw new BrokenJson(item, start + Math.max(0, written.search(/\S/)), "what begins here is not JSON");
  }
}

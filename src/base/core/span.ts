/** A range of UTF-8 bytes: `start` is included, `end` is not. */
export interface Span {
  start: number;
  end: number;
}

/** A span, with exactly the text that lies in it. */
export interface Excerpt extends Span {
  text: string;
}

export function sliceText(bytes: Buffer, span: Span): string {
  return bytes.toString("utf8", span.start, span.end);
}

export function overlaps(a: Span, b: Span): boolean {
  return a.start < b.end && b.start < a.end;
}

/** What is left of `spans` once `holes` are cut out. Both lists are in order. */
export function without(spans: Span[], holes: Span[]): Span[] {
  return spans.flatMap((span) => {
    const left: Span[] = [];
    let start = span.start;
    for (const hole of holes.filter((candidate) => overlaps(candidate, span))) {
      if (hole.start > start) left.push({ start, end: hole.start });
      start = Math.max(start, hole.end);
    }
    return start < span.end ? [...left, { start, end: span.end }] : left;
  });
}

/** Whether `offset` lies between two characters of UTF-8 text, or at either end. */
export function onBoundary(bytes: Buffer, offset: number): boolean {
  return offset === bytes.length || (offset < bytes.length && ((bytes[offset] ?? 0) & 0xc0) !== 0x80);
}

/** The longest start of `text` that fits in `limit` bytes and ends between two characters. */
export function firstBytes(text: string, limit: number): string {
  const bytes = Buffer.from(text);
  let end = Math.min(limit, bytes.length);
  while (!onBoundary(bytes, end)) end--;
  return bytes.toString("utf8", 0, end);
}

/** "On Tuesday, Carrel <notifications@…> wrote:", in any language, on one line or two, above a quotation. */
const ATTRIBUTION =
  /^[^>\r\n][^\r\n]{0,200}(?:\r?\n[^>\r\n]{0,200})?@[^\r\n]{0,200}(?:\r?\n[^>\r\n]{0,80})?:[ \t]*\r?\n\s{0,8}>/m;
const OTHER_TAILS =
  /^(?:-- |-{3,} ?Original Message ?-{3,}|_{20,}\r?\nFrom: .*|Sent from my \w+(?: \w+)?)\r?$/m;

/** A post without its e-mail's tail. Only a comment on a forge can have come by e-mail: all else is kept whole. */
export function ownWords(text: string, { alias }: { alias?: string | undefined }): string {
  return alias?.startsWith("comment:") ? withoutMailTail(text) : text;
}

/**
 * A reply by e-mail ends in a signature and the whole message that it answers, which a forge folds away.
 * This gives the start of the text, up to there. An answer written below or between the quotations is kept whole.
 */
function withoutMailTail(text: string): string {
  const attribution = text.includes("@") ? ATTRIBUTION.exec(text) : null;
  const below = attribution
    ? text.slice(attribution.index + attribution[0].length - 1).split(OTHER_TAILS)[0]
    : undefined;
  const onlyQuotes = below?.split("\n").every((line) => line.startsWith(">") || line.trim() === "");
  const firstLine = attribution?.[0].split("\n")[0] ?? "";
  // The pattern may have begun a line early, on the person's own last words.
  const early = !firstLine.includes("@") && !/\d/.test(firstLine) ? firstLine.length + 1 : 0;
  const ends = [attribution && onlyQuotes ? attribution.index + early : -1, text.search(OTHER_TAILS)];
  const own = text.slice(0, Math.min(text.length, ...ends.filter((end) => end > 0)));
  return own.trim() ? own : text;
}

/** In a PDF's access copy, each highlight or comment stands under this heading, after the text of its page. */
export const READERS_NOTE = "###### Reader's note";

/** One page of an access copy, as its authors wrote it. */
export function withoutReadersNotes(page: string): string {
  const at = page.indexOf(`\n${READERS_NOTE}`);
  return at < 0 ? page : page.slice(0, at);
}

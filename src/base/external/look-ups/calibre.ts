import type { Machine } from "../../core/machine.ts";
import { runProgram } from "../program.ts";
import { elements, wordsOf, yearIn } from "./markup.ts";
import type { Found } from "./service.ts";

const SEARCH_SECONDS = 30;
const LIMIT_MS = 2 * SEARCH_SECONDS * 1000;

export type BookQuery = { isbn: string } | { title: string };

/** calibre's `fetch-ebook-metadata`, which asks booksellers and catalogues. Where it is not installed, nothing is listed. */
export async function findBook(query: BookQuery, env: Machine["env"]): Promise<Found> {
  // Joined to its option, a title that begins with a hyphen cannot be taken for another.
  const wanted = "isbn" in query ? `--isbn=${query.isbn}` : `--title=${wordsOf(query.title)}`;
  const { started, code, output } = await runProgram({
    run: ["fetch-ebook-metadata", "--opf", `--timeout=${SEARCH_SECONDS}`, wanted],
    files: [],
    path: env.PATH,
    signal: AbortSignal.timeout(LIMIT_MS),
  });
  if (!started || (code === 1 && output.includes("No results found"))) return "unlisted";
  const title = wordsOf(elements(output, "dc:title")[0]);
  if (code !== 0 || !title) return "failed";
  return {
    title,
    authors: elements(output, "dc:creator")
      .map(wordsOf)
      .filter((name) => name !== "Unknown"),
    year: yearIn(elements(output, "dc:date")[0]),
    type: "book",
    retracted: false,
  };
}

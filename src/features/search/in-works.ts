import { z } from "zod";
import type { ReadOnlyLibrary } from "../../kernel/library/library.ts";
import { Search } from "../../kernel/search/search.ts";

export const Works = z
  .string()
  .trim()
  .min(1)
  .max(2000)
  .optional()
  .describe("search only inside these: a tag, or works parted by semicolons");

export async function searchIn(library: ReadOnlyLibrary, works: string | undefined): Promise<Search> {
  const search = new Search(library);
  if (!works) return search;
  const { worksListed } = await import("../../kernel/library/work-names.ts");
  return search.among(worksListed(library, works).map(({ id }) => id));
}

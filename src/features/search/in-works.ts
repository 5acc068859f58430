import { z } from "zod";
import { localModels } from "../../base/local-models/installed.ts";
import type { ReadOnlyLibrary } from "../../kernel/library/library.ts";
import type { MeaningOptions } from "../../kernel/search/embeddings/meaning.ts";
import { Search } from "../../kernel/search/search.ts";

export const Works = z
  .string()
  .trim()
  .min(1)
  .max(2000)
  .optional()
  .describe("search only inside these: a tag, or works parted by semicolons");

/** With the local models, if any are installed. It writes nothing to the library. `tell` is told where it falls short. */
export async function searchOf(
  library: ReadOnlyLibrary,
  tell: MeaningOptions["tell"],
  called?: MeaningOptions["called"],
): Promise<Search> {
  const models = localModels(library.machine);
  if (!models.embedding && !models.reranker) return new Search(library);
  const { Meaning } = await import("../../kernel/search/embeddings/meaning.ts");
  return new Search(library, new Meaning(library, { models, tell, called }));
}

export async function keptTo(search: Search, works: string | undefined): Promise<Search> {
  if (!works) return search;
  const { worksListed } = await import("../../kernel/library/work-names.ts");
  return search.among(worksListed(search.view, works).map(({ id }) => id));
}

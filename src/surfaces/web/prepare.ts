import { catalogueOf } from "../../features/catalogue/browsing.ts";
import type { Library } from "../../kernel/library/library.ts";
import { indexArrivals } from "../../kernel/search/indexing.ts";

/** Brings up to date what is derived only on demand, so that the first search and the first list do not wait for it. */
export async function prepare(library: Library): Promise<void> {
  indexArrivals(library, library.database);
  await catalogueOf(library);
}

import { extract } from "../../../../src/features/holdings/extract/extract.ts";
import type { Extracted } from "../../../../src/features/holdings/extract/extraction.ts";

export const PROSE =
  "The tide tables of the estuary were kept by three harbour masters in turn, and each of them wrote down the height of the water at dawn and again at dusk.";

export async function read(name: string, content: Buffer | string): Promise<Extracted> {
  const extraction = await extract(name, Buffer.from(content));
  if (!extraction.readable) throw new Error(extraction.reason);
  return extraction;
}

/** The paragraphs of a PDF's access copy, page marks included. */
export async function paragraphsOf(pdf: Buffer): Promise<string[]> {
  return (await read("paper.pdf", pdf)).markdown.trimEnd().split("\n\n");
}

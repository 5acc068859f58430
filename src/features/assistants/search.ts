import { UNNAMED } from "../../kernel/disclosure/personal.ts";
import type { Assistant } from "../../kernel/operations/assistant.ts";
import { Search } from "../../kernel/search/search.ts";
import { give, type Passage } from "./passages.ts";

export const PLACES = ["holdings", "transcript"] as const;
export type Place = (typeof PLACES)[number];

/** Without a place, it looks wherever the role may see. Her sources come before what was said about them. */
export function searchFor(
  assistant: Assistant,
  query: string,
  place: Place | undefined,
  limit: number,
): { holdings?: Passage[]; transcript?: Passage[] } {
  const seen = PLACES.filter((one) => assistant.sees(one));
  if (place || seen.length === 0) assistant.assertSees(place ?? "holdings");
  // The hits for a personal name would show where it stands, however well they were masked.
  const words = assistant.discreet(query).replaceAll(UNNAMED, " ");
  const search = new Search(assistant.library);
  const found = (one: Place): string[] =>
    search.find(words, one === "holdings" ? "store" : one, limit).map(({ pointer }) => pointer);
  return Object.fromEntries((place ? [place] : seen).map((one) => [one, give(assistant, found(one))]));
}

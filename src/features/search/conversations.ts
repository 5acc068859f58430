import { personalNodes } from "../../kernel/disclosure/personal.ts";
import { isVeiled } from "../../kernel/disclosure/personal-turns.ts";
import { textFor } from "../../kernel/disclosure/withdrawn.ts";
import type { ReadOnlyLibrary } from "../../kernel/library/library.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import { turnNumber } from "../../kernel/record/paths.ts";
import { indexArrivals } from "../../kernel/search/indexing.ts";
import { formsOf } from "../../kernel/search/irregular-verbs.ts";
import { fold, queryTerms } from "../../kernel/search/terms.ts";
import { TIERS, tokenOf, WordsIndex } from "../../kernel/search/words-index.ts";
import { type Active, conversationsByActivity } from "../conversation/activity.ts";
import { titleOfConversation } from "../conversation/conversations.ts";
import { snippetOf } from "./hits.ts";

/** SQLite's way to ask for all rows. */
const NO_LIMIT = -1;

/** The conversations whose names hold each of the words, or part of one. The latest first. */
export function conversationsCalled(view: LibraryView, query: string): Active[] {
  const words = fold(query).split(/\s+/);
  return conversationsByActivity(view).filter(({ id }) => {
    const title = fold(titleOfConversation(view, id));
    return words.every((word) => title.includes(word));
  });
}

/** The id of every turn that may be found and has a passage with all of the words. The last recorded come first. */
export function turnsWith(library: ReadOnlyLibrary, query: string): string[] {
  const groups = queryTerms(query).map((term) =>
    formsOf(term).flatMap((form) => TIERS.map((tier) => tokenOf(form, tier))),
  );
  if (groups.length === 0) return [];
  indexArrivals(library, library.database);
  // The index keeps no word of a turn that was withdrawn or replaced.
  const index = new WordsIndex(library.database, "transcript");
  const ids = [...new Set(index.idsAt(index.keysWith(groups, NO_LIMIT)))];
  const shown = personalNodes(library).length > 0 ? ids.filter((id) => !isVeiled(library, id)) : ids;
  return shown.sort((a, b) => turnNumber(b) - turnNumber(a));
}

/** The sentence of a turn that matches best, as plain text. */
export function snippetOfTurn(view: LibraryView, query: string, id: string): string {
  return snippetOf(view, query, { text: textFor("person", view, `turn:${id}`) });
}

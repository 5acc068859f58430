import type { LibraryView } from "../../../kernel/library/view.ts";
import type { Passing } from "../../../kernel/record/tables/voices.ts";

/** The folder under drafts/ in which a grant is not enough: one must also hold the token. */
export const SHARED = "shared";

export function isShared(draftOrFolder: string): boolean {
  return draftOrFolder.split("/")[0] === SHARED;
}

export function individualsOf({ main }: LibraryView): string[] {
  return Object.entries(main.rules.roles()).flatMap(([name, { individual }]) => (individual ? name : []));
}

/** Why a role may not act as the token's holder; null when it may. */
export function withoutToken(view: LibraryView, role: string): string | null {
  if (!individualsOf(view).includes(role)) return "Only an individual can hold the token for shared drafts.";
  const holder = view.state.voices.tokenHolder();
  return holder === role ? null : `The token for shared drafts is with ${holder ?? "the administrators"}.`;
}

/** A note is withheld along with the message that led to it. */
export function noteOf({ state }: LibraryView, { turn, note }: Passing): string {
  return state.turns.get(turn)?.withdrawn ? "" : note;
}

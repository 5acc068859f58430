import { paragraphs } from "../../../base/core/words.ts";
import type { Part } from "../../../kernel/agents/calling/cast.ts";
import type { Piece } from "../../../kernel/agents/calling/context.ts";
import { legible } from "../../../kernel/disclosure/reading.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { type Passing, TokenTables } from "./record.ts";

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
  const holder = view.state.of(TokenTables).tokenHolder();
  return holder === role ? null : `The token for shared drafts is with ${holder ?? "the administrators"}.`;
}

/** A note is withheld along with the message that led to it. */
export function noteOf({ state }: LibraryView, { turn, note }: Passing): string {
  return state.turns.get(turn)?.withdrawn ? "" : note;
}

/** Tells an individual where the token is. */
export function tokenBriefing(view: LibraryView, { role, contract }: Part): Piece[] {
  if (!contract.individual) return [];
  const [passing] = view.state.of(TokenTables).latestPassings(1);
  const note = passing && noteOf(view, passing);
  const token =
    withoutToken(view, role) ??
    paragraphs(
      `You hold the token, so you alone may work on the drafts under ${SHARED}/, as far as a grant allows.`,
      note && legible(`${passing.by.name} left you this note: ${note}`),
    );
  return [`# The token\n\n${token}\n\n`];
}

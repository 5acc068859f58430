import { CarrelError } from "../../base/core/errors.ts";
import type { Machine } from "../../base/core/machine.ts";
import { withoutKeys } from "../library/pasted-secrets.ts";
import type { LibraryView } from "../library/view.ts";
import { isPersonalText } from "./personal.ts";
import { turnsQuotedIn } from "./quoted-turns.ts";

/** Throws unless these words may go to someone else's server. The refusal does not repeat them. */
export function assertMayGoOut(view: LibraryView & { machine: Machine }, words: string): void {
  const { state } = view;
  const refusal = (why: string): CarrelError =>
    new CarrelError("not-allowed", `Nothing was sent, because the words ${why}.`, "Put it another way.");
  if (withoutKeys(view, words).removed > 0) throw refusal("hold what looks like a key");
  // A name inside a web address is elsewhere left alone.
  if (isPersonalText(view, words.replaceAll("://", " "))) throw refusal("name a personal matter");
  const withheld = state.turns.having("withdrawn").filter(({ withdrawn }) => withdrawn === "withheld");
  const quoted = withheld.length > 0 ? turnsQuotedIn(state, words) : [];
  if (withheld.some(({ id }) => quoted.includes(id))) throw refusal("repeat a turn that was withheld");
}

import type { LibraryView } from "../../kernel/library/view.ts";
import { GRANT_PATH, type Grant, grantPath, type Power } from "./grant-file.ts";
import { GrantTables } from "./record.ts";

export interface HeldGrant extends Grant {
  name: string;
  standing: "in force" | "expired" | "revoked";
}

/** Who asks, where and when. */
export interface Claimant {
  role: string;
  conversation: string | undefined;
  time: string;
}

/** The grants on approved `main`. One that is only proposed is no grant. */
export function grantsAt({ state, main }: LibraryView, time: string): HeldGrant[] {
  const { revoked } = state.of(GrantTables);
  return main.rules.usable("grants/", GRANT_PATH).map((name) => {
    const grant = main.rules.required<Grant>(grantPath(name));
    const standing = revoked.get(name) ? "revoked" : grant.expires < time ? "expired" : "in force";
    return { ...grant, name, standing };
  });
}

/** A role's grants of one power that were given for this conversation, whatever has become of them. */
function grantsOf(view: LibraryView, { role, conversation, time }: Claimant, power: Power): HeldGrant[] {
  return grantsAt(view, time).filter(
    (grant) => grant.role === role && grant[power] && (grant.conversation ?? conversation) === conversation,
  );
}

export function grantsInForce(view: LibraryView, claimant: Claimant, power: Power): HeldGrant[] {
  return grantsOf(view, claimant, power).filter(isInForce);
}

export function isInForce({ standing }: HeldGrant): boolean {
  return standing === "in force";
}

/** The grant that allows one act, or why none does. */
export function permit(
  view: LibraryView,
  claimant: Claimant,
  power: Power,
  covers: (grant: Grant) => boolean,
): { grant: HeldGrant } | { refused: string } {
  const held = grantsOf(view, claimant, power);
  const grant = held.filter(covers).find(isInForce);
  if (grant) return { grant };
  const ended = held.findLast(covers);
  if (ended)
    return {
      refused: `Grant ${ended.name} ${ended.standing === "revoked" ? "was revoked" : "has expired"}.`,
    };
  const refused = held.some(isInForce)
    ? "That is outside what was granted."
    : `The ${claimant.role} has no grant to ${power} here.`;
  return { refused };
}

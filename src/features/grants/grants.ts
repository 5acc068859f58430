import { sha256 } from "../../base/core/hash.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import { findingKey } from "../../kernel/record/state.ts";
import { type Grant, grantAt, grantPath, NAMING, type Power } from "./grant-file.ts";
import { faultInExpiry, faultInHolder } from "./limits.ts";
import { GrantTables } from "./record.ts";

export const REFUSED_GRANT = "grant-refused";

export interface HeldGrant extends Grant {
  name: string;
  standing: "in force" | "expired" | "revoked" | "refused";
  /** The name and a hash of the terms. A grant that is mended is a new version. */
  version: string;
  /** Why it is refused. */
  refusal?: string;
}

/** Who asks, where and when. */
export interface Claimant {
  role: string;
  conversation: string | undefined;
  time: string;
}

/** The grants on approved `main`. One that is only proposed is no grant. */
export function grantsAt(view: LibraryView, time: string): HeldGrant[] {
  const { state, main } = view;
  return main.rules.usable("grants/", /^grants\/(.+)\.yml$/).map((name): HeldGrant => {
    const grant = main.rules.required<Grant>(grantPath(name));
    const terms = [grant.role, grant.expires, grant.conversation, grant.write, grant.execute];
    const held = { ...grant, name, version: `${name}@${sha256(JSON.stringify(terms)).slice(0, 16)}` };
    if (state.of(GrantTables).revoked.get(name)) return { ...held, standing: "revoked" };
    const refused = state.findings.get(findingKey({ kind: REFUSED_GRANT, about: held.version }));
    if (refused) return { ...held, standing: "refused", refusal: refused.message };
    if (grant.expires <= time) return { ...held, standing: "expired" };
    const fault = grantAt(grantPath(name))
      ? (faultInExpiry(grant.expires, time) ?? faultInHolder(view, grant))
      : NAMING;
    return fault
      ? { ...held, standing: "refused", refusal: refusalOf(name, fault) }
      : { ...held, standing: "in force" };
  });
}

export function refusalOf(name: string, fault: string): string {
  return `${grantPath(name)} is not in force, and never will be as it stands. ${fault} Change its terms, or delete it and use /grant.`;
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
      refused:
        ended.refusal ??
        `Grant ${ended.name} ${ended.standing === "revoked" ? "was revoked" : "has expired"}.`,
    };
  const refused = held.some(isInForce)
    ? "That is outside what was granted."
    : `The ${claimant.role} has no grant to ${power} here.`;
  return { refused };
}

import { CARREL } from "../../base/core/actor.ts";
import { timestamp } from "../../base/core/machine.ts";
import { confirmed, type FindingKind, ownMessage, reopened } from "../../kernel/library/finding-kind.ts";
import { readGovernanceFile } from "../../kernel/library/governance/files.ts";
import type { Library } from "../../kernel/library/library.ts";
import type { Drafting } from "../../kernel/record/drafting.ts";
import { byCarrel } from "../../kernel/record/entry.ts";
import { grantPath } from "./grant-file.ts";
import { grantsAt, type HeldGrant, REFUSED_GRANT, refusalOf } from "./grants.ts";
import { faultInExpiry } from "./limits.ts";

export const REFUSAL_FINDING: FindingKind = {
  kind: REFUSED_GRANT,
  summary: ownMessage,
  check: (view, { about, time }) =>
    grantsAt(view, time).some(({ version, standing }) => version === about && standing === "refused")
      ? reopened("The same file is still on main.")
      : confirmed("That version of the grant is gone."),
};

/** The finding is what keeps a grant out for good, whatever becomes of the clock, the roles or the finding itself. */
export function draftRefusals(draft: Drafting, library: Library, turn?: string): void {
  for (const { version, refusal } of grantsAt(library, timestamp(library.machine.now())))
    if (refusal) draft.findingUnder(turn, { kind: REFUSED_GRANT, about: version, message: refusal }, CARREL);
}

/** Each grant's year counts from when it came to main, so waiting does not make a longer one good. */
export async function refuseMisdatedGrants(library: Library): Promise<void> {
  const found = await misdatedGrants(library);
  if (found.length === 0) return;
  await library.append(byCarrel("Refuse a grant", "It breaks the limits that every grant has"), (draft) => {
    for (const finding of found) draft.finding({ kind: REFUSED_GRANT, ...finding }, CARREL);
  });
}

/** Those that are not refused already. */
export async function misdatedGrants(library: Library): Promise<{ about: string; message: string }[]> {
  const now = timestamp(library.machine.now());
  const found = [];
  for (const grant of grantsAt(library, now)) {
    if (grant.standing === "revoked" || grant.standing === "refused") continue;
    const fault = faultInExpiry(grant.expires, await arrivalOf(library, grant, now));
    if (fault) found.push({ about: grant.version, message: refusalOf(grant.name, fault) });
  }
  return found;
}

/** When this version was committed to main. A commit's date is its writer's word, so it can only make that earlier. */
async function arrivalOf(library: Library, { name, version }: HeldGrant, now: string): Promise<string> {
  const { repository, main, memo, state } = library;
  const key = `grant ${version}`;
  const known = memo.get(key);
  if (known) return known.value;
  const path = grantPath(name);
  let arrival = main.commit;
  for await (const { commit } of repository.history(null, main.commit, path)) {
    const bytes = await repository.read(commit, path);
    if (bytes && "value" in readGovernanceFile(state.features, path, bytes)) arrival = commit;
  }
  const seconds = await repository.output({
    args: ["log", "-1", "--no-show-signature", "--format=%ct", arrival, "--"],
  });
  const value = timestamp(new Date(Math.min(Number(seconds) * 1000, Date.parse(now))));
  memo.put(key, { value });
  return value;
}

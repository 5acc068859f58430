import { timestamp } from "../../base/core/machine.ts";
import { code } from "../../base/core/markdown-text.ts";
import { readGovernanceFile } from "../../kernel/library/governance/files.ts";
import { contentsOf, type Submission } from "../../kernel/proposals/checks/submission.ts";
import { Grant, grantAt, NAMING } from "./grant-file.ts";
import { faultInExpiry, faultInHolder } from "./limits.ts";

/** The schema is checked along with the other rule files. This checks the rest: the path, the expiry and the role. */
export async function grantsAreWellFormed(submission: Submission): Promise<string[]> {
  const { state, machine } = submission.library;
  const isGrant = (path: string): boolean => path.startsWith("grants/") && path !== "grants/README.md";
  const grants = await contentsOf(submission, isGrant);
  const rolesChange = submission.changes.some(({ path }) => path === "roles.yml");
  return grants.flatMap(({ path, bytes }) => {
    if (!grantAt(path)) return `${code(path)}: ${NAMING}`;
    const read = readGovernanceFile(state.features, path, bytes);
    if (!("value" in read)) return [];
    const grant = Grant.parse(read.value);
    // Roles that come with it are known only once it is on main, where it is examined again.
    const fault =
      faultInExpiry(grant.expires, timestamp(machine.now())) ??
      (rolesChange ? null : faultInHolder(submission.library, grant));
    return fault ? `${code(path)}: ${fault}` : [];
  });
}

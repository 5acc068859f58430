import { code } from "../../base/core/markdown-text.ts";
import { readGovernanceFile } from "../../kernel/library/governance/files.ts";
import { contentsOf, type Submission } from "../../kernel/proposals/checks/submission.ts";
import { Grant, grantAt, LONGEST_GRANT_MS } from "./grant-file.ts";

/** The schema is checked along with the other rule files. This checks the rest: the path, the expiry and the role. */
export async function grantsAreWellFormed(submission: Submission): Promise<string[]> {
  const { state, main, machine } = submission.library;
  const isGrant = (path: string): boolean => path.startsWith("grants/") && path !== "grants/README.md";
  const grants = await contentsOf(submission, isGrant);
  const rolesChange = submission.changes.some(({ path }) => path === "roles.yml");
  return grants.flatMap(({ path, bytes }) => {
    if (!grantAt(path)) return `${code(path)}: a grant's file is grants/NAME.yml, in lower case.`;
    const read = readGovernanceFile(state.features, path, bytes);
    if (!("value" in read)) return [];
    const { role, expires } = Grant.parse(read.value);
    if (Date.parse(expires) - machine.now().getTime() > LONGEST_GRANT_MS)
      return `${code(path)}: a grant must expire within a year.`;
    const known = rolesChange || main.rules.role(role);
    return known ? [] : `${code(path)}: roles.yml has no role ${code(role)}.`;
  });
}

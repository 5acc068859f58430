import { code, plain } from "../../../base/core/markdown-text.ts";
import { readGovernanceFile } from "../../../kernel/library/governance/files.ts";
import { Roles } from "../../../kernel/library/governance/roles.ts";
import { contentsOf, type Submission } from "../../../kernel/proposals/checks/submission.ts";
import { mixedTiers } from "./tiers.ts";

/** Judges `main` as it would be after the merge, since a lens and a voice may come by two pull requests. */
export async function tiersStayApart(submission: Submission): Promise<string[]> {
  const { rules } = submission.library.main;
  const touched = submission.changes.filter(({ path }) => /^(lenses\/|voices\/|roles\.yml$)/.test(path));
  if (touched.length === 0) return [];
  const [changed] = await contentsOf(submission, (path) => path === "roles.yml");
  const read = changed && readGovernanceFile(submission.library.state.features, changed.path, changed.bytes);
  const roles = read && "value" in read ? Roles.parse(read.value).roles : rules.roles();
  const kept = new Map(touched.map(({ path, status }) => [path, status !== "deleted"]));
  return mixedTiers([...kept.keys()], roles, (path) => kept.get(path) ?? rules.has(path)).map(
    ({ path, problem }) => `${code(path)}: ${plain(problem)}`,
  );
}

import { code, plain } from "../../../base/core/markdown-text.ts";
import { readGovernanceFile } from "../../../kernel/library/governance/files.ts";
import type { Role } from "../../../kernel/library/governance/roles.ts";
import { Roles } from "../../../kernel/library/governance/roles.ts";
import { contentsOf, type Submission } from "../../../kernel/proposals/checks/submission.ts";
import { lensPath } from "../lenses/lens-file.ts";
import { voicePath } from "./voice-file.ts";

/** Where the three tiers are mixed, among these paths and roles. `has` says which files there are. */
export function mixedTiers(
  paths: string[],
  roles: Record<string, Role>,
  has: (path: string) => boolean,
): { path: string; problem: string }[] {
  const ids = paths.flatMap((path) => /^(?:lenses|voices)\/([a-z0-9-]+)(?:\.md$|\/)/.exec(path)?.[1] ?? []);
  const twofold = [...new Set(ids)].filter((id) => has(lensPath(id)) && has(voicePath(id)));
  const voiceless = Object.keys(roles).filter((id) => roles[id]?.individual && !has(voicePath(id)));
  return [
    ...twofold.map((id) => ({
      path: voicePath(id),
      problem: `The name ${id} is both a lens and a voice. Rename one, or remove ${lensPath(id)}.`,
    })),
    ...voiceless.map((id) => ({
      path: "roles.yml",
      problem: `The role ${id} is an individual, and there is no ${voicePath(id)}. Restore it, or remove the role.`,
    })),
  ];
}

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

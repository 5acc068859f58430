import type { Role } from "../../../kernel/library/governance/roles.ts";
import { lensPath } from "../lenses/lens-file.ts";
import { voicePath } from "./voice-file.ts";

export interface Mismatch {
  path: string;
  problem: string;
}

/** Where the three tiers are mixed, among these paths and roles. `has` says which files there are. */
export function mixedTiers(
  paths: string[],
  roles: Record<string, Role>,
  has: (path: string) => boolean,
): Mismatch[] {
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

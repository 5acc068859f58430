import type { Access } from "./model.ts";

export interface Ruleset {
  id: number;
  name: string;
  target: string;
  enforcement: string;
  conditions: { ref_name: { include: string[]; exclude: string[] } };
  bypass_actors: { actor_type: string; actor_id: number; bypass_mode: string }[];
  rules: { type: string; parameters?: Record<string, unknown> | undefined }[];
}

/** What only an administrator can change in a repository. */
export class Settings {
  hasIssues = true;
  defaultBranch = "main";
  actionsEnabled = true;
  readonly labels: string[] = [];
  /** As a runner would receive them. */
  readonly secrets = new Map<string, string>();
  readonly rulesets: Ruleset[] = [];

  /** The active rules that bind an account on a ref. An App's bot has the App's id in `app`. */
  rulesOn(
    ref: string,
    who: { access: Access; app: number | null },
    how: "push" | "pull_request",
  ): Ruleset["rules"] {
    const bypasses = ({ actor_type, actor_id, bypass_mode }: Ruleset["bypass_actors"][number]): boolean =>
      ["always", "exempt", how].includes(bypass_mode) &&
      (actor_type === "Integration" ? actor_id === who.app : actor_id === 5 && who.access === "admin");
    return this.rulesets
      .filter((one) => one.enforcement === "active" && one.conditions.ref_name.include.includes(ref))
      .flatMap((one) => (one.bypass_actors.some(bypasses) ? [] : one.rules));
  }
}

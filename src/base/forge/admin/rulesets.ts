import { z } from "zod";
import { refusedWith, unlessRefused } from "../refusal.ts";
import type { AdminClient } from "./client.ts";

const Ruleset = z.object({
  name: z.string(),
  target: z.string().optional(),
  enforcement: z.string(),
  conditions: z
    .object({ ref_name: z.object({ include: z.array(z.string()), exclude: z.array(z.string()) }).optional() })
    .nullish(),
  /** Shown only to those who may edit the ruleset. */
  bypass_actors: z
    .array(
      z.object({
        actor_type: z.string(),
        actor_id: z.number().nullish(),
        bypass_mode: z.string().optional(),
      }),
    )
    .optional(),
  rules: z
    .array(z.object({ type: z.string(), parameters: z.record(z.string(), z.unknown()).optional() }))
    .default([]),
});
export type Ruleset = z.infer<typeof Ruleset>;
export type StoredRuleset = Ruleset & { id: number };

const Listed = z.object({ id: z.number(), name: z.string(), source_type: z.string().default("Repository") });

export const APP_RULESET = "record: only Carrel writes";
const ADMINISTRATORS = { actor_type: "RepositoryRole", actor_id: 5 };
/** On by default. It asks for an approval, which a lone administrator cannot give to her own pull request. */
const EXTRA_APPROVAL = "require_extra_approval_for_unattributed_changes";

const RequiredChecks = z.object({
  required_status_checks: z.array(z.object({ context: z.string(), integration_id: z.number().nullish() })),
});

function on(...branches: string[]): Pick<Ruleset, "target" | "enforcement" | "conditions"> {
  const include = branches.map((branch) => `refs/heads/${branch}`);
  return { target: "branch", enforcement: "active", conditions: { ref_name: { include, exclude: [] } } };
}

/** A bypass covers its whole ruleset, so who may merge and what must pass are kept apart. `app` is null for the Action. */
export function rulesetsFor(app: number | null): Ruleset[] {
  const update = { type: "update", parameters: { update_allows_fetch_and_merge: false } };
  const pullRequest = {
    required_approving_review_count: 0,
    dismiss_stale_reviews_on_push: true,
    require_code_owner_review: false,
    require_last_push_approval: false,
    required_review_thread_resolution: false,
    [EXTRA_APPROVAL]: false,
    allowed_merge_methods: ["merge", "squash"],
  };
  const checks = {
    strict_required_status_checks_policy: false,
    required_status_checks: ["scribe", "governance"].map((context) => ({
      context,
      ...(app && { integration_id: app }),
    })),
  };
  const common: Ruleset[] = [
    {
      name: "keep history",
      ...on("main", "record"),
      bypass_actors: [],
      rules: [{ type: "non_fast_forward" }, { type: "deletion" }],
    },
    {
      name: "main: only an admin merges",
      ...on("main"),
      bypass_actors: [{ ...ADMINISTRATORS, bypass_mode: "exempt" }],
      rules: [update],
    },
    {
      name: "main: checks",
      ...on("main"),
      bypass_actors: [],
      rules: [
        { type: "pull_request", parameters: pullRequest },
        { type: "required_status_checks", parameters: checks },
      ],
    },
  ];
  if (app === null) return common;
  // An administrator's `carrel add` and `carrel say` write to the record too.
  const writers = [{ actor_type: "Integration", actor_id: app }, ADMINISTRATORS];
  const bypass_actors = writers.map((writer) => ({ ...writer, bypass_mode: "always" }));
  return [...common, { name: APP_RULESET, ...on("record"), bypass_actors, rules: [update] }];
}

/** Whether a ruleset does the work of the wanted one. Rules that she has added to it are her business. */
export function fulfils(found: Ruleset, wanted: Ruleset): boolean {
  const bypass = ({ bypass_actors = [] }: Ruleset): string =>
    bypass_actors
      .map((actor) => `${actor.actor_type} ${actor.actor_id} ${actor.bypass_mode}`)
      .sort()
      .join();
  const demands = (ruleset: Ruleset): string[] => [
    ruleset.enforcement,
    ...(ruleset.conditions?.ref_name?.include ?? []),
    ...ruleset.rules.map(({ type }) => type),
    ...requiredChecks(ruleset).map(
      ({ context, integration_id }) => `${context} from ${integration_id ?? "anyone"}`,
    ),
  ];
  return (
    demands(wanted).every((demand) => demands(found).includes(demand)) &&
    !found.conditions?.ref_name?.exclude.length &&
    !found.rules.some(({ parameters }) => parameters?.[EXTRA_APPROVAL]) &&
    (found.bypass_actors === undefined || bypass(found) === bypass(wanted))
  );
}

/** The App that the rulesets expect to do Carrel's work, if any. */
export function appNamedBy(rulesets: Ruleset[]): number | null {
  const pinned = rulesets.flatMap(requiredChecks).find(({ context }) => context === "scribe")?.integration_id;
  const writers = rulesets.find(({ name }) => name === APP_RULESET)?.bypass_actors;
  return pinned ?? writers?.find(({ actor_type }) => actor_type === "Integration")?.actor_id ?? null;
}

function requiredChecks({ rules }: Ruleset): z.infer<typeof RequiredChecks>["required_status_checks"] {
  return rules.flatMap(
    ({ parameters }) => RequiredChecks.safeParse(parameters).data?.required_status_checks ?? [],
  );
}

/** Only its wording tells this 403 from a token's lack of permission. */
export function isBeyondPlan(error: unknown): boolean {
  return refusedWith(error, 403) && /upgrade to github/i.test(error.failure.said);
}

/** Those of the repository's own rulesets that bear Carrel's names. Null where the plan has none. */
export async function readRulesets(client: AdminClient): Promise<StoredRuleset[] | null> {
  const [doing, path] = ["read the rulesets", `${client.repo}/rulesets`];
  const names = [APP_RULESET, ...rulesetsFor(null).map(({ name }) => name)];
  try {
    const listed = await client.list(doing, path, z.array(Listed));
    const ours = listed.filter((one) => one.source_type === "Repository" && names.includes(one.name));
    return await Promise.all(
      ours.map(async ({ id }) => ({ ...(await client.read(doing, `${path}/${id}`, Ruleset)), id })),
    );
  } catch (error) {
    if (isBeyondPlan(error)) return null;
    throw error;
  }
}

/** Replaces the ruleset with this id, or creates one. */
export async function writeRuleset(client: AdminClient, ruleset: Ruleset, id: number | null): Promise<void> {
  const path = `${client.repo}/rulesets${id === null ? "" : `/${id}`}`;
  const write = (body: Ruleset): Promise<unknown> =>
    client.send(`write the ruleset “${body.name}”`, id === null ? "POST" : "PUT", path, body);
  try {
    await write(ruleset);
  } catch (error) {
    // GitHub's description of its API lacks this field, and so may an Enterprise Server.
    const hasNewField = ruleset.rules.some(({ parameters = {} }) => EXTRA_APPROVAL in parameters);
    if (!refusedWith(error, 422) || !hasNewField) throw error;
    const rules = ruleset.rules.map(({ type, parameters }) => ({
      type,
      parameters: { ...parameters, [EXTRA_APPROVAL]: undefined },
    }));
    await write({ ...ruleset, rules });
  }
}

export async function deleteRuleset(client: AdminClient, { id, name }: StoredRuleset): Promise<void> {
  const path = `${client.repo}/rulesets/${id}`;
  await unlessRefused(client.send(`remove the ruleset “${name}”`, "DELETE", path), 404);
}

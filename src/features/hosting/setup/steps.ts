import { series } from "../../../base/core/words.ts";
import {
  actionsBarred,
  actionsMayOpenPulls,
  letActionsOpenPulls,
  secretNames,
  storeSecret,
} from "../../../base/forge/admin/actions.ts";
import type { AdminClient } from "../../../base/forge/admin/client.ts";
import {
  changeRepository,
  createLabel,
  missingLabels,
  readRepository,
} from "../../../base/forge/admin/repository.ts";
import {
  APP_RULESET,
  deleteRuleset,
  fulfils,
  isBeyondPlan,
  type Ruleset,
  readRulesets,
  rulesetsFor,
  writeRuleset,
} from "../../../base/forge/admin/rulesets.ts";
import type { ForgeAddress } from "../../../base/forge/forge.ts";
import { refusedWith } from "../../../base/forge/refusal.ts";
import { labelsFor } from "./github-files.ts";

/**
 * `done` by this run; `kept` as it was found; `planned` in a dry run; `waiting` for something that only she can do;
 * `skipped` because it cannot be had.
 */
export interface Outcome {
  status: "done" | "kept" | "planned" | "waiting" | "skipped";
  message: string;
}

/** Each step looks before it writes, which is what makes set-up safe to repeat. */
export interface SetupTarget {
  client: AdminClient;
  dryRun: boolean;
  /** False only in a dry run, when there is no repository to look at yet. */
  exists: boolean;
}

export const KEY_NAMES = ["ANTHROPIC_API_KEY", "OPENAI_API_KEY"];

/** It is stored beside the key that needs it. */
export const WORKSPACE = "ANTHROPIC_WORKSPACE_ID";

export const WITHOUT_RULESETS =
  "Your GitHub plan has no rulesets for private repositories, so nothing is prevented: anyone with write access can " +
  "merge, push to main, or rewrite the record. Carrel detects these afterwards, raises an alarm, and does not act on " +
  "a change to main that an administrator did not make. GitHub Pro and Team have rulesets.";

export function settingsUrl({ web, owner, repo }: ForgeAddress, page = ""): string {
  return `${web}/${owner}/${repo}/settings${page}`;
}

/** Makes a change, or in a dry run only plans it. */
export async function change(
  { dryRun }: SetupTarget,
  message: string,
  write: () => Promise<unknown>,
): Promise<Outcome> {
  if (!dryRun) await write();
  return { status: dryRun ? "planned" : "done", message };
}

export async function labelsStep(site: SetupTarget, templates: string[]): Promise<Outcome> {
  const wanted = labelsFor(templates);
  const missing = site.exists ? await missingLabels(site.client, wanted) : wanted;
  if (missing.length === 0) return { status: "kept", message: "The labels are there." };
  return change(site, `Create the labels ${series(missing.map(({ name }) => name))}.`, async () => {
    for (const label of missing) await createLabel(site.client, label);
  });
}

export async function permissionsStep({ client, dryRun, exists }: SetupTarget): Promise<Outcome> {
  const barred = exists && (await actionsBarred(client));
  if (barred)
    return {
      status: "waiting",
      message: `${barred} Allow them at ${settingsUrl(client.address, "/actions")}`,
    };
  if (exists && (await actionsMayOpenPulls(client)))
    return { status: "kept", message: "Actions may open pull requests." };
  if (dryRun || (await letActionsOpenPulls(client)))
    return { status: dryRun ? "planned" : "done", message: "Let Actions open pull requests." };
  return {
    status: "waiting",
    message:
      "Your organisation does not let Actions open pull requests. Ask its owner to allow that under the organisation's Settings, Actions, General. Until then proposals wait on their branches.",
  };
}

export async function storedKeys(client: AdminClient): Promise<string[]> {
  return (await secretNames(client)).filter((name) => KEY_NAMES.includes(name));
}

/** A stored secret cannot be read back and compared, so it is replaced only when she says so. */
export async function keysStep(
  site: SetupTarget,
  keys: Map<string, string>,
  replace: boolean,
): Promise<Outcome> {
  const secrets = site.exists ? await secretNames(site.client) : [];
  const stored = secrets.filter((name) => KEY_NAMES.includes(name));
  const fresh = [...keys].filter(([name]) => replace || !secrets.includes(name));
  if (fresh.length > 0) {
    const names = series(fresh.map(([name]) => name));
    return change(site, `Store ${names}, encrypted, in the repository's secrets.`, async () => {
      for (const [name, value] of fresh) await storeSecret(site.client, name, value);
    });
  }
  if (stored.length > 0)
    return {
      status: "kept",
      message: `The repository has ${series(stored)}. To store another key, add --replace-key.`,
    };
  return {
    status: "skipped",
    message: `There is no model key, so Carrel will answer offline, by quoting your holdings. To talk with a model, set ${series(KEY_NAMES, "or")} and repeat this command.`,
  };
}

/** GitHub runs workflows and shows issue forms from the default branch, which is whichever reached it first. */
export async function settingsStep(site: SetupTarget): Promise<Outcome> {
  const facts = site.exists ? await readRepository(site.client) : null;
  const wanted = {
    ...(facts && !facts.has_issues && { has_issues: true }),
    ...(facts && facts.default_branch !== "main" && { default_branch: "main" }),
  };
  if (facts && Object.keys(wanted).length === 0)
    return { status: "kept", message: "Issues are on, and main is the default branch." };
  return change(site, "Turn issues on, and make main the default branch.", () =>
    changeRepository(site.client, wanted),
  );
}

export function unmetRulesets(wanted: Ruleset[], found: Ruleset[]): Ruleset[] {
  return wanted.filter((ruleset) => !found.some((one) => one.name === ruleset.name && fulfils(one, ruleset)));
}

export async function rulesetsStep(site: SetupTarget, app: number | null): Promise<Outcome> {
  const { client } = site;
  const found = site.exists ? await readRulesets(client) : [];
  if (!found) return { status: "skipped", message: WITHOUT_RULESETS };
  const named = (name: string) => found.find((ruleset) => ruleset.name === name);
  const amiss = unmetRulesets(rulesetsFor(app), found);
  const stale = app === null ? named(APP_RULESET) : undefined;
  const effect = "only an administrator merges, the checks must pass, and history cannot be rewritten";
  if (amiss.length === 0 && !stale) return { status: "kept", message: `The rulesets hold: ${effect}.` };
  const message = `Install rulesets${site.exists ? "" : ", if your plan has them"}: ${effect}.`;
  try {
    return await change(site, message, async () => {
      if (stale) await deleteRuleset(client, stale);
      for (const ruleset of amiss) await writeRuleset(client, ruleset, named(ruleset.name)?.id ?? null);
    });
  } catch (error) {
    if (isBeyondPlan(error)) return { status: "skipped", message: WITHOUT_RULESETS };
    if (app === null || !refusedWith(error, 422)) throw error;
    return {
      status: "waiting",
      message: `GitHub refused a ruleset that names App ${app} (${error.failure.said}). Check the App's ID, and install the App on this repository.`,
    };
  }
}

import { CarrelError } from "../../../base/core/errors.ts";
import { packageFiles } from "../../../base/core/package-files.ts";
import { homeUrl } from "../../../base/forge/address.ts";
import { AdminClient } from "../../../base/forge/admin/client.ts";
import { isPinned, pinIssue } from "../../../base/forge/admin/pins.ts";
import { createRepository } from "../../../base/forge/admin/repository.ts";
import { newTokenUrl, tokenAdvice } from "../../../base/forge/admin/token-advice.ts";
import type { ForgeAddress } from "../../../base/forge/forge.ts";
import type { Runtime } from "../../../kernel/feature-list.ts";
import { VENDORED, WORKFLOW } from "../../../kernel/library/action-files.ts";
import { tokenFor, wholeSecret } from "../../../kernel/library/credentials.ts";
import { personalForge } from "../../../kernel/library/forge-access.ts";
import { homeChanges } from "../../../kernel/library/home-page.ts";
import type { Library } from "../../../kernel/library/library.ts";
import { init } from "../../holdings/init.ts";
import { furnishFrontPage, isDashboardDue, PIN_DASHBOARD, type Pins } from "./front-page.ts";
import { gitHubFileChanges, type Mode } from "./github-files.ts";
import { moveLibrary } from "./move.ts";
import {
  change,
  KEY_NAMES,
  keysStep,
  labelsStep,
  type Outcome,
  permissionsStep,
  rulesetsStep,
  type SetupTarget,
  settingsStep,
  storedKeys,
  WORKSPACE,
} from "./steps.ts";
import { type GitHubAccess, type Survey, survey, withLibraryAt } from "./survey.ts";
import { fitMain, proposeGitHubFiles } from "./upgrade.ts";

export interface SetupRequest {
  address: ForgeAddress;
  folder: string;
  machine: Runtime;
  /** An App's ID; or `action`; or null for the Action, unless that would take a library away from an App. */
  servedBy: number | "action" | null;
  dryRun: boolean;
  sample: boolean;
  replaceKey: boolean;
  /** Whether she wants look-ups, or a way to ask her. She is asked only when a library is founded. */
  lookUps: boolean | (() => Promise<boolean>);
  /** Asks for a secret without showing it. Null when nobody is there to answer. */
  ask: ((question: string) => Promise<string>) | null;
  onStep(step: Step): void;
}

export interface Step extends Outcome {
  step:
    | "library"
    | "repository"
    | "labels"
    | "permissions"
    | "keys"
    | "branches"
    | "settings"
    | "files"
    | "rulesets"
    | "dashboard";
}

export interface Setup {
  library: string;
  url: string;
  mode: Mode;
  dryRun: boolean;
  steps: Step[];
}

type Run = SetupRequest & GitHubAccess & SetupTarget & { found: Survey; mode: Mode };

/** Puts a library on GitHub, founding it if need be. It may be stopped anywhere, and repeated. */
export async function setUpGitHub(request: SetupRequest): Promise<Setup> {
  const { address, dryRun, servedBy } = request;
  const token = await tokenOf(request);
  const access = { client: new AdminClient(address, token), token, machine: request.machine };
  const found = await survey(access, request.folder);
  const app = typeof servedBy === "number" ? servedBy : null;
  const mode = app === null ? "action" : "app";
  if (servedBy === null && found.library?.isHome && found.library.mode === "app") {
    throw new CarrelError(
      "usage",
      "This library has no workflow, so it is set up for an App.",
      "Add --app ID to keep it so, or --action to change to the Action.",
    );
  }
  const run: Run = { ...request, ...access, found, mode, exists: found.facts !== null || !dryRun };
  const keys = mode === "action" ? await keysOf(run) : null;
  const workspace = run.machine.env[WORKSPACE]?.trim();
  if (workspace) keys?.set(WORKSPACE, wholeSecret(WORKSPACE, workspace));
  const isFounding = !found.library && !dryRun;
  const lookUps =
    typeof request.lookUps === "boolean" ? request.lookUps : isFounding && (await request.lookUps());

  const steps: Step[] = [];
  const take = (step: Step["step"], outcome: Outcome): void => {
    steps.push({ step, ...outcome });
    request.onStep({ step, ...outcome });
  };
  take("repository", await repositoryStep(run));
  take("library", await libraryStep(run, lookUps));
  take("labels", await labelsStep(run, found.library?.templates ?? standardTemplates()));
  // These come before the branches, whose arrival starts the first run.
  if (keys) take("permissions", await permissionsStep(run));
  if (keys) take("keys", await keysStep(run, keys, request.replaceKey));
  take("branches", await branchesStep(run));
  take("settings", await settingsStep(run));
  const { changesWorker, ...files } = await filesStep(run);
  take("files", files);
  // Rulesets that wait for checks from a Carrel that is not yet running would block the merge that starts it.
  const later: Outcome = {
    status: "waiting",
    message: "The rulesets are left as they are until that pull request is merged.",
  };
  take("rulesets", changesWorker ? later : await rulesetsStep(run, app));
  take("dashboard", await dashboardStep(run));
  return { library: found.folder, url: homeUrl(address), mode, dryRun, steps };
}

async function tokenOf({ address, machine, ask }: SetupRequest): Promise<string> {
  const question = `Carrel needs a GitHub token, and will not save it. Make one at\n${newTokenUrl(address)}\nPaste it here: `;
  const token = (await tokenFor(address, machine)) ?? (await ask?.(question))?.trim();
  if (!token) throw new CarrelError("not-allowed", "Carrel has no GitHub token.", tokenAdvice(address));
  return wholeSecret("The token", token);
}

/** By the name of the secret: from the environment, or else from her, if the repository needs one. */
async function keysOf({
  machine,
  client,
  found,
  ask,
  dryRun,
  replaceKey,
}: Run): Promise<Map<string, string>> {
  const { env } = machine;
  const given = KEY_NAMES.filter((name) => env[name]?.trim());
  if (given.length > 0 || !ask || dryRun)
    return new Map(given.map((name) => [name, wholeSecret(name, env[name] ?? "")]));
  if (!replaceKey && found.facts && (await storedKeys(client)).length > 0) return new Map();
  const key = (
    await ask("Paste your Anthropic or OpenAI API key, or press Enter to go on without one: ")
  ).trim();
  if (!key) return new Map();
  // A key stored under the wrong name would be sent to the wrong company.
  if (!key.startsWith("sk-") || key.startsWith("sk-or-")) {
    throw new CarrelError(
      "bad-input",
      "That is not an Anthropic or OpenAI key, and Carrel changed nothing.",
      "Copy the whole key, which begins with sk-, and repeat this.",
    );
  }
  return new Map([
    [key.startsWith("sk-ant-") ? "ANTHROPIC_API_KEY" : "OPENAI_API_KEY", wholeSecret("The key", key)],
  ]);
}

function standardTemplates(): string[] {
  return packageFiles("templates").flatMap(({ path }) => /^(.+)\.yml$/.exec(path)?.[1] ?? []);
}

async function repositoryStep(run: Run): Promise<Outcome> {
  const { facts, login } = run.found;
  const name = `${run.address.owner}/${run.address.repo}`;
  if (!facts)
    return change(run, `Create the private repository ${name}.`, () => createRepository(run.client, login));
  return {
    status: "kept",
    message: facts.private ? `${name} is private.` : `${name} is public, as carrel.yml allows.`,
  };
}

async function libraryStep(run: Run, lookUps: boolean): Promise<Outcome> {
  const { folder, library } = run.found;
  if (library) {
    const advice = lookUps
      ? ". Its settings are unchanged: for look-ups, set `look-ups: true` in its carrel.yml."
      : "";
    return { status: "kept", message: `The library is in ${folder}${advice}` };
  }
  return change(run, `Found a library in ${folder}`, () =>
    init(folder, run.machine, { sample: run.sample, lookUps }),
  );
}

async function branchesStep(run: Run): Promise<Outcome> {
  const { address, token, machine, found } = run;
  const move = async (): Promise<void> => {
    const forge = await personalForge(address, token, machine);
    const prepare = async (library: Library) => installFiles(library, run, await forge.repositoryId());
    await moveLibrary({ folder: found.folder, machine, forge, token, prepare });
  };
  if (!found.library?.isHome)
    return change(run, "Push main, the record and any open proposals, with their history.", move);
  if (!run.dryRun) await move();
  return { status: "kept", message: "The repository is the library's home." };
}

async function installFiles(library: Library, { mode, address }: Run, repositoryId: number): Promise<void> {
  const changes = await gitHubFileChanges(library, mode, repositoryId);
  await fitMain(
    library,
    [...changes, ...(await homeChanges(library, address))],
    "Fit the library for GitHub",
  );
}

async function dashboardStep(run: Run): Promise<Outcome> {
  const { client, found, dryRun } = run;
  const planned: Outcome = { status: "planned", message: `${PIN_DASHBOARD}.` };
  if (dryRun && !found.library?.isHome) return planned;
  const pins: Pins = {
    isPinned: (issue) => isPinned(client, issue),
    pin: (issue) => pinIssue(client, issue),
  };
  return withLibraryAt(run, { folder: found.folder, isHome: true }, async (library) => {
    const forge = await personalForge(run.address, run.token, run.machine);
    if (!dryRun) return furnishFrontPage(library, forge, pins);
    return (await isDashboardDue(library, forge, pins))
      ? planned
      : { status: "kept", message: "The dashboard is as it should be." };
  });
}

/** Once GitHub is the home, `main` may be protected, so whatever is missing goes by pull request. */
async function filesStep(run: Run): Promise<Outcome & { changesWorker: boolean }> {
  const { found, mode, dryRun } = run;
  const what =
    mode === "action"
      ? "the workflow, a copy of Carrel and the issue forms"
      : "the issue forms, and no workflow";
  const installed: Outcome = found.library?.isHome
    ? { status: "kept", message: `Main has ${what}.` }
    : { status: dryRun ? "planned" : "done", message: `Install ${what}.` };
  if (dryRun && !found.library?.isHome) return { ...installed, changesWorker: false };
  return withLibraryAt(run, { folder: found.folder, isHome: true }, async (library) => {
    const forge = await personalForge(run.address, run.token, run.machine);
    const id = await forge.repositoryId();
    const changes = await gitHubFileChanges(library, mode, id);
    const amiss = changes.filter(({ path, change }) => change !== "modified" || path === WORKFLOW);
    if (amiss.length === 0) return { ...installed, changesWorker: false };
    const changesWorker = amiss.some(({ path }) => path === WORKFLOW || path === `${VENDORED}action.yml`);
    if (dryRun)
      return { status: "planned", message: `Open a pull request that gives main ${what}.`, changesWorker };
    const title = `Set Carrel up as an ${mode === "app" ? "App" : "Action"}`;
    const url = await proposeGitHubFiles(library, forge, changes, title);
    return { status: "waiting", message: `To give main ${what}, merge ${url}`, changesWorker };
  });
}

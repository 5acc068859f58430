import { z } from "zod";
import { series } from "../../../base/core/words.ts";
import { actionsBarred, actionsMayOpenPulls } from "../../../base/forge/admin/actions.ts";
import { missingLabels, recentCarrelPosts } from "../../../base/forge/admin/repository.ts";
import { appNamedBy, readRulesets, rulesetsFor } from "../../../base/forge/admin/rulesets.ts";
import { VENDORED, WORKFLOW } from "../../../kernel/library/action-files.ts";
import { readYaml } from "../../../kernel/library/yaml-file.ts";
import { gitHubFileChanges, labelsFor } from "../setup/github-files.ts";
import { KEY_NAMES, settingsUrl, storedKeys, unmetRulesets, WITHOUT_RULESETS } from "../setup/steps.ts";
import { namesOtherRepository } from "../setup/workflow.ts";
import { type Check, type Diagnosis, fault, type OnGitHub, ok, warning } from "./examination.ts";

export const GITHUB_CHECKS: Record<string, Check<OnGitHub>> = {
  settings,
  protection,
  workflow,
  permissions,
  secrets,
  mode,
  files,
};

const UPGRADE = "Run `carrel github upgrade`, and merge its pull request.";
const REPLACE = "Mend it, or run `carrel github upgrade --replace-workflow` and merge its pull request.";
const JOB_WRITES = ["contents", "issues", "pull-requests", "statuses"];
const LATELY_MS = 7 * 24 * 3_600_000;

const Permissions = z.union([z.string(), z.record(z.string(), z.string())]).optional();
const Workflow = z.object({
  permissions: Permissions,
  jobs: z.record(z.string(), z.object({ permissions: Permissions })),
});

function setupCommand({ client: { address }, mode }: OnGitHub, app: number | null = null): string {
  return `\`carrel github setup ${address.owner}/${address.repo}${mode === "app" ? ` --app ${app ?? "ID"}` : ""}\``;
}

/** GitHub shows some settings only to an administrator. */
function ifNotAdministrator({ facts }: OnGitHub, what: string): Diagnosis | null {
  return facts.permissions?.admin === false
    ? warning(`Only an administrator can see ${what}.`, "Ask one to run `carrel doctor`.")
    : null;
}

async function settings(subject: OnGitHub): Promise<Diagnosis> {
  const { facts, client, library } = subject;
  const fix = `Run ${setupCommand(subject)}.`;
  if (facts.archived)
    return fault("The repository is archived.", `Unarchive it at ${settingsUrl(client.address)}`);
  if (!facts.has_issues) return fault("Issues are turned off, so there is nowhere to talk.", fix);
  if (facts.default_branch !== "main")
    return fault(`The default branch is ${facts.default_branch}, and must be main.`, fix);
  const missing = await missingLabels(client, labelsFor(library.main.rules.templateNames()));
  if (missing.length > 0)
    return warning(`The repository lacks these labels: ${series(missing.map(({ name }) => name))}.`, fix);
  return ok("Issues are on, the labels are there, and main is the default branch.");
}

async function protection(subject: OnGitHub): Promise<Diagnosis> {
  const found = await readRulesets(subject.client);
  if (!found)
    return warning(
      WITHOUT_RULESETS,
      `Give write access only to people whom you trust; or change plan, and run ${setupCommand(subject)}.`,
    );
  const app = appNamedBy(found);
  // With an App whose ID no ruleset gives, any ID shows what is missing.
  const wanted = rulesetsFor(subject.mode === "app" ? (app ?? 1) : app);
  const amiss = unmetRulesets(wanted, found);
  if (amiss.length === 0)
    return ok("Rulesets let only an administrator merge, require the checks, and keep history.");
  return fault(
    `These rulesets are missing, off or altered: ${series(amiss.map(({ name }) => `“${name}”`))}.`,
    `Run ${setupCommand(subject, app)}.`,
  );
}

async function workflow({ library: { repository, home }, mode, facts }: OnGitHub): Promise<Diagnosis | null> {
  if (mode === "app") return null;
  const main = home.tip("main") ?? "";
  const vendored = (await repository.list(main, ".github")).map(({ path }) => path);
  if (!["action.yml", "dist/index.mjs"].every((name) => vendored.includes(`${VENDORED}${name}`)))
    return fault(`${VENDORED} holds no copy of Carrel, so nothing is answered.`, UPGRADE);
  const text = (await repository.read(main, WORKFLOW)) ?? Buffer.alloc(0);
  if (namesOtherRepository(text, facts.id))
    return fault(`${WORKFLOW} runs only in another repository, so nothing is answered.`, UPGRADE);
  const read = readYaml(String(text), Workflow);
  if ("problem" in read) return fault(`${WORKFLOW} is not a workflow that GitHub can run.`, REPLACE);
  const grants = Object.values(read.value.jobs).map((job) => job.permissions ?? read.value.permissions);
  const lacking = JOB_WRITES.filter((scope) => !grants.some((grant) => letsWrite(grant, scope)));
  return lacking.length > 0
    ? fault(`The workflow may not write ${series(lacking, "or")}.`, REPLACE)
    : ok("The workflow is installed, and may write what it must.");
}

function letsWrite(grant: z.infer<typeof Permissions>, scope: string): boolean {
  return typeof grant === "string" ? grant === "write-all" : grant?.[scope] === "write";
}

async function permissions(subject: OnGitHub): Promise<Diagnosis | null> {
  if (subject.mode === "app") return null;
  const unseen = ifNotAdministrator(subject, "what Actions may do");
  if (unseen) return unseen;
  const barred = await actionsBarred(subject.client);
  if (barred) return fault(barred, `Allow them at ${settingsUrl(subject.client.address, "/actions")}`);
  if (await actionsMayOpenPulls(subject.client)) return ok("Actions may run, and may open pull requests.");
  return fault(
    "Actions may not open pull requests, so proposals wait on their branches.",
    `Run ${setupCommand(subject)}.`,
  );
}

async function secrets(subject: OnGitHub): Promise<Diagnosis | null> {
  if (subject.mode === "app") return null;
  const unseen = ifNotAdministrator(subject, "which secrets are stored");
  if (unseen) return unseen;
  const stored = await storedKeys(subject.client);
  if (stored.length > 0) return ok(`The repository has ${series(stored)}.`);
  return warning(
    "The repository has no Anthropic or OpenAI key, so their models cannot answer there.",
    `Set ${series(KEY_NAMES, "or")}, and run ${setupCommand(subject)}.`,
  );
}

async function mode(subject: OnGitHub): Promise<Diagnosis> {
  const { client, library } = subject;
  const namedApp = appNamedBy((await readRulesets(client)) ?? []);
  const postsByApp = async () =>
    (await recentCarrelPosts(client)).filter(({ login }) => login !== "github-actions[bot]");
  if (subject.mode === "app") {
    return namedApp !== null || (await postsByApp()).length > 0
      ? ok("There is no workflow, so only an App can answer. It needs `carrel serve` to be running.")
      : warning(
          "There is no workflow, and no sign of an App, so it may be that nothing answers.",
          `For the Action, run \`carrel github setup ${client.address.owner}/${client.address.repo} --action\`. For an App, start \`carrel serve\`.`,
        );
  }
  // What an App said before the workflow came, or long ago, does not show that it is still at work.
  const added = ["log", "-1", "--first-parent", "--diff-filter=A", "--format=%ct", "--no-patch"];
  const seconds = await library.repository.git([...added, library.home.tip("main") ?? "", "--", WORKFLOW]);
  const since = Math.max(Number(seconds) * 1000, library.machine.now().getTime() - LATELY_MS);
  const post = (await postsByApp()).find(({ at }) => Date.parse(at) >= since);
  if (!post && namedApp === null) return ok("The Action answers, and there is no sign of an App.");
  return fault(
    `The Action and an App are both on: the workflow is installed, and ${post ? `${post.login} posted as Carrel at ${post.at}` : `the rulesets name App ${namedApp}`}.`,
    `To keep the App, run ${setupCommand({ ...subject, mode: "app" }, namedApp)}. To keep the Action, uninstall the App and run ${setupCommand(subject)}.`,
  );
}

async function files({ library, mode, facts }: OnGitHub): Promise<Diagnosis> {
  const changes = await gitHubFileChanges(library, mode, facts.id);
  if (changes.length === 0) return ok("The files in .github match this copy of Carrel.");
  return warning(
    `These differ from what this copy of Carrel would install: ${series(changes.map(({ path }) => path))}.`,
    UPGRADE,
  );
}

import { describeActor } from "../../../base/core/actor.ts";
import { CarrelError } from "../../../base/core/errors.ts";
import { sha256 } from "../../../base/core/hash.ts";
import { timestamp } from "../../../base/core/machine.ts";
import { code } from "../../../base/core/markdown-text.ts";
import { carrelVersion } from "../../../base/core/package-files.ts";
import { bullets, paragraphs, series } from "../../../base/core/words.ts";
import { compareUrl, pullUrl } from "../../../base/forge/address.ts";
import { AdminClient } from "../../../base/forge/admin/client.ts";
import { createLabel, missingLabels, whoAmI } from "../../../base/forge/admin/repository.ts";
import { tokenAdvice } from "../../../base/forge/admin/token-advice.ts";
import type { Forge } from "../../../base/forge/forge.ts";
import type { FileWrite } from "../../../base/git/repository.ts";
import { REVIEWS_WORKFLOW, WORKFLOW } from "../../../kernel/library/action-files.ts";
import { personAtKeyboard } from "../../../kernel/library/administrator.ts";
import { ownToken, personalForge } from "../../../kernel/library/forge-access.ts";
import type { Library } from "../../../kernel/library/library.ts";
import { judgeLandings, sessionIn } from "../../../kernel/operations/session.ts";
import { transfer } from "./destination.ts";
import { type GitHubFileChange, gitHubFileChanges, labelsFor, modeOf } from "./github-files.ts";
import type { WorkflowConflict } from "./workflow.ts";
import { workflowConflictsText } from "./workflow-conflicts.ts";

export interface Upgrade {
  files: { path: string; change: GitHubFileChange["change"] }[];
  /** Places in a workflow that both she and this version changed. Hers stay. */
  conflicts: WorkflowConflict[];
  /** The pull request. Null when nothing differs, and in a dry run. */
  url: string | null;
}

/** Proposes this copy of Carrel, its workflow and fresh issue forms to a library on GitHub. */
export async function upgrade(library: Library, dryRun: boolean, replaceWorkflow: boolean): Promise<Upgrade> {
  const address = library.forge;
  if (address?.kind !== "github") {
    throw new CarrelError(
      "usage",
      "This library is not on GitHub.",
      "To put it there, run `carrel github setup OWNER/REPO`.",
    );
  }
  const token = await ownToken(library);
  if (!token) throw new CarrelError("not-allowed", "Carrel has no GitHub token.", tokenAdvice(address));
  // A template that she has just merged gets its form.
  if (!dryRun) await judgeLandings(await sessionIn(library));
  const forge = await personalForge(address, token, library.machine);
  const changes = await gitHubFileChanges(
    library,
    await modeOf(library),
    await forge.repositoryId(),
    replaceWorkflow,
  );
  const files = changes.map(({ path, change }) => ({ path, change }));
  const conflicts = changes.flatMap((file) => file.conflicts ?? []);
  if (dryRun || files.length === 0) return { files, conflicts, url: null };

  const client = new AdminClient(address, token);
  await whoAmI(client);
  if (files.some(({ path }) => path === WORKFLOW || path === REVIEWS_WORKFLOW)) assertScopes(client);
  for (const label of await missingLabels(client, labelsFor(library.main.rules.templateNames())))
    await createLabel(client, label);
  return {
    files,
    conflicts,
    url: await proposeGitHubFiles(library, forge, changes, `Upgrade Carrel to ${carrelVersion()}`),
  };
}

/** Call it after a request, which is how the scopes become known. */
export function assertScopes({ scopes, address }: AdminClient): void {
  const lacking = ["repo", "workflow"].filter((scope) => scopes && !scopes.includes(scope));
  if (lacking.length === 0) return;
  throw new CarrelError(
    "not-allowed",
    `Your token lacks the ${series(lacking.map(code))} scope${lacking.length > 1 ? "s" : ""}, so GitHub would refuse the library's files.`,
    tokenAdvice(address),
  );
}

/** A commit on top of `main`, in her name. It moves no branch. */
async function commitFitting(library: Library, changes: FileWrite[], subject: string): Promise<string> {
  return library.repository.commit({
    parents: [library.home.tip("main") ?? ""],
    files: changes,
    subject,
    actor: describeActor(await personAtKeyboard(library.repository)),
    reason: `Fit the library to Carrel ${carrelVersion()} on its forge`,
    at: timestamp(library.machine.now()),
  });
}

/**
 * Opens a pull request with her token, or finds the one that is open, and returns its address. It is hers and not a
 * proposal on the record: the bot rebuilds a proposal's branch, and GitHub lets no bot push a workflow.
 */
export async function proposeGitHubFiles(
  library: Library,
  forge: Forge,
  changes: GitHubFileChange[],
  title: string,
): Promise<string> {
  const { repository, home } = library;
  const digest = sha256(
    changes.map((file) => `${file.path} ${"content" in file ? sha256(file.content) : ""}`).join(),
  );
  const stem = `upgrade/${digest.slice(0, 8)}-`;
  const open = (await forge.openPulls()).find(({ branch }) => branch?.startsWith(stem));
  if (open) return pullUrl(forge.address, open.number);

  const branch = `${stem}${home.tip("main")?.slice(0, 8)}`;
  if (!(await transfer(repository, ["ls-remote", "origin", `refs/heads/${branch}`])))
    await home.advance(branch, null, await commitFitting(library, changes, title));
  const text = paragraphs(
    `This fits the library to Carrel ${carrelVersion()}. It changes only these files, and takes effect when an administrator merges it.`,
    bullets(changes.map(({ path, change }) => `${code(path)} is ${change}`)),
    workflowConflictsText(changes.flatMap((file) => file.conflicts ?? [])),
  );
  const pull = await forge.createPull(branch, title, { marker: "upgrade", text });
  return pull === "forbidden" ? compareUrl(forge.address, branch) : pullUrl(forge.address, pull.number);
}

/** Commits straight to `main`, which is possible while the folder is the home. */
export async function fitMain(library: Library, changes: FileWrite[], subject: string): Promise<void> {
  if (changes.length === 0) return;
  const commit = await commitFitting(library, changes, subject);
  if (!(await library.home.advance("main", library.home.tip("main"), commit)))
    throw new CarrelError("busy", "Something else changed main just now.", "Repeat this command.");
}

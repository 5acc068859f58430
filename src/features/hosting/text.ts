import { bullets, count, paragraphs } from "../../base/core/words.ts";
import { SET_TOKEN } from "../../base/forge/admin/token-advice.ts";
import { shellWord } from "../../base/git/location.ts";
import type { Examination } from "./doctor/doctor.ts";
import type { GiteaHome } from "./setup/gitea.ts";
import type { Setup, Step } from "./setup/github.ts";
import type { Upgrade } from "./setup/upgrade.ts";
import { workflowConflictsText } from "./setup/workflow-conflicts.ts";

const MARGIN = 9;

/** Paths and addresses must reach the terminal as they are, and not be read as Markdown. */
function verbatim(text: string): string {
  return text.replace(/`[^`\n]+`|[\\*]/g, (found) => (found.length > 1 ? found : `\\${found}`));
}

export function stepText({ status, message }: Step): string {
  return verbatim(`${status.padEnd(MARGIN)}${message}`);
}

export function nextText({ library, url, mode, dryRun, steps }: Setup): string {
  if (dryRun) return "\nThis was a dry run, and nothing was changed. Repeat it without --dry-run.";
  const carrel = `carrel -C ${shellWord(library)}`;
  const next = [
    steps.some(({ status }) => status === "waiting") &&
      "Do what is marked “waiting” above, and repeat this command.",
    mode === "app" && "Start the App with `carrel serve`, on a machine that has your model key.",
    `Ask your first question at ${url}/issues/new/choose`,
    `So that a turn is one e-mail, untick “Pull Request pushes” at ${new URL(url).origin}/settings/notifications`,
    `Add your papers with \`${carrel} add FOLDER\`, and merge the pull request that it opens.`,
  ].filter(Boolean);
  const notes = [
    mode === "action" &&
      "Each reply waits for GitHub to start a runner, so it does not come at once, and it uses your Actions minutes.",
    `Every collaborator can read the whole transcript and all your sources${mode === "action" ? ", and could reach the model key through a workflow" : ""}.`,
    steps.some(({ step, status }) => step === "rulesets" && status !== "skipped") &&
      "Only an administrator can merge. If GitHub asks you to bypass that rule, do: the checks still apply.",
    `Your token was not saved. If you pasted it, type \`${SET_TOKEN}\` in each new terminal window before you use \`carrel\`; or sign in once with \`gh auth login\`.`,
    `If anything seems wrong, run \`${carrel} doctor\`.`,
  ].filter((note) => note !== false);
  return verbatim(
    paragraphs(
      `\nYour library is at ${url}`,
      `Good to know:\n${bullets(notes)}`,
      `Next:\n${next.map((line, at) => `${at + 1}. ${line}`).join("\n")}`,
    ),
  );
}

export function upgradeText({ files, conflicts, url }: Upgrade): string {
  if (files.length === 0) return "The library already matches this copy of Carrel.";
  return paragraphs(
    verbatim(files.map(({ path, change }) => `${change.padEnd(MARGIN)}${path}`).join("\n")),
    workflowConflictsText(conflicts),
    verbatim(url ? `To upgrade, merge ${url}` : "This was a dry run, and nothing was changed."),
  );
}

export function doctorText({ checks }: Examination): string {
  const lines = checks.map(
    ({ status, message, fix }) =>
      `${status.padEnd(MARGIN)}${message}${fix ? `\n${" ".repeat(MARGIN)}Fix: ${fix}` : ""}`,
  );
  const tally = (status: string): string =>
    count(checks.filter((check) => check.status === status).length, status);
  return verbatim(paragraphs(lines.join("\n"), `${tally("fault")}, ${tally("warning")}.`));
}

export function giteaText({ url, dryRun, changes }: GiteaHome, bot: string): string {
  const list = bullets(changes);
  if (dryRun) return `Nothing was changed. Without --dry-run, Carrel would:\n\n${list}`;
  return [
    list,
    `Your library is at ${url}`,
    `Set GITEA_BOT_TOKEN to a token of the account ${bot}, keep WEBHOOK_SECRET as it is, and leave this running:`,
    `    carrel serve --gitea ${url}`,
    `Then ask a question at ${url}/issues/new`,
    "Gitea must be allowed to reach Carrel: see ALLOWED_HOST_LIST in docs/guide/gitea.md. Anyone whom you add to the repository can read the whole transcript.",
  ].join("\n\n");
}

import { stringify } from "yaml";
import { CarrelError } from "../../../base/core/errors.ts";
import { clip } from "../../../base/core/markdown-text.ts";
import { packageFiles } from "../../../base/core/package-files.ts";
import type { Label } from "../../../base/forge/admin/repository.ts";
import { DASHBOARD_LABEL } from "../../../base/forge/marker.ts";
import { blobId, type FileWrite } from "../../../base/git/repository.ts";
import { REVIEWS_WORKFLOW, VENDORED, WORKFLOW } from "../../../kernel/library/action-files.ts";
import type { Library } from "../../../kernel/library/library.ts";
import { ALARM_LABEL } from "../../alarms/alarm-issue.ts";
import { IGNORED_LABEL } from "../../conversation/forge/new-posts.ts";
import { type WorkflowConflict, workflowFiles } from "./workflow.ts";

/** Who does Carrel's work on GitHub. */
export type Mode = "action" | "app";

const FORMS = ".github/ISSUE_TEMPLATE/carrel-";

/** GitHub's limits. */
const LABEL_CHARACTERS = 50;
const FORM_DESCRIPTION_CHARACTERS = 200;

/** A file under .github that is not as this copy of Carrel would have it. */
export type GitHubFileChange = FileWrite & {
  change: "added" | "modified" | "removed";
  conflicts?: WorkflowConflict[];
};

/** An App needs no file, so a library without the workflow is taken to have an App. */
export async function modeOf({ repository, home }: Library): Promise<Mode> {
  return (await repository.read(home.tip("main") ?? "", WORKFLOW)) ? "action" : "app";
}

/** What must change on `main` for it to hold the workflow, the Action and the issue forms, and none that are stale. */
export async function gitHubFileChanges(
  library: Library,
  mode: Mode,
  repositoryId: number,
  replaceWorkflow = false,
): Promise<GitHubFileChange[]> {
  const wanted = [
    ...(mode === "action"
      ? [...(await workflowFiles(library, repositoryId, replaceWorkflow)), ...actionFiles()]
      : []),
    ...issueForms(library),
  ];
  const listed = await library.repository.list(library.home.tip("main") ?? "", ".github");
  const ours = listed.filter(
    ({ path }) =>
      [WORKFLOW, REVIEWS_WORKFLOW].includes(path) || path.startsWith(VENDORED) || path.startsWith(FORMS),
  );
  const held = new Map(ours.map(({ path, oid }) => [path, oid]));
  return [
    ...wanted
      .filter(({ path, content }) => held.get(path) !== blobId(content))
      .map((file): GitHubFileChange => ({ ...file, change: held.has(file.path) ? "modified" : "added" })),
    ...ours
      .filter(({ path }) => !wanted.some((file) => file.path === path))
      .map(({ path }): GitHubFileChange => ({ path, remove: true, change: "removed" })),
  ];
}

export function labelsFor(templates: string[]): Label[] {
  return [
    { name: IGNORED_LABEL, color: "cfd3d7", description: "Carrel neither records nor answers this issue" },
    { name: ALARM_LABEL, color: "b60205", description: "Something needs an administrator's attention" },
    { name: DASHBOARD_LABEL, color: "0e8a16", description: "The issue in which Carrel lists what waits" },
    ...templates.filter(fitsLabel).map((name) => ({
      name: labelOf(name),
      color: "c5def5",
      description: `A conversation set up by templates/${name}.yml`,
    })),
  ];
}

function labelOf(template: string): string {
  return `template:${template}`;
}

function fitsLabel(template: string): boolean {
  return labelOf(template).length <= LABEL_CHARACTERS;
}

function actionFiles(): { path: string; content: Buffer }[] {
  const files = packageFiles("action");
  if (!files.some(({ path }) => path === "dist/index.mjs")) {
    throw new CarrelError(
      "internal",
      "This copy of Carrel has not built its Action.",
      "Run `npm ci` in Carrel's folder.",
    );
  }
  return files.map(({ path, content }) => ({ path: `${VENDORED}${path}`, content }));
}

/** One field each, because GitHub writes every field's label into the issue as a heading. */
function issueForms({ main: { rules } }: Library): { path: string; content: Buffer }[] {
  return rules
    .templateNames()
    .filter(fitsLabel)
    .map((name) => {
      const placeholder = "Ask a question of your library, or type /help.";
      const form = {
        name: name === rules.settings().template ? "Conversation" : `Conversation: ${name}`,
        description: clip(
          rules.template(name).for.replace(/\s+/g, " ").trim().padEnd(3, "."),
          FORM_DESCRIPTION_CHARACTERS,
        ),
        labels: [labelOf(name)],
        body: [
          {
            type: "textarea",
            id: "message",
            attributes: { label: "Message", placeholder },
            validations: { required: true },
          },
        ],
      };
      const note = `# Made from templates/${name}.yml. \`carrel github upgrade\` writes it again.\n`;
      return {
        path: `${FORMS}${name}.yml`,
        content: Buffer.from(note + stringify(form, { lineWidth: 0, version: "1.1" })),
      };
    });
}

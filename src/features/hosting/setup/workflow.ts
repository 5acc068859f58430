import { readFileSync } from "node:fs";
import { packagePath } from "../../../base/core/package-files.ts";
import { WORKFLOW } from "../../../kernel/library/action-files.ts";

/** A backup or a fork has the same workflow, so it names the one repository in which it runs. */
const REPOSITORY_ID = /(?<=github\.repository_id == ')\d+(?=')/g;

/** `text` is Carrel's own workflow unless she has edited it. */
export function workflowFor(
  repository: number,
  text: Buffer = readFileSync(packagePath("library-skeleton", WORKFLOW)),
): Buffer {
  return Buffer.from(text.toString().replace(REPOSITORY_ID, String(repository)));
}

export function namesOtherRepository(workflow: Buffer, repository: number): boolean {
  const named = workflow.toString().match(REPOSITORY_ID) ?? [];
  return named.some((id) => id !== String(repository));
}

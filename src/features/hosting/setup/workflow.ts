import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { parseDocument } from "yaml";
import { packagePath } from "../../../base/core/package-files.ts";
import { REVIEWS_WORKFLOW, VENDORED, WORKFLOW } from "../../../kernel/library/action-files.ts";
import type { Library } from "../../../kernel/library/library.ts";
import { mergeFile } from "../../upgrade/merge-file.ts";
import type { Conflict } from "../../upgrade/record.ts";

/** A backup or a fork has the same workflow, so it names the one repository in which it runs. */
const REPOSITORY_ID = /(?<=github\.repository_id == ')\d+(?=')/g;

/** Each workflow as Carrel last gave it, by which the next upgrade tells her edits from its own. */
const GIVEN = `${VENDORED}given/`;

export type WorkflowConflict = Conflict & { path: string };

interface WorkflowFile {
  path: string;
  content: Buffer;
  conflicts?: WorkflowConflict[];
}

/** The workflows as `main` should have them: this version's, with her edits unless she asks to `replace` them. */
export async function workflowFiles(
  library: Library,
  repositoryId: number,
  replace: boolean,
): Promise<WorkflowFile[]> {
  const main = library.home.tip("main") ?? "";
  const named = (text: Buffer): string => text.toString().replace(REPOSITORY_ID, String(repositoryId));
  const files: WorkflowFile[] = [];
  for (const path of [WORKFLOW, REVIEWS_WORKFLOW]) {
    const shipped = readFileSync(packagePath("library-skeleton", path));
    const givenPath = `${GIVEN}${basename(path)}`;
    const hers = replace ? null : await library.repository.read(main, path);
    const given =
      hers && ((await library.repository.read(main, givenPath)) ?? (await asAdded(library, main, path)));
    const { text, conflicts } = hers
      ? merged(path, given && named(given), named(hers), named(shipped))
      : { text: named(shipped), conflicts: [] };
    files.push(
      { path, content: Buffer.from(text) },
      // This file changes whenever there is a conflict, which hers may not.
      { path: givenPath, content: shipped, conflicts: conflicts.map((one) => ({ path, ...one })) },
    );
  }
  return files;
}

function merged(
  path: string,
  given: string | null,
  yours: string,
  ours: string,
): { text: string; conflicts: Conflict[] } {
  const isSound = (text: string): boolean => parseDocument(text).errors.length === 0;
  const { outcome, text, conflicts } = mergeFile(path, { given, yours, ours }, { take: false, isSound });
  if (outcome === "held") return { text: yours, conflicts: [{ place: "the whole file", yours, ours }] };
  return { text: outcome === "replaced" || outcome === "merged" ? (text ?? ours) : yours, conflicts };
}

/** What she was given, in a library that has no copy of it. A later version may hold edits of hers. */
async function asAdded({ repository }: Library, main: string, path: string): Promise<Buffer | null> {
  let oid: string | undefined;
  for await (const { changes } of repository.history(null, main, path))
    oid = changes.find(({ status }) => status === "added")?.oid ?? oid;
  return oid ? repository.readBlob(oid) : null;
}

export function namesOtherRepository(workflow: Buffer, repository: number): boolean {
  const named = workflow.toString().match(REPOSITORY_ID) ?? [];
  return named.some((id) => id !== String(repository));
}

import type { Forge } from "../../../base/forge/forge.ts";
import type { Change } from "../../../base/git/repository.ts";
import type { Library } from "../../library/library.ts";

/** A pull request as the checks have it. Its head is only ever data: the rules come from approved `main`. */
export interface Submission {
  library: Library;
  /** Absent at the keyboard. */
  forge?: Forge | undefined;
  head: string;
  changes: Change[];
  /** Whether a reason came with it, in its description or a comment. */
  explained: boolean;
}

export interface Verdict {
  passed: boolean;
  summary: string;
  /** Markdown, one remark each. */
  remarks: string[];
}

export async function submissionOf(library: Library, head: string, explained: boolean): Promise<Submission> {
  const base = await library.repository.mergeBase(library.main.commit, head);
  const changes = await library.repository.changes(base ?? library.main.commit, head);
  return { library, head, changes, explained };
}

const FILES_AT_ONCE = 64;

export interface Content {
  path: string;
  bytes: Buffer;
}

/** The new content of each changed file that `wanted` picks. They are fetched in one request, and read a few at a time. */
export async function* eachContent(
  { library, changes }: Submission,
  wanted: (path: string) => boolean,
): AsyncGenerator<Content> {
  const picked = changes.filter((change) => change.status !== "deleted" && wanted(change.path));
  await library.repository.prefetch(picked.map(({ oid }) => oid));
  for (let start = 0; start < picked.length; start += FILES_AT_ONCE) {
    yield* await Promise.all(
      picked.slice(start, start + FILES_AT_ONCE).map(async ({ path, oid }) => ({
        path,
        bytes: (await library.repository.readBlob(oid)) ?? Buffer.alloc(0),
      })),
    );
  }
}

export async function contentsOf(
  submission: Submission,
  wanted: (path: string) => boolean,
): Promise<Content[]> {
  const contents: Content[] = [];
  for await (const content of eachContent(submission, wanted)) contents.push(content);
  return contents;
}

/** A feature's part of the governance check. */
export interface GovernanceRule {
  /** What must be mended, one remark each. */
  check(submission: Submission): string[] | Promise<string[]>;
  /** The paths that this check judges itself. They are exempt from the rule that folders only grow. */
  answersFor?(submission: Submission): Promise<(path: string) => boolean>;
}

import { CarrelError } from "../core/errors.ts";
import { commitMessage } from "./commit-message.ts";
import { isOid } from "./trees.ts";

export type FileWrite =
  { path: string; content: Buffer } | { path: string; oid: string } | { path: string; remove: true };

export interface NewCommit {
  parents: string[];
  files: FileWrite[];
  subject: string;
  actor: string;
  reason: string;
  /** ISO 8601. */
  at: string;
}

/** Reset before the stream ends, so it is never written and any number of processes can use it at once. */
const SCRATCH_REF = "refs/carrel/scratch";

/** Empty, `.`, `..`, or a spelling of `.git` on some file system: git would store these, but never check them out. */
const FORBIDDEN_NAME = /^(\.{0,2}|(\.git|git~1)[. ]*([:\\].*)?)$/i;

export function checkCommit(commit: NewCommit): void {
  for (const { path } of commit.files) {
    if (path.includes("\0") || path.split("/").some((name) => FORBIDDEN_NAME.test(name))) {
      throw new CarrelError("bad-input", `Git cannot keep a file at ${JSON.stringify(path)}.`, "Rename it.");
    }
  }
  const malformed = [...commit.parents, ...givenOids(commit)].find((oid) => !isOid(oid));
  if (malformed !== undefined) {
    throw new CarrelError("internal", `${JSON.stringify(malformed)} is not a git id.`, "Please report this.");
  }
  if (!(Date.parse(commit.at) >= 0)) {
    throw new CarrelError(
      "bad-input",
      `A commit cannot be dated "${commit.at}".`,
      "Check the computer's clock.",
    );
  }
}

export function givenOids(commit: NewCommit): string[] {
  return commit.files.flatMap((file) => ("oid" in file ? [file.oid] : []));
}

/** Makes fast-import print the new commit's id. A ready `tree` stands in for the commit's files. */
export function commitStream(commit: NewCommit, tree: string | null): (string | Buffer)[] {
  const seconds = Math.floor(Date.parse(commit.at) / 1000);
  return [
    `commit ${SCRATCH_REF}\nmark :1\ncommitter Carrel <carrel@localhost> ${seconds} +0000\n`,
    ...data(Buffer.from(commitMessage(commit))),
    ...commit.parents.map((parent, index) => `${index === 0 ? "from" : "merge"} ${parent}\n`),
    ...(tree ? [`M 040000 ${tree} ""\n`] : commit.files.flatMap(fileCommand)),
    `\nget-mark :1\nreset ${SCRATCH_REF}\n\ndone\n`,
  ];
}

/** Makes fast-import print each blob's id on a line. */
export function blobStream(contents: Buffer[]): (string | Buffer)[] {
  const blobs = contents.flatMap((content, index) => [
    `blob\nmark :${index + 1}\n`,
    ...data(content),
    `get-mark :${index + 1}\n`,
  ]);
  return [...blobs, "done\n"];
}

function fileCommand(file: FileWrite): (string | Buffer)[] {
  const path = `"${file.path.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`;
  if ("content" in file) return [`M 100644 inline ${path}\n`, ...data(file.content)];
  return ["oid" in file ? `M 100644 ${file.oid} ${path}\n` : `D ${path}\n`];
}

function data(content: Buffer): (string | Buffer)[] {
  return [`data ${content.length}\n`, content, "\n"];
}

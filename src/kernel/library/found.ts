import { mkdirSync, readdirSync } from "node:fs";
import { describeActor } from "../../base/core/actor.ts";
import { CarrelError, messageOf } from "../../base/core/errors.ts";
import { timestamp } from "../../base/core/machine.ts";
import { carrelVersion, packageFiles } from "../../base/core/package-files.ts";
import { homeOf } from "../../base/git/home-of.ts";
import { Repository } from "../../base/git/repository.ts";
import type { Runtime } from "../feature-list.ts";
import { personAtKeyboard } from "./administrator.ts";
import { Library } from "./library.ts";

export const LEFT_BY_FILE_BROWSERS = [".DS_Store", "Thumbs.db", "desktop.ini"];
const REASON = "Found the library";

const RECORD_README = `# The record

This branch holds what happened in a Carrel library. Its commits only add files.
FORMAT.md on the branch \`main\` says how to read it, and how to verify it.
`;

/** All that this version puts on `main` in a new library. */
export function foundingFiles(): { path: string; content: Buffer }[] {
  const templates = packageFiles("templates").map((file) => ({ ...file, path: `templates/${file.path}` }));
  return [...packageFiles("library-skeleton"), ...templates];
}

/** Founds a library in a new or empty folder: `main` from the skeleton, and a record that approves it. */
export async function foundLibrary(
  folder: string,
  machine: Runtime,
  { lookUps = false }: { lookUps?: boolean | undefined } = {},
): Promise<Library> {
  makeEmptyFolder(folder);
  const repository = await Repository.create(folder, { bare: false });
  const founder = await personAtKeyboard(repository);
  const commit = await repository.commit({
    parents: [],
    files: foundingFiles().map((file) => (lookUps ? withLookUps(file) : file)),
    subject: REASON,
    actor: describeActor(founder),
    reason: REASON,
    at: timestamp(machine.now()),
  });
  const home = await homeOf(repository);
  await home.refresh();
  if (!(await home.advance("main", null, commit))) throw notEmpty(folder);
  const library = await Library.open({ repository, home, machine });
  await library.append({ subject: "Begin the record", actor: founder, reason: REASON }, (draft) => {
    draft.add({ type: "library.founded", commit, version: carrelVersion() });
    draft.attach(
      { path: "README.md", content: Buffer.from(RECORD_README) },
      { path: ".gitattributes", content: Buffer.from("* -text\n") },
    );
  });
  return library;
}

function withLookUps<File extends { path: string; content: Buffer }>(file: File): File {
  if (file.path !== "carrel.yml") return file;
  const settings = file.content.toString().replace(/^look-ups: false/m, "look-ups: true");
  return { ...file, content: Buffer.from(settings) };
}

function makeEmptyFolder(folder: string): void {
  const refusal = (problem: string, remedy: string): CarrelError =>
    new CarrelError("bad-input", `${folder} ${problem}.`, remedy);
  let names: string[];
  try {
    mkdirSync(folder, { recursive: true });
    names = readdirSync(folder);
  } catch (error) {
    throw refusal(`cannot be made a folder (${messageOf(error)})`, "Choose another place.");
  }
  if (names.includes("carrel.yml"))
    throw refusal("is a library already", "Use it with -C, or choose another folder.");
  if (names.some((name) => !LEFT_BY_FILE_BROWSERS.includes(name))) throw notEmpty(folder);
}

function notEmpty(folder: string): CarrelError {
  return new CarrelError(
    "bad-input",
    `${folder} is not empty, and Carrel changed nothing in it.`,
    "Found the library in a new folder, then bring your files in with `carrel add`.",
  );
}

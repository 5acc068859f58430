import { mkdir, readdir, writeFile } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";
import { CarrelError } from "../../base/core/errors.ts";
import { plain } from "../../base/core/markdown-text.ts";
import { packageFiles, packagePath } from "../../base/core/package-files.ts";
import type { Runtime } from "../../kernel/feature-list.ts";
import { foundLibrary } from "../../kernel/library/found.ts";
import type { OperationCall } from "../../kernel/operations/operation.ts";
import { sessionIn } from "../../kernel/operations/session.ts";
import { add } from "./add.ts";

/** Founds a library, and returns its folder. The sample goes in as any files would, through a proposal. */
export async function init(
  folder: string,
  machine: Runtime,
  options: { sample?: boolean | undefined; lookUps?: boolean | undefined } = {},
): Promise<string> {
  const library = await foundLibrary(folder, machine, options);
  try {
    const reason = "Begin with the sample notes on caffeine and sleep";
    if (options.sample) await add(await sessionIn(library), [packagePath("sample")], { merge: true, reason });
  } finally {
    await library.close();
  }
  return resolve(folder);
}

/** Nothing of hers is overwritten, such as a practice chapter that she has edited. */
export async function copyPractice(folder: string): Promise<string> {
  const isTaken = await readdir(folder).then(
    (names) => names.length > 0,
    ({ code }: NodeJS.ErrnoException) => code !== "ENOENT",
  );
  if (isTaken)
    throw new CarrelError("bad-input", `${plain(folder)} is not an empty folder.`, "Name a new one.");
  for (const { path, content } of packageFiles("practice")) {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), content, { flag: "wx" });
  }
  return folder;
}

const QUESTION = `Carrel can ask Crossref and arXiv for each new paper's title, authors and year, and whether it has been
retracted. They would be sent its DOI or arXiv number. Where calibre is installed, it would look up books
online by ISBN or title. When you add a work by its identifier, that also goes to OpenAlex, Europe PMC and, if you
give it an e-mail address, Unpaywall; and the paper is downloaded from the site that has it. The words of a /find
go to OpenAlex and Crossref. You can change your mind in carrel.yml.
Switch look-ups on? [y/N] `;

/** Only a yes is consent. Where nobody is there to answer, nothing is asked. */
export async function askAboutLookUps({ ask }: OperationCall): Promise<boolean> {
  return ask !== null && /^y(?:es)?$/i.test((await ask(QUESTION)).trim());
}

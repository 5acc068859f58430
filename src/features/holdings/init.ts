import { resolve } from "node:path";
import { packagePath } from "../../base/core/package-files.ts";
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

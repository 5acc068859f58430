import { createInterface } from "node:readline";
import type { Terminal } from "./terminal.ts";

const QUESTION = `Carrel can ask Crossref and arXiv for each new paper's title, authors and year, and whether it has been
retracted. They would be sent its DOI or arXiv number. Where calibre is installed, it would look up books
online by ISBN or title. You can change your mind in carrel.yml.
Switch look-ups on? [y/N] `;

/** Only a yes is consent. Where nobody is there to answer, nothing is asked. */
export function askAboutLookUps({ streams: { stdin, stderr }, json }: Terminal): Promise<boolean> {
  if (!stdin.isTTY || json) return Promise.resolve(false);
  const reader = createInterface({ input: stdin, terminal: false });
  stderr.write(QUESTION);
  return new Promise<boolean>((resolve) => {
    reader.once("line", (line) => resolve(/^y(?:es)?$/i.test(line.trim())));
    reader.once("close", () => resolve(false));
  }).finally(() => reader.close());
}

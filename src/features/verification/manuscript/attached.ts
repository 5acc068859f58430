import { CarrelError } from "../../../base/core/errors.ts";
import { LIMITS } from "../../../base/core/limits.ts";
import { code, plain } from "../../../base/core/markdown-text.ts";
import type { Worker } from "../../../kernel/reconciler/worker.ts";
import type { Turn } from "../../../kernel/record/rows.ts";
import { download } from "../../attachments/download.ts";
import { type Attached, filesAttachedTo } from "../../attachments/links.ts";
import { manuscriptFrom } from "./read.ts";
import type { Manuscript } from "./roles/citing-sentences.ts";

const ELSEWHERE = "Run `carrel verify --file FILE` in a clone, or paste the text under `/draft`.";

/** The first file that is no bibliography. The others lie beside it, as in a folder. */
export async function attachedManuscript(worker: Worker, turn: Turn): Promise<Manuscript> {
  if (worker.library.forge?.kind !== "gitea")
    throw new CarrelError("usage", "GitHub lets no bot download an attached file.", ELSEWHERE);
  const attached = filesAttachedTo(worker.library, turn);
  const isBibliography = ({ name }: Attached): boolean => /\.bib$/i.test(name);
  const first = attached.find((link) => !isBibliography(link));
  if (!first)
    throw new CarrelError("usage", "Only a bibliography is attached.", "Attach the manuscript with it.");
  const unread = new Set(attached);
  async function fetched(link: Attached): Promise<{ name: string; bytes: Buffer }> {
    unread.delete(link);
    const file = await download(worker, turn, link, LIMITS.fileBytes);
    if (!("problem" in file)) return file;
    throw new CarrelError(
      "bad-input",
      `${code(link.name)} cannot be checked. ${plain(file.problem)}`,
      ELSEWHERE,
    );
  }
  const { name, bytes } = await fetched(first);
  const manuscript = await manuscriptFrom(name, bytes, {
    bibliographies: attached.filter(isBibliography).map((link) => link.name),
    async read(wanted) {
      const link = attached.find((one) => one.name === wanted);
      return link ? (await fetched(link)).bytes : null;
    },
  });
  for (const link of unread)
    manuscript.notes.push(`${link.name} was not read. One manuscript is checked at a time.`);
  return manuscript;
}

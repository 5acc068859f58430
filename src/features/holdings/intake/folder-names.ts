import { realpathSync, statSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { basename, sep } from "node:path";
import { hyphenated } from "../../../base/core/words.ts";

/** Words that say where files lie, or what they are, and not what they are about. */
const EMPTY_WORDS = new Set(
  `a add added all and archive archives article articles attachment attachments backup books bureau calibre copy
  corpus data desktop doc docs document documents documentos docx dokumente download downloads descargas drive drop
  dropbox epub export exported fig figs figure figures file files folder full fulltext google home html icloud images
  img import in inbox items latex library literature main markdown md mendeley misc my new note notes of old onedrive
  other out output paper papers pdf pdfs scan scans scratch source sources src storage store stuff telechargements
  temp temporary tex text the tmp to txt unsorted untitled upload uploads vault xml zip zotero`.split(/\s+/),
);

/** Names that programs make up: temporary folders, hashes, Zotero's keys, and what a browser saves beside a page. */
const MADE_UP = [
  /^(?:tmp|temp)(?:[._-]\w+|(?=\w*[\d_])\w{6,})$/i,
  /(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{12}|^[0-9a-f]{8}-[0-9a-f]{4}-/i,
  /^(?![A-Z]+\d+$)(?=.*\d)[A-Z\d]{8}$/,
  /_files$|\d{8}T\d{6}|^arxiv-\d|^\./i,
];

/** Whether a folder's name could tell her anything as a tag. */
export function isTelling(name: string): boolean {
  const words = hyphenated(name).split("-");
  return (
    words.some(
      (word) => /\p{L}/u.test(word) && !/^\d*(?:v\d+|[a-z])$/.test(word) && !EMPTY_WORDS.has(word),
    ) && !MADE_UP.some((pattern) => pattern.test(name))
  );
}

/** Empty for her home, and for a temporary folder, which only its maker may enter. */
export function nameOfFolder(path: string): string {
  const real = realpathSync(path);
  const isTemporary = real.startsWith(realpathSync(tmpdir()) + sep) && (statSync(real).mode & 0o77) === 0;
  return isTemporary || real === homedir() ? "" : basename(path);
}

/** The folders in a path that is written with slashes, the outermost first. */
export function foldersIn(path: string): string[] {
  return path.split("/").slice(0, -1);
}

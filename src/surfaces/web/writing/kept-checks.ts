import { existsSync } from "node:fs";
import { mkdir, readdir, readFile, rename, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { z } from "zod";
import { readJson } from "../../../base/core/hash.ts";
import type { Report } from "../../../features/verification/manuscript/findings.ts";
import type { Manuscript } from "../../../features/verification/manuscript/roles/citing-sentences.ts";
import type { Library } from "../../../kernel/library/library.ts";

/** Reports are kept beside the repository, and are no part of the library: their rulings are on the record. */
const FOLDER = "manuscript-checks";
const ID = /^[0-9a-f]{16}$/;

export interface Given {
  manuscript: Manuscript;
  /** The draft that it is, which may since have been withheld. */
  draft?: string;
}

export interface Checked {
  report: Report;
  cost: string;
}

/** All that the list needs, so that it reads no report. */
const Label = z.object({
  id: z.string(),
  name: z.string(),
  draft: z.string().optional(),
  status: z.enum(["estimated", "stopped", "done"]),
  time: z.string(),
});
export type Label = z.infer<typeof Label>;

/** Only Carrel writes the file, and renames it into place whole. */
const Kept = z.object({
  given: z.custom<Given>(
    (given) => z.object({ manuscript: z.object({ text: z.string() }) }).safeParse(given).success,
  ),
  checked: z.custom<Checked>((checked) => z.object({ report: z.object({}) }).safeParse(checked).success),
  time: z.string(),
});
export type Kept = z.infer<typeof Kept>;

export async function keepCheck(library: Library, id: string, given: Given, checked: Checked): Promise<void> {
  const time = library.machine.now().toISOString();
  const label = { id, name: given.manuscript.name, draft: given.draft, status: checked.report.status, time };
  for (const [name, value] of [
    [`${id}.json`, { given, checked, time } satisfies Kept],
    [`${id}.label`, label satisfies Label],
  ] as const) {
    const path = pathOf(library, name);
    await mkdir(dirname(path), { recursive: true });
    await writeFile(`${path}.${process.pid}`, JSON.stringify(value));
    await rename(`${path}.${process.pid}`, path);
  }
}

export async function keptCheck(library: Library, id: string): Promise<Kept | null> {
  const path = pathOf(library, `${id}.json`);
  return ID.test(id) && existsSync(path) ? readJson(await readFile(path), Kept) : null;
}

/** The newest first. */
export async function keptChecks(library: Library): Promise<Label[]> {
  const folder = pathOf(library, "");
  const labels: Label[] = [];
  for (const name of existsSync(folder) ? await readdir(folder) : []) {
    const label = name.endsWith(".label") && readJson(await readFile(pathOf(library, name)), Label);
    if (label) labels.push(label);
  }
  return labels.sort((a, b) => b.time.localeCompare(a.time));
}

function pathOf({ repository }: Library, name: string): string {
  return repository.privatePath(`${FOLDER}/${name}`);
}

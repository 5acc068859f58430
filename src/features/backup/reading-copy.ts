import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, posix } from "node:path";
import { z } from "zod";
import { CarrelError } from "../../base/core/errors.ts";
import { jsonFile, readJson } from "../../base/core/hash.ts";
import { RcloneFolder } from "../../base/external/rclone.ts";
import { LEFT_BY_FILE_BROWSERS } from "../../kernel/library/found.ts";
import type { Library } from "../../kernel/library/library.ts";
import { RECORD_BRANCH } from "../../kernel/record/paths.ts";
import { pagesOf } from "./pages.ts";
import { shareableIn } from "./shareable.ts";

/** Says whose copy a folder is, by the first commit of its record, and which files Carrel put there. */
const INVENTORY = "carrel-copy.json";
const Inventory = z.object({ library: z.string(), files: z.array(z.string()) });
const FOLDERS = ["holdings/", "drafts/"];

export interface Copied {
  sources: number;
  edges: number;
  drafts: number;
  /** How many sources and edges were left out because they come from the transcript. */
  fromTranscript: number;
}

/** Makes the folder at an rclone address the library's reading copy, as of now. */
export async function syncReadingCopy(library: Library, address: string): Promise<Copied> {
  const scratch = mkdtempSync(join(tmpdir(), "carrel-copy-"));
  const staged = join(scratch, "copy");
  const stage = (path: string, content: string | Buffer): void => {
    mkdirSync(dirname(join(staged, path)), { recursive: true });
    writeFileSync(join(staged, path), content);
  };
  try {
    const folder = new RcloneFolder(address, library.machine, scratch);
    const record = library.home.tip(RECORD_BRANCH) ?? "";
    const id = await library.repository.git(["rev-list", "--max-parents=0", record]);
    const earlier = await ownFilesIn(folder, address, id);
    const shareable = await shareableIn(library);
    const files: string[] = [];
    for (const { path, text } of pagesOf(shareable)) {
      stage(path, `${text.trimEnd()}\n`);
      files.push(path);
    }
    const declare = (paths: string[]): Promise<void> => {
      stage(INVENTORY, jsonFile({ library: id, files: paths.toSorted() }));
      return folder.sync(staged, [INVENTORY]);
    };
    // Wherever this is stopped, the inventory lists every file that is there.
    const both = [...new Set([...earlier, ...files])];
    await declare(both);
    await folder.sync(staged, both);
    if (both.length > files.length) await declare(files);
    const { sources, edges, artifacts, fromTranscript: left } = shareable;
    return {
      sources: sources.length,
      edges: edges.length,
      drafts: artifacts.length,
      fromTranscript: left.sources.length + left.edges.length,
    };
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** Refuses a folder that holds anything else. It looks no deeper than it must, since this may be her whole drive. */
async function ownFilesIn(folder: RcloneFolder, address: string, library: string): Promise<string[]> {
  const top = await folder.list(1);
  const inventory = top.includes(INVENTORY) ? readJson(await folder.read(INVENTORY), Inventory) : null;
  if (inventory && inventory.library !== library) {
    throw new CarrelError(
      "conflict",
      `${address} is the reading copy of another library, so nothing was copied.`,
      "Give each library a folder of its own.",
    );
  }
  const present = inventory ? await folder.list(2) : top;
  const own = new Set(inventory ? [INVENTORY, ...FOLDERS, ...inventory.files] : []);
  const [foreign, ...others] = present.filter(
    (path) => !own.has(path) && !LEFT_BY_FILE_BROWSERS.includes(posix.basename(path)),
  );
  if (foreign === undefined)
    return present.filter((path) => own.has(path) && path !== INVENTORY && !path.endsWith("/"));
  throw new CarrelError(
    "conflict",
    `${address} holds ${foreign}${others.length > 0 ? ` and ${others.length} more` : ""}, which Carrel did not put there, so nothing was copied or deleted.`,
    inventory ? "Move what is yours out of that folder." : "Name a new or empty folder.",
  );
}

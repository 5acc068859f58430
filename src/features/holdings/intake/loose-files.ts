import { existsSync, lstatSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { LIMITS } from "../../../base/core/limits.ts";
import type { Library } from "../../../kernel/library/library.ts";
import { manifestEntryPath } from "../../../kernel/library/manifest.ts";
import { withoutKeys } from "../../../kernel/library/pasted-secrets.ts";
import { proposalName } from "../../../kernel/library/proposal-name.ts";
import { branchOf } from "../../../kernel/proposals/contents.ts";
import { isUnfinished } from "./drop-folder.ts";
import { CLUTTER } from "./gather.ts";
import { INBOX } from "./inbox.ts";
import { readMaster } from "./master.ts";
import { masterWithoutSecrets } from "./secrets.ts";
import { shortId } from "./works.ts";

/** A file in the inbox of her folder that is not committed. It may be her only copy. */
export interface LooseFile {
  /** In the library, and on this machine. */
  path: string;
  onDisk: string;
  /** Changes whenever the file does. */
  stamp: string;
  /** `held`: the library has these very bytes, under this name. `left`: it is not taken in, and `why` says why. */
  standing: "new" | "waiting" | "held" | "left";
  why: string | null;
  proposal: number | null;
  /** The hash under which it is, or would be, held. */
  sha256: string | null;
}

type Standing = Pick<LooseFile, "standing"> & Partial<LooseFile>;

const UNOPENED = "it cannot be opened; check that you may read it";
const left = (why: string): Standing => ({ standing: "left", why });

/** What has become of each file is read from the record, so no loss of the index can have one proposed twice. */
export async function looseFiles(library: Library): Promise<LooseFile[]> {
  const { repository } = library;
  const inbox = INBOX.slice(0, -1);
  const present = repository.bare ? [] : pathsUnder(repository.dir, inbox);
  if (present.length === 0) return [];
  const committed = new Set((await repository.list("HEAD", inbox)).map(({ path }) => path));
  const modified = await repository.output({ args: ["ls-files", "-z", "--modified", "--", inbox] });
  for (const path of modified.split("\0")) committed.delete(path);
  const files: LooseFile[] = [];
  for (const path of present.filter((one) => !committed.has(one))) {
    const onDisk = join(repository.dir, path);
    const file = { path, onDisk, stamp: stampOf(onDisk), why: null, proposal: null, sha256: null };
    if (file.stamp) files.push({ ...file, ...(await standingOf(library, file)) });
  }
  return files;
}

/** Empty for a file that has gone. */
export function stampOf(onDisk: string): string {
  const file = lstatSync(onDisk, { throwIfNoEntry: false });
  return file ? `${file.ino} ${file.size} ${file.mtimeMs} ${file.ctimeMs}` : "";
}

/** It follows no link, so nothing outside the inbox is ever read or removed. */
function pathsUnder(dir: string, folder: string): string[] {
  if (!existsSync(join(dir, folder)) || !lstatSync(join(dir, folder)).isDirectory()) return [];
  return readdirSync(join(dir, folder), { withFileTypes: true })
    .flatMap((entry) => {
      const path = `${folder}/${entry.name}`;
      if (CLUTTER.test(entry.name) || path === `${INBOX}README.md`) return [];
      try {
        return entry.isDirectory() ? pathsUnder(dir, path) : path;
      } catch {
        // A folder that cannot be opened is reported with the rest, and stops nothing.
        return path;
      }
    })
    .sort();
}

async function standingOf(library: Library, file: Omit<LooseFile, "standing">): Promise<Standing> {
  const { state, main, home, repository } = library;
  const found = lstatSync(file.onDisk, { throwIfNoEntry: false });
  if (found?.isDirectory()) return left(UNOPENED);
  if (!found?.isFile()) return left("it is a link, or not an ordinary file; use `carrel add`");
  if (isUnfinished(repository.dir, file.onDisk)) return left("it is still being downloaded");
  if (found.size === 0) return left("it is empty");
  const hashes = await hashesOf(library, file);
  if (!hashes) return left(UNOPENED);
  const [own, sha256 = ""] = hashes;
  const name = withoutKeys(library, basename(file.path)).text;
  const held = main.manifest.files.get(sha256);
  const item = state.items.get(`file:${sha256}`);
  if (held && main.namesOf(held).includes(name)) {
    if (held.path === null) return left("the library could keep no copy of it");
    return own === sha256
      ? { standing: "held", sha256 }
      : left("it holds a key, and the library's copy does not; delete it yourself");
  }
  if (!held && !item) return { standing: "new", sha256 };
  // Under a second name, what is proposed is that name.
  const alias = manifestEntryPath("aliases", shortId(`alias ${sha256} ${name}`));
  const asked =
    item && !held && (item.status !== "waiting" || item.holding?.name === name)
      ? item
      : [...state.items.where("status", "waiting"), ...state.items.where("status", "rejected")].find(
          ({ files }) => files?.some(({ path }) => path === alias),
        );
  if (!asked) return { standing: "new", sha256 };
  const { status, proposal } = asked;
  // Without its branch, the proposal has no bytes.
  if (status === "waiting")
    return { standing: home.tip(branchOf(proposal)) ? "waiting" : "new", proposal, sha256 };
  const fate = status === "rejected" ? "was rejected" : "is no longer on main";
  return {
    ...left(`it was in ${proposalName(library, proposal)}, and ${fate}; \`carrel add\` proposes it again`),
    proposal,
  };
}

/** Its own hash, and the one that it has once any key is taken out. A file that stays is not read again. */
async function hashesOf(
  library: Library,
  { path, onDisk, stamp }: Pick<LooseFile, "path" | "onDisk" | "stamp">,
): Promise<string[] | null> {
  const key = `loose ${path}`;
  const [known, ...hashes] = library.memo.get(key)?.value.split(",") ?? [];
  if (known === stamp) return hashes;
  const read = await readMaster({ path: onDisk, name: basename(path) }, LIMITS.fileBytes);
  if ("readable" in read) return null;
  const fresh = [read.sha256, masterWithoutSecrets(library, read).sha256];
  library.memo.put(key, { value: [stamp, ...fresh].join() });
  return fresh;
}

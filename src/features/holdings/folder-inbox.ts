import { constants, rmSync } from "node:fs";
import { copyFile, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { sha256 } from "../../base/core/hash.ts";
import { count, series } from "../../base/core/words.ts";
import { behindLfs } from "../../base/git/lfs.ts";
import { withLock } from "../../base/git/pid-lock.ts";
import { personAtKeyboard } from "../../kernel/library/administrator.ts";
import type { Library } from "../../kernel/library/library.ts";
import { proposalName } from "../../kernel/library/proposal-name.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import type { Worker } from "../../kernel/reconciler/worker.ts";
import type { Addition } from "./intake/batch.ts";
import { STILL_MS } from "./intake/drop-folder.ts";
import { foldersIn } from "./intake/folder-names.ts";
import type { Arrival } from "./intake/gather.ts";
import { INBOX } from "./intake/inbox.ts";
import { type LooseFile, looseFiles, stampOf } from "./intake/loose-files.ts";
import { proposeFiles } from "./intake/propose.ts";

const REASON = "They were put in the inbox";
const NAMED = 5;

/** `proposed` is what this run did. */
export interface InboxFile extends Pick<LooseFile, "path" | "why" | "proposal"> {
  standing: LooseFile["standing"] | "proposed";
}

/** Proposes what lies uncommitted in her inbox. The files stay where they are. The caller then reconciles. */
export async function takeInInbox(
  library: Library,
  options: Pick<Addition, "progress" | "model">,
): Promise<InboxFile[]> {
  const isNew = ({ standing }: LooseFile): boolean => standing === "new";
  const first = await looseFiles(library);
  if (!first.some(isNew)) return first.map(asReported);
  options.progress("Looking at the inbox");
  await sleep(STILL_MS);
  return withLock(library.repository.privatePath("inbox.pid"), async () => {
    await library.refresh();
    const stamps = new Map(first.map(({ path, stamp }) => [path, stamp]));
    const still = (await looseFiles(library)).filter(
      (one) => isNew(one) && stamps.get(one.path) === one.stamp,
    );
    const taken = await propose(library, still, options);
    return (await looseFiles(library)).map((file): InboxFile => {
      if (taken.has(file.path) && file.proposal !== null)
        return { ...asReported(file), standing: "proposed" };
      if (!isNew(file) || file.proposal !== null) return asReported(file);
      return { ...asReported(file), standing: "left", why: "it is still being written" };
    });
  });
}

/** Reads copies, so that a file which changes meanwhile is never held in part. Returns the paths that it took. */
async function propose(
  library: Library,
  files: LooseFile[],
  options: Pick<Addition, "progress" | "model">,
): Promise<Set<string>> {
  const folder = await mkdtemp(join(tmpdir(), "carrel-inbox-"));
  try {
    const arrivals = new Map<string, Arrival>();
    for (const [place, { path, onDisk, stamp }] of files.entries()) {
      const copy = join(folder, String(place));
      await copyFile(onDisk, copy, constants.COPYFILE_FICLONE).catch((error: unknown) => {
        if (stampOf(onDisk) === stamp) throw error;
      });
      const folders = foldersIn(path.slice(INBOX.length));
      if (stampOf(onDisk) === stamp)
        arrivals.set(path, { path: copy, name: basename(path), folders, isLoose: true });
    }
    const actor = await personAtKeyboard(library.repository);
    if (arrivals.size > 0)
      await proposeFiles(library, { actor, arrivals: [...arrivals.values()], reason: REASON, ...options });
    return new Set(arrivals.keys());
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** A file leaves her inbox only once its very bytes have been read back from approved `main`. */
export async function clearInbox({ library, role }: Worker): Promise<void> {
  const { repository, main } = library;
  if (role === "bot" || !library.mainIsApproved) return;
  // An inbox that cannot be read must not stop a conversation. `crawl` and `doctor` report it.
  const files = await looseFiles(library).catch(() => []);
  for (const { path, onDisk, stamp, standing, sha256: id } of files) {
    const shelved = standing === "held" && id && main.manifest.files.get(id)?.path;
    if (!shelved || (await repository.has("HEAD", path))) continue;
    const blob = await repository.read(main.commit, shelved);
    const kept = blob && (await behindLfs(repository, blob).catch(() => null));
    if (!kept || sha256(kept) !== id || stampOf(onDisk) !== stamp) continue;
    try {
      rmSync(onDisk, { force: true });
    } catch {
      // Another program has it open, or the folder is read-only. It is tried again next time.
      continue;
    }
    // She may have staged it, and her next commit would bring it back.
    await repository.run({ args: ["update-index", "--force-remove", "--", path] });
  }
}

function asReported({ path, standing, why, proposal }: LooseFile): InboxFile {
  return { path, standing, why, proposal };
}

/** Plain text. Empty when the inbox is. */
export function inboxSummary(view: LibraryView, files: InboxFile[]): string {
  const among = (...wanted: InboxFile["standing"][]): InboxFile[] =>
    files.filter(({ standing }) => wanted.includes(standing));
  const names = (some: InboxFile[]): string =>
    some.length > NAMED
      ? count(some.length, "file")
      : series(some.map(({ path }) => path.slice(INBOX.length)));
  const [fresh, waiting, held, left] = [
    among("new"),
    among("proposed", "waiting"),
    among("held"),
    among("left"),
  ];
  return [
    fresh.length > 0 && `In the inbox, and not yet taken in: ${names(fresh)}.`,
    ...[...new Set(waiting.map(({ proposal }) => proposal))].map(
      (number) =>
        `From the inbox, ${proposalName(view, number ?? 0)} has ${names(waiting.filter(({ proposal }) => proposal === number))}, and waits for you.`,
    ),
    held.length > 0 && `Held already, and so leaving the inbox: ${names(held)}.`,
    ...[...new Set(left.map(({ why }) => why))].map(
      (why) => `Left in the inbox: ${names(left.filter((one) => one.why === why))} (${why}).`,
    ),
  ]
    .filter(Boolean)
    .join(" ");
}

import { CarrelError } from "../../base/core/errors.ts";
import { addressOfRemote } from "../../base/forge/address.ts";
import type { BackupRemote, BranchUpdate } from "../../base/git/backup-remote.ts";
import { behindLfs } from "../../base/git/lfs.ts";
import { fillIn, largeFilesIn } from "../../base/git/reachable.ts";
import { runsAnywhere, WORKFLOW } from "../../kernel/library/action-files.ts";
import type { Library } from "../../kernel/library/library.ts";
import { RECORD_BRANCH } from "../../kernel/record/paths.ts";

/** The home's `main` while it is ahead of what is approved. It may be put back, and the backup's `main` never is. */
const UNAPPROVED = "unapproved-main";

export interface Sent {
  record: string;
  main: string;
  branches: number;
  /** The hashes of large files that the library itself could not give. All else was sent. */
  lost: string[];
}

/** Brings a backup up to date. With `everyLargeFile`, those that earlier runs should have sent go again. */
export async function sendBackup(
  library: Library,
  backup: BackupRemote,
  { everyLargeFile }: { everyLargeFile: boolean },
): Promise<Sent> {
  const { repository } = library;
  const held = await backup.branches(repository);
  if (!library.main.rules.settings()["allow-public"] && (await backup.isPublic(repository))) {
    throw new CarrelError(
      "not-allowed",
      "Anyone can read that repository, and a backup holds the whole transcript. Nothing was sent.",
      "Make it private, or set allow-public: true in carrel.yml.",
    );
  }
  // After reading the backup's branches, so that what another machine has just sent there is known here too.
  await library.refresh();
  const wanted = branchesOf(library);
  await refuseToOverwrite(library, held, wanted);
  await refuseToStartCarrel(library, backup.url);

  const known: string[] = [];
  for (const commit of held.values()) if (await repository.resolve(commit)) known.push(commit);
  await fillIn(repository, { tips: [...wanted.values()], known });
  // Large files go first: no branch of the backup points to one that is still to come.
  const tips = [...wanted].flatMap(([branch, tip]) => (branch === RECORD_BRANCH ? [] : tip));
  const lost: string[] = [];
  const large = await largeFilesIn(repository, { tips, known: everyLargeFile ? [] : known });
  for (const { pointer, blob } of large) {
    const content = await behindLfs(repository, blob).catch(() => null);
    if (content) await backup.sendLarge(repository, pointer, content);
    else lost.push(pointer.sha256);
  }
  const record = wanted.get(RECORD_BRANCH) ?? "";
  await backup.push(repository, updatesFor(library, held, wanted), record);
  return { record, main: library.main.commit, branches: wanted.size, lost };
}

/** The commit at the tip of each branch. */
type Tips = Map<string, string>;

function branchesOf(library: Library): Tips {
  const { home, main } = library;
  const tips: (readonly [string, string | null])[] = [
    ["main", main.commit],
    [UNAPPROVED, library.mainIsApproved ? null : home.tip("main")],
    ...[RECORD_BRANCH, ...home.branches("proposal/")].map((branch) => [branch, home.tip(branch)] as const),
  ];
  return new Map(tips.flatMap(([branch, tip]) => (tip ? [[branch, tip]] : [])));
}

async function refuseToStartCarrel({ repository, main, forge }: Library, url: string): Promise<void> {
  const isOnGitHub =
    addressOfRemote(url) !== null || (forge?.kind === "github" && url.startsWith(`${forge.web}/`));
  if (!isOnGitHub || !(await runsAnywhere(repository, main.commit))) return;
  throw new CarrelError(
    "conflict",
    "The library holds an older copy of Carrel, which GitHub would run in the backup too, and that would spoil it. Nothing was sent.",
    forge
      ? "Run `carrel github upgrade`, merge its pull request, and try again."
      : `Remove ${WORKFLOW}, commit that, and try again.`,
  );
}

async function refuseToOverwrite({ repository }: Library, held: Tips, wanted: Tips): Promise<void> {
  if (held.size > 0 && !held.has(RECORD_BRANCH)) {
    throw new CarrelError(
      "conflict",
      "That repository has branches, and no record: it is not a backup of a library. Nothing was sent.",
      "Name an empty one, made without a README.",
    );
  }
  for (const branch of [RECORD_BRANCH, "main"]) {
    const there = held.get(branch);
    if (!there || (await repository.isAncestor(there, wanted.get(branch) ?? ""))) continue;
    throw new CarrelError(
      "conflict",
      `The backup's ${branch} holds history that this library lacks, so nothing was sent. Either it is another library's backup, or this library has been rewound or rewritten.`,
      "If the library has lost something, restore it from the backup. Otherwise keep that backup, and start a new one with `carrel mirror --backup ADDRESS`.",
    );
  }
}

/** A proposal's branch leaves the backup when the record says that it is decided, not when the home loses it. */
function updatesFor({ state }: Library, held: Tips, wanted: Tips): BranchUpdate[] {
  const isObsolete = (branch: string): boolean => {
    const proposal = state.proposals.get(/^proposal\/(\d+)$/.exec(branch)?.[1] ?? "");
    return branch === UNAPPROVED || (proposal !== null && proposal.status !== "open");
  };
  return [...new Set([...wanted.keys(), ...[...held.keys()].filter(isObsolete)])]
    .map((branch) => ({ branch, from: held.get(branch) ?? null, to: wanted.get(branch) ?? null }))
    .filter(({ from, to }) => from !== to);
}

import { CarrelError } from "../../../base/core/errors.ts";
import { addressOfRemote, cloneUrl } from "../../../base/forge/address.ts";
import type { ForgeAddress } from "../../../base/forge/forge.ts";
import type { Tips } from "../../../base/git/home.ts";
import { homeFailure } from "../../../base/git/home-failure.ts";
import { shellWord } from "../../../base/git/location.ts";
import { type GitResult, quoteGit } from "../../../base/git/process.ts";
import { pushPatiently } from "../../../base/git/pushing.ts";
import type { Repository } from "../../../base/git/repository.ts";

/** A repository on a forge, as git sees it from the library's folder. */
export interface Destination {
  url: string;
  branches: Tips;
  /** The folder names it as `origin`, and the record has been there. */
  isHome: boolean;
}

/** Refuses a library whose `origin` is some other repository. It reaches no other machine. */
export async function assertFreeToMove(repository: Repository, address: ForgeAddress): Promise<void> {
  const origin = await repository.origin();
  if (!origin || isRemoteFor(address, origin)) return;
  throw new CarrelError(
    "bad-input",
    `This library already has another home: ${quoteGit(origin)}`,
    `To leave that home, stop its Carrel, and run \`carrel -C ${shellWord(repository.dir)} proposals\` to fetch all that was said there. Then run \`git -C ${shellWord(repository.dir)} remote remove origin\`, and repeat this.`,
  );
}

/** Refuses a repository that holds anything but this library. It moves no branch, here or there. */
export async function examineDestination(
  repository: Repository,
  address: ForgeAddress,
): Promise<Destination> {
  await assertFreeToMove(repository, address);
  const origin = await repository.origin();
  const url = origin ?? cloneUrl(address);
  const listing = await transfer(repository, ["ls-remote", "--heads", url]);
  const branches: Tips = new Map(
    [...listing.matchAll(/^(\w+)\trefs\/heads\/(.+)$/gm)].map(([, oid = "", name = ""]) => [name, oid]),
  );
  // A record that was there and is gone must raise the alarm, and not be replaced by an older copy.
  const hadRecord = branches.size > 0 && (await repository.resolve("refs/remotes/origin/record")) !== null;
  const isHome = origin !== null && (branches.has("record") || hadRecord);
  if (!isHome && branches.size > 0 && !(await holdsThisLibrary(repository, url, branches))) {
    throw new CarrelError(
      "bad-input",
      `${address.owner}/${address.repo} holds commits that are not from this library, and Carrel changed nothing in it.`,
      "Name a new repository, or an empty one with no README. If it is a library already, clone it and run this in the clone.",
    );
  }
  return { url, branches, isHome };
}

/** Runs a git command that reaches the forge, and gives its output. A push is retried. */
export async function transfer(repository: Repository, args: string[]): Promise<string> {
  const run = (config?: string[]): Promise<GitResult> => repository.run({ args, config, network: true });
  const { ok, stdout, stderr } = await (args[0] === "push" ? pushPatiently(run) : run());
  if (!ok) throw homeFailure(args[0] ?? "", stderr);
  return stdout.toString();
}

async function holdsThisLibrary(repository: Repository, url: string, branches: Tips): Promise<boolean> {
  const shared = ["main", "record"].filter((branch) => branches.has(branch));
  const hasBoth = shared.length === 2;
  if (hasBoth) await transfer(repository, ["fetch", "--quiet", "--no-tags", "--refmap=", url, ...shared]);
  for (const branch of shared) {
    const [here, there] = [`refs/heads/${branch}`, branches.get(branch) ?? ""];
    const related =
      (await repository.isAncestor(there, here)) || (hasBoth && (await repository.isAncestor(here, there)));
    if (!related) return false;
  }
  return shared.length > 0;
}

function isRemoteFor(address: ForgeAddress, origin: string): boolean {
  const known = addressOfRemote(origin);
  const place = (url: string): string =>
    URL.canParse(url) ? `${new URL(url).host}${new URL(url).pathname}`.replace(/(\.git)?\/?$/, "") : url;
  return place(known ? cloneUrl(known) : origin).toLowerCase() === place(cloneUrl(address)).toLowerCase();
}

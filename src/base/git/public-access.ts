import { execFile } from "node:child_process";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { CarrelError } from "../core/errors.ts";
import { withTemporaryFolder } from "../core/temporary-folder.ts";
import { quoteGit, runGit } from "./process.ts";
import type { Repository } from "./repository.ts";
import { asEnvironment, isWebAddress, type Setting } from "./sign-in.ts";

/** Those of git's HTTP settings that can say who is asking. The rest say how to reach a server: proxies, certificates. */
const SIGNS_IN = /^http\.(extraheader|cookiefile|savecookies|emptyauth|proactiveauth|delegation)$/;

const SSH_ADDRESS =
  /^(?:ssh:\/\/(?:[^@/]+@)?([^/:]+)(?::\d+)?\/|(?:[^@/:]+@)?([^/\\:]{2,}):(?!\/\/)\/?)(.+)$/i;
/** Forges that are known to answer on the web, with the other names by which ssh reaches them. */
const PUBLIC_FORGE = /^(?:ssh\.|altssh\.)?(github\.com|gitlab\.com|bitbucket\.org|codeberg\.org)$/i;
const SSH_SETTINGS_MS = 5000;

/**
 * Whether a repository can be read with no sign-in at all. Only a demand to sign in shows that it cannot, so any other
 * failure is thrown. An ssh address is asked about at the same place on the web, which a server of her own may not serve.
 */
export async function isPublic(repository: Repository, url: string): Promise<boolean> {
  const rewrite = (address: string): Promise<string> =>
    repository.git(["ls-remote", "--get-url", "--", address]);
  const rewritten = await rewrite(url);
  const given = [rewritten, url].find(isWebAddress);
  const twin = given ? null : await onTheWeb(rewritten);
  const web = twin ? [await rewrite(twin.address), twin.address].find(isWebAddress) : given;
  if (!web) return false;
  const address = Object.assign(new URL(web), { username: "", password: "" }).href;
  const settings = await connectionSettings(repository, address);
  // From an empty home folder, no .netrc, credential helper or rewriting of addresses can sign in.
  return withTemporaryFolder("carrel-anonymous-", async (home) => {
    const env = {
      ...asEnvironment(settings, 0),
      HOME: home,
      USERPROFILE: home,
      NETRC: join(home, ".netrc"),
      GIT_CONFIG_GLOBAL: join(home, ".gitconfig"),
      GIT_CONFIG_NOSYSTEM: "1",
      GIT_CEILING_DIRECTORIES: dirname(home),
    };
    const args = ["ls-remote", "--heads", "--", address];
    const { ok, stderr } = await runGit({ cwd: home, args, env, network: true });
    if (ok || /could not read Username/.test(stderr)) return ok;
    if (twin && !twin.mustAnswer) return false;
    throw new CarrelError(
      "git-failed",
      `Carrel could not learn whether that repository is private, so nothing was sent. Asked with no sign-in, git said: ${quoteGit(stderr)}`,
      "Check your connection and proxy, and try again. If the server never asks for a sign-in, give its ssh address.",
    );
  });
}

/**
 * The same of the library's `origin`. Every command that writes asks this, so only a forge is asked: a server of her own
 * may leave the question unanswered for minutes. `isForge` says that it is one, whatever its name.
 */
export async function isOriginPublic(repository: Repository, isForge: boolean): Promise<boolean> {
  if (!(await repository.origin())) return false;
  const url = await repository.git(["ls-remote", "--get-url", "origin"]);
  const web = isWebAddress(url) ? url : (await onTheWeb(url))?.address;
  if (!web || !(isForge || PUBLIC_FORGE.test(URL.parse(web)?.hostname ?? ""))) return false;
  return isPublic(repository, url);
}

async function onTheWeb(url: string): Promise<{ address: string; mustAnswer: boolean } | null> {
  const [, inUrl, short, path] = SSH_ADDRESS.exec(url) ?? [];
  const name = inUrl ?? short;
  if (!name) return null;
  const host = await hostBehind(name);
  const forge = PUBLIC_FORGE.exec(host)?.[1];
  return { address: `https://${forge ?? host}/${path}`, mustAnswer: forge !== undefined };
}

/** Her ssh settings may give a server a name of her own. Printing them connects to nothing. */
async function hostBehind(name: string): Promise<string> {
  const printed = await promisify(execFile)("ssh", ["-G", "--", name], { timeout: SSH_SETTINGS_MS }).catch(
    () => null,
  );
  return /^hostname (\S+)/m.exec(printed?.stdout ?? "")?.[1] ?? name;
}

async function connectionSettings(repository: Repository, address: string): Promise<Setting[]> {
  const args = ["config", "--null", "--type=path", "--get-urlmatch", "http", address];
  const found = (await repository.run({ args })).stdout.toString().matchAll(/([^\n\0]+)\n([^\0]*)\0/g);
  return [...found].flatMap(([, name = "", value = ""]): Setting[] =>
    SIGNS_IN.test(name) ? [] : [[name, value]],
  );
}

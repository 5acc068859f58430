import { dirname, join } from "node:path";
import { CarrelError } from "../core/errors.ts";
import { withTemporaryFolder } from "../core/temporary-folder.ts";
import { quoteGit, runGit } from "./process.ts";
import type { Repository } from "./repository.ts";
import { asEnvironment, isWebAddress, type Setting } from "./sign-in.ts";

/** Those of git's HTTP settings that can say who is asking. The rest say how to reach a server: proxies, certificates. */
const SIGNS_IN = /^http\.(extraheader|cookiefile|savecookies|emptyauth|proactiveauth|delegation)$/;

/**
 * Whether a repository can be read with no sign-in at all. Only a demand to sign in shows that it cannot, so any other
 * failure is thrown. Only a web address can be asked.
 */
export async function isPublic(repository: Repository, url: string): Promise<boolean> {
  const rewritten = await repository.git(["ls-remote", "--get-url", "--", url]);
  const web = [rewritten, url].find(isWebAddress);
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
    throw new CarrelError(
      "git-failed",
      `Carrel could not learn whether that repository is private, so nothing was sent. Asked with no sign-in, git said: ${quoteGit(stderr)}`,
      "Check your connection and proxy, and try again. If the server never asks for a sign-in, give its ssh address.",
    );
  });
}

async function connectionSettings(repository: Repository, address: string): Promise<Setting[]> {
  const args = ["config", "--null", "--type=path", "--get-urlmatch", "http", address];
  const found = (await repository.run({ args })).stdout.toString().matchAll(/([^\n\0]+)\n([^\0]*)\0/g);
  return [...found].flatMap(([, name = "", value = ""]): Setting[] =>
    SIGNS_IN.test(name) ? [] : [[name, value]],
  );
}

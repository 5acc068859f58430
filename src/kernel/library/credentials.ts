import { CarrelError } from "../../base/core/errors.ts";
import type { Machine } from "../../base/core/machine.ts";
import { ghAuthToken } from "../../base/external/gh.ts";
import { addressOfRemote } from "../../base/forge/address.ts";
import { tokenAdvice } from "../../base/forge/admin/token-advice.ts";
import { ForgeAddress } from "../../base/forge/forge.ts";
import type { Repository } from "../../base/git/repository.ts";
import { isWebAddress } from "../../base/git/sign-in.ts";

type Site = Pick<ForgeAddress, "kind" | "web">;

/** The person's own token for a forge, from the environment or from `gh`. */
export async function tokenFor({ kind, web }: Site, machine: Machine): Promise<string | null> {
  const variables = kind === "gitea" ? ["GITEA_TOKEN"] : ["GH_TOKEN", "GITHUB_TOKEN"];
  const variable = variables.find((name) => machine.env[name]?.trim());
  if (variable) return wholeSecret(variable, machine.env[variable] ?? "");
  return kind === "github" && URL.canParse(web) ? ghAuthToken(new URL(web).host, machine) : null;
}

/** A token or key without the space around it. The error never quotes it. */
export function wholeSecret(name: string, value: string): string {
  if (/^[!-~]+$/.test(value.trim())) return value.trim();
  throw new CarrelError(
    "bad-input",
    `${name} holds a space, a line break or another character that no key has.`,
    "Copy it again, with nothing around it.",
  );
}

/** The Authorization header with which git presents a token. */
export function gitAuthorization(token: string): string {
  return `Basic ${Buffer.from(`x-access-token:${token}`).toString("base64")}`;
}

/** The setting by which a clone remembers what kind of forge a server is. It holds no secret. */
export function forgeSetting(url: string): string {
  return `carrel.${new URL(url).origin}.forge`;
}

/**
 * Lets git use her token, in memory, when the origin is a forge that the token is for. The record has no say in
 * that, since any writer can put an address on it. With no token, git signs in as she has set it up to.
 */
export async function authorizeOrigin(repository: Repository, machine: Machine): Promise<void> {
  const site = await siteOfOrigin(repository, machine);
  const token = site && (await tokenFor(site, machine));
  if (site && token) repository.authorize(site.web, async () => gitAuthorization(token));
}

/** Git's own words for a missing or dead token do not say which token to set. Any other error is returned as it is. */
export async function withSignInAdvice(
  error: unknown,
  repository: Repository,
  machine: Machine,
): Promise<unknown> {
  const refused = error instanceof CarrelError && error.code === "not-allowed";
  const site = refused && (await siteOfOrigin(repository, machine));
  if (!site) return error;
  return new CarrelError(
    "not-allowed",
    `The library lives at ${site.web}, and this machine has no token that may open it.`,
    site.kind === "gitea" ? "Set GITEA_TOKEN to a token of yours." : tokenAdvice(site),
    { cause: error },
  );
}

/** The forge that the clone's origin is on. Null when it is on none, or the address has its own password. */
async function siteOfOrigin(repository: Repository, { env }: Machine): Promise<Site | null> {
  const origin = await repository.origin();
  if (!origin || !isWebAddress(origin)) return null;
  const { origin: web, password } = new URL(origin);
  if (password) return null;
  if (origin.startsWith("https:") && addressOfRemote(origin)) return { kind: "github", web };
  const remembered = await repository.git(["config", "--local", "--default=", "--get", forgeSetting(origin)]);
  const named = [env.GITHUB_SERVER_URL, env.GITHUB_API_URL].some(
    (url) => url && URL.canParse(url) && new URL(url).origin === web,
  );
  const kind = ForgeAddress.shape.kind.safeParse(remembered).data ?? (named ? "github" : null);
  return kind && { kind, web };
}

import { CarrelError } from "../core/errors.ts";
import type { ForgeAddress } from "./forge.ts";

const GITHUB_REMOTE =
  /^(?:https?:\/\/(?:[^@/]+@)?(?:www\.)?github\.com(?::443)?\/|ssh:\/\/(?:[^@/]+@)?(?:ssh\.)?github\.com(?::\d+)?\/|(?:[^@/:]+@)?github\.com:\/?)([\w-]+)\/([\w.-]+?)(?:\.git)?\/?$/i;

/** The address behind a github.com remote, https or ssh. Credentials in the remote are left behind. */
export function addressOfRemote(url: string): ForgeAddress | null {
  const [, owner, repo] = GITHUB_REMOTE.exec(url.trim()) ?? [];
  if (owner === undefined || repo === undefined || /^\.\.?$/.test(repo)) return null;
  return { kind: "github", web: "https://github.com", api: "https://api.github.com", owner, repo };
}

/** The address behind the URL of a repository on Gitea, which may be served under a path. Credentials are left behind. */
export function giteaAddress(url: string): ForgeAddress {
  const parsed = /^https?:\/\//i.test(url) && URL.canParse(url) ? new URL(url) : null;
  const [, under, owner, repo] =
    /^(.*)\/([\w.-]+)\/([\w.-]+?)(?:\.git)?\/?$/.exec(parsed?.pathname ?? "") ?? [];
  if (!parsed || !owner || !repo || /(^|\.)github\.com$/.test(parsed.hostname)) {
    throw new CarrelError(
      "usage",
      "That is not the address of a repository on Gitea.",
      "Give the server, your account and the library's name, as in http://localhost:3000/ada/library.",
    );
  }
  const web = `${parsed.origin}${under}`;
  return { kind: "gitea", web, api: `${web}/api/v1`, owner, repo };
}

/** Parentheses are encoded too, since one would end a Markdown link. */
function encodePath(path: string): string {
  return encodeURIComponent(Buffer.from(path).toString())
    .replaceAll("%2F", "/")
    .replaceAll("(", "%28")
    .replaceAll(")", "%29");
}

export function homeUrl(address: ForgeAddress): string {
  return `${address.web}/${address.owner}/${address.repo}`;
}

export function cloneUrl(address: ForgeAddress): string {
  return `${homeUrl(address)}.git`;
}

/** A file at a branch or commit. Lines count from 1; rendered Markdown has none, so such a link opens the source. */
export function fileUrl(
  address: ForgeAddress,
  ref: string,
  path: string,
  lines?: { from: number; to: number },
): string {
  const gitea = address.kind === "gitea";
  const view = gitea ? `src/${/^[0-9a-f]{40,64}$/.test(ref) ? "commit" : "branch"}` : "blob";
  const file = `${homeUrl(address)}/${view}/${encodePath(ref)}/${encodePath(path)}`;
  if (lines === undefined) return file;
  const asSource = gitea ? "?display=source" : "?plain=1";
  const anchor = lines.to > lines.from ? `#L${lines.from}-L${lines.to}` : `#L${lines.from}`;
  return `${file}${/\.(md|markdown)$/i.test(path) ? asSource : ""}${anchor}`;
}

/** The page on which a person can upload files to a folder of `main`. */
export function uploadUrl(address: ForgeAddress, folder: string): string {
  return `${homeUrl(address)}/${address.kind === "gitea" ? "_upload" : "upload"}/main/${encodePath(folder)}`;
}

export function threadUrl(address: ForgeAddress, number: number): string {
  return `${homeUrl(address)}/issues/${number}`;
}

export function pullUrl(address: ForgeAddress, number: number): string {
  return `${homeUrl(address)}/${address.kind === "gitea" ? "pulls" : "pull"}/${number}`;
}

/** The page on which a person can open the pull request for a branch. */
export function compareUrl(address: ForgeAddress, branch: string): string {
  return `${homeUrl(address)}/compare/main...${encodePath(branch)}?expand=1`;
}

/** GitHub's GraphQL API, as a path from its REST API. On an Enterprise Server it lies beside that, and not within it. */
export function graphqlPath({ api }: ForgeAddress): string {
  return api.endsWith("/api/v3") ? "/../graphql" : "/graphql";
}

import { Octokit } from "@octokit/rest";
import type { ForgeAddress } from "./forge.ts";

function ignore(): void {}

/** A client for a personal or Actions token. It logs nothing: failures reach people as `CarrelError`s. */
export function tokenOctokit(address: ForgeAddress, token: string): Octokit {
  return new Octokit({
    auth: token,
    baseUrl: address.api,
    userAgent: "carrel",
    log: { debug: ignore, info: ignore, warn: ignore, error: ignore },
  });
}

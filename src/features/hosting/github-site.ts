import { CarrelError } from "../../base/core/errors.ts";
import type { Machine } from "../../base/core/machine.ts";
import type { ForgeAddress } from "../../base/forge/forge.ts";

export type Site = Pick<ForgeAddress, "kind" | "web" | "api">;

const WEB = "https://github.com";
const API = "https://api.github.com";

/** A setting that must be a web address, without its final slash. Undefined when it is not set. */
export function webAddress(name: string, value: string | undefined): string | undefined {
  const text = value?.trim();
  if (!text) return undefined;
  if (/^https?:\/\//i.test(text) && URL.canParse(text)) return text.replace(/\/+$/, "");
  throw new CarrelError(
    "usage",
    `${name} is not a web address.`,
    "It should begin with https:// or http://.",
  );
}

/** github.com, or the server that the environment names. Either address implies the other, so a token never goes to both. */
export function githubSite({ env }: Machine): Site {
  const web = webAddress("GITHUB_SERVER_URL", env.GITHUB_SERVER_URL);
  const api = webAddress("GITHUB_API_URL", env.GITHUB_API_URL);
  return {
    kind: "github",
    web: web ?? (api ?? API).replace(/\/api\/v3$|(?<=:\/\/)api\./, ""),
    api: api ?? (web === undefined || web === WEB ? API : `${web}/api/v3`),
  };
}

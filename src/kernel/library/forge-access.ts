import { type Machine, secretsOf } from "../../base/core/machine.ts";
import { addressOfRemote } from "../../base/forge/address.ts";
import type { Forge, ForgeAddress } from "../../base/forge/forge.ts";
import { tokenFor } from "./credentials.ts";
import type { Library } from "./library.ts";

/** Her token is not Carrel's account. Were it taken for that, her own merges would count as a bot's. */
const NOBODY = "[nobody]";
const GITHUB_API = "https://api.github.com";

/** The person's own token for the library's forge. Null when it has no forge, or she has no token. */
export async function ownToken(library: Library): Promise<string | null> {
  const { forge: address, machine } = library;
  if (!address || !isOrigin(address, (await library.repository.origin()) ?? "")) return null;
  // The token is chosen by the host that it will be sent to.
  const web = address.api === GITHUB_API ? "https://github.com" : address.api;
  return tokenFor({ kind: address.kind, web }, machine);
}

/** The library's forge, reached with the person's own token. Null when she has given none. */
export async function forgeFor(library: Library): Promise<Forge | null> {
  const token = await ownToken(library);
  return library.forge && token ? personalForge(library.forge, token, library.machine) : null;
}

export async function personalForge(address: ForgeAddress, token: string, machine: Machine): Promise<Forge> {
  const { connectForge } = await import("../../base/forge/connect.ts");
  const { tokenOctokit } = await import("../../base/forge/token.ts");
  return connectForge({
    address,
    octokit: tokenOctokit(address, token),
    checks: "statuses",
    self: NOBODY,
    secrets: [...secretsOf(machine), token],
  });
}

/** Any writer can put an address on the record, so a token goes only to the host that the clone itself names. */
function isOrigin(address: ForgeAddress, origin: string): boolean {
  if (addressOfRemote(origin)) return address.api === addressOfRemote(origin)?.api;
  return (
    URL.canParse(origin) && URL.canParse(address.api) && new URL(origin).host === new URL(address.api).host
  );
}

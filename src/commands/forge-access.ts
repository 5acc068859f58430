import { secretsOf } from "../core/machine.ts";
import { addressOfRemote } from "../forge/address.ts";
import type { Forge, ForgeAddress } from "../forge/forge.ts";
import type { Library } from "../library/library.ts";

/** Her token is not Carrel's account. Were it taken for that, her own merges would count as a bot's. */
const NOBODY = "[nobody]";

/** The library's forge, reached with the person's own token. Null when she has given none. */
export async function forgeFor(library: Library): Promise<Forge | null> {
  const { forge: address, machine } = library;
  const { GH_TOKEN, GITHUB_TOKEN, GITEA_TOKEN } = machine.env;
  const token = (address?.kind === "gitea" ? GITEA_TOKEN : GH_TOKEN || GITHUB_TOKEN)?.trim();
  if (!address || !token || !isOrigin(address, (await library.repository.origin()) ?? "")) return null;
  const [{ connectForge }, { tokenOctokit }] = await Promise.all([
    import("../forge/connect.ts"),
    import("../forge/token.ts"),
  ]);
  return connectForge({
    address,
    octokit: tokenOctokit(address, token),
    checks: "statuses",
    self: NOBODY,
    secrets: secretsOf(machine),
  });
}

/** Any writer can put an address on the record, so a token goes only to the host that the clone itself names. */
function isOrigin(address: ForgeAddress, origin: string): boolean {
  if (addressOfRemote(origin)) return address.api === addressOfRemote(origin)?.api;
  return (
    URL.canParse(origin) && URL.canParse(address.api) && new URL(origin).host === new URL(address.api).host
  );
}

import type { ForgeAddress } from "../forge.ts";

export function newTokenUrl({ web }: Pick<ForgeAddress, "web">): string {
  return `${web}/settings/tokens/new?scopes=repo,workflow&description=Carrel`;
}

export function tokenAdvice(address: Pick<ForgeAddress, "web">): string {
  return `Make a token at ${newTokenUrl(address)} and set GH_TOKEN to it, or run \`gh auth login --scopes workflow\`.`;
}

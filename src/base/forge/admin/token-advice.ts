import type { ForgeAddress } from "../forge.ts";

/** The line that gives this terminal window a token. */
export const SET_TOKEN =
  process.platform === "win32" ? '$env:GH_TOKEN="YOUR-TOKEN"' : "export GH_TOKEN=YOUR-TOKEN";

export function newTokenUrl({ web }: Pick<ForgeAddress, "web">): string {
  return `${web}/settings/tokens/new?scopes=repo,workflow&description=Carrel`;
}

export function tokenAdvice(address: Pick<ForgeAddress, "web">): string {
  return `Make a token at ${newTokenUrl(address)} and set GH_TOKEN to it with \`${SET_TOKEN}\`, or run \`gh auth login --scopes workflow\`.`;
}

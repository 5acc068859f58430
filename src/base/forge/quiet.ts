import type { Display, ForgeAddress } from "./forge.ts";

/**
 * For a new pull request or an alarm. Gitea e-mails a repository's watchers at every push to a pull request, so there
 * its owner does not watch it. A mention reaches her once, and subscribes her to nothing.
 */
export function callingOwner(address: ForgeAddress | null, display: Display): Display {
  return address?.kind === "gitea" ? { ...display, notify: address.owner } : display;
}

import type { Display, ForgeAddress } from "./forge.ts";

/**
 * For a new pull request, an alarm, or a notice where she may have written nothing. Gitea e-mails a repository's watchers at every push to a pull request, so there
 * its owner does not watch it. A mention reaches her once, and subscribes her to nothing.
 */
export function callingOwner(address: ForgeAddress | null, display: Display): Display {
  return calling(address, address?.owner, display);
}

/** For a notice about what someone did without commenting. On Gitea, only a comment makes a person follow a thread. */
export function calling(address: ForgeAddress | null, login: string | undefined, display: Display): Display {
  return address?.kind === "gitea" && login ? { ...display, notify: login } : display;
}

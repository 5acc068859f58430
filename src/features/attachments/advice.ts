import { uploadUrl } from "../../base/forge/address.ts";
import type { ForgeAddress } from "../../base/forge/forge.ts";
import { turnText } from "../../kernel/disclosure/withdrawn.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import type { Turn } from "../../kernel/record/rows.ts";
import { INBOX } from "../holdings/intake/inbox.ts";
import { filesAttachedTo } from "./links.ts";

export function uploadLink(forge: ForgeAddress): string {
  return `[upload it to \`${INBOX}\`](${uploadUrl(forge, INBOX.slice(0, -1))})`;
}

/** What a response says of a file that it has not dealt with in its own words. */
export function unreadFileAdvice(
  view: LibraryView,
  forge: ForgeAddress,
  asked: Turn,
  response: Turn,
): string {
  const isUnread =
    asked.kind === "command"
      ? !/^\s*\/verify\b/im.test(turnText(view.state, asked))
      : asked.kind === "aside" || (response.kind === "reply" && forge.kind === "github");
  return isUnread && filesAttachedTo(view, asked).length > 0
    ? `**The attached file was not read.** If it is not in the holdings yet, ${uploadLink(forge)}.`
    : "";
}

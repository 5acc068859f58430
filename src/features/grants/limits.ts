import { code } from "../../base/core/markdown-text.ts";
import { series } from "../../base/core/words.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import { isShared } from "./token/token.ts";

// The limits that a grant's schema cannot hold. `/grant`, a pull request's check and a file on main all answer to these.

const LONGEST_GRANT_MS = 366 * 24 * 3_600_000;

export function faultInExpiry(expires: string, since: string): string | null {
  const lasts = Date.parse(expires) - Date.parse(since);
  if (lasts <= 0) return "A grant must end in the future, and within a year.";
  return lasts > LONGEST_GRANT_MS ? "A grant must expire within a year." : null;
}

export function faultInHolder(
  { main, state }: LibraryView,
  {
    role,
    write,
    conversation,
  }: { role: string; write?: string | undefined; conversation?: string | undefined },
): string | null {
  const holder = main.rules.role(role);
  if (holder?.answers !== "prose") {
    const able = Object.entries(main.rules.roles()).flatMap(([name, { answers }]) =>
      answers === "prose" ? name : [],
    );
    const unknown = holder || !role ? "" : `roles.yml has no role ${code(role)}. `;
    return `${unknown}Name a role that can use tools: ${series(able, "or")}.`;
  }
  if (write && isShared(write) && !holder.individual)
    return "Shared drafts need the token, which only an individual can hold. Name another folder.";
  return conversation && !state.conversations.get(conversation)
    ? `There is no conversation ${conversation}.`
    : null;
}

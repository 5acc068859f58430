import { html } from "hono/html";
import { disclosed } from "../../../kernel/disclosure/disclose.ts";
import { describeKeptTo, emptyScope, resolveScope, scopeAt } from "../../../kernel/library/scope.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import type { Conversation } from "../../../kernel/record/rows.ts";
import { type Html, notice } from "../layout.ts";

/** What a conversation is kept to now. */
export function scopeOf(view: LibraryView, conversation: Conversation): Html | "" {
  const scope = scopeAt(conversation);
  if (!scope) return "";
  const keptTo = resolveScope(view, scope);
  const empty = emptyScope(keptTo);
  if (empty) return html`<div class="problem">${notice(null, disclosed(view, empty.message))}</div>`;
  const words = disclosed(view, describeKeptTo(view, keptTo));
  const works = keptTo.tag
    ? html`<a href="/holdings?tag=${encodeURIComponent(keptTo.tag)}">${words}</a>`
    : words;
  return html`<p class="meta">Kept to ${works}. <code>/only off</code> ends that.</p>`;
}

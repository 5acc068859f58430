import { html } from "hono/html";
import { CarrelError } from "../../../base/core/errors.ts";
import { clip } from "../../../base/core/markdown-text.ts";
import { scopeNamed } from "../../../features/scope/named.ts";
import { disclosed } from "../../../kernel/disclosure/disclose.ts";
import { describeKeptTo, resolveScope, scopeAt } from "../../../kernel/library/scope.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import type { Scope } from "../../../kernel/record/events/conversation.ts";
import type { Conversation } from "../../../kernel/record/rows.ts";
import type { Html } from "../layout.ts";

/** A conversation; or one that is yet to begin, and what it is to be kept to. */
export type Place = { conversation: Conversation } | { only: string };

/** `unknown` when the words in the address name nothing. The whole library never stands in for that. */
export function scopeOf(view: LibraryView, place: Place): Scope | null | "unknown" {
  if ("conversation" in place) return scopeAt(place.conversation);
  try {
    return place.only ? scopeNamed(view, place.only) : null;
  } catch (error) {
    if (error instanceof CarrelError) return "unknown";
    throw error;
  }
}

export function queryOf(place: Place): Record<string, string> {
  if ("conversation" in place) return { conversation: place.conversation.id };
  return place.only ? { only: place.only } : {};
}

export function chatUrl(place: Place): string {
  if ("conversation" in place) return `/c/${place.conversation.id}`;
  return place.only ? `/?${new URLSearchParams(queryOf(place))}` : "/";
}

/** What replies draw on, and the way to change that. */
export function scopeLine(view: LibraryView, place: Place): Html {
  const { words, isAmiss = false } = describeScope(view, place);
  return html`<p id="scope" class="${isAmiss ? "meta amiss" : "meta"}" data-kept><span>${words}</span> <a href="/scope?${new URLSearchParams(queryOf(place)).toString()}">Choose works</a></p>`;
}

export function describeScope(view: LibraryView, place: Place): { words: string; isAmiss?: boolean } {
  const scope = scopeOf(view, place);
  if (!scope) return { words: "Draws on the whole library." };
  if (scope === "unknown") {
    const written = clip(queryOf(place).only ?? "", 60);
    return { words: `“${written}” is neither a tag nor a single work of this library.`, isAmiss: true };
  }
  const keptTo = resolveScope(view, scope);
  const words = `Kept to ${disclosed(view, describeKeptTo(view, keptTo))}`;
  const isAmiss = keptTo.works.length === 0;
  return { words: isAmiss ? `${words}, so nothing can be searched.` : `${words}.`, isAmiss };
}

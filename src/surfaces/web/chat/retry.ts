import { html } from "hono/html";
import { progressOf } from "../../../features/conversation/take-up.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import type { Turn } from "../../../kernel/record/rows.ts";
import type { Html } from "../layout.ts";

const ADVICE = /(write )?`\/retry (t\d+)`/g;

/** With `follows`, the conversation's page shows the work as it goes on. Without, she is led there at its end. */
export function retry(turn: Turn, label: string, follows = true): Html {
  return html`<form method="post" action="/turns/${turn.id}/retry"${follows ? html` data-follow` : ""}><input type="hidden" name="seen" value="${progressOf(turn)}"><button class="quiet">${label}</button></form>`;
}

/** Where Carrel's words advise `/retry TURN`, they name a button, which comes with them unless that turn is being answered. */
export function withRetries(
  { state }: LibraryView,
  text: string,
  follows = true,
): { text: string; buttons: Html | "" } {
  const ids = [...new Set([...text.matchAll(ADVICE)].map(([, , id = ""]) => id))];
  const labelOf = (id: string): string => (ids.length > 1 ? `Retry ${id}` : "Retry");
  const forms = state.turns
    .among(ids)
    .filter((turn) => state.stands(turn) && !turn.owed)
    .map((turn) => retry(turn, labelOf(turn.id), follows));
  return {
    text: text.replace(ADVICE, (_, verb, id) => `${verb ? "press " : ""}**${labelOf(id)}**`),
    buttons: forms.length > 0 ? html`<div class="way-on">${forms}</div>` : "",
  };
}

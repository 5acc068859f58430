import { html } from "hono/html";
import { connectionsOf } from "../../../base/core/machine.ts";
import { SERVICES } from "../../../base/providers/services.ts";
import { type Standing, standingsOf } from "../../../features/connections/standing.ts";
import { describeBinding, OFFLINE } from "../../../kernel/library/governance/binding.ts";
import type { Library } from "../../../kernel/library/library.ts";
import type { Html } from "../layout.ts";

export function option(value: string, words: string, chosen?: string): Html {
  return html`<option value="${value}" ${value === chosen ? "selected" : ""}>${words}</option>`;
}

/** Every model that can be called from here, by provider. What is chosen is listed even if it is no longer offered. */
export function modelOptions(standings: Standing[], chosen?: string): Html {
  const groups = standings
    .filter(({ models }) => models.length > 0)
    .map(({ provider, host, models }) => {
      const label = provider === "compatible" ? `At ${host}` : SERVICES[provider].label;
      return html`<optgroup label="${label}">${models.map((model) => option(model, describeBinding(model), chosen))}</optgroup>`;
    });
  const isGone = chosen?.includes(":") && !standings.some(({ models }) => models.includes(chosen));
  return html`${groups}${chosen && isGone ? option(chosen, `${describeBinding(chosen)} (not offered now)`, chosen) : ""}${option(OFFLINE, "None: answer by quoting, offline", chosen)}`;
}

/** `updates` are the parts of the page that `back` names which the choice changes. */
export function usualModelForm({ machine, main }: Library, back: "/" | "/models", updates: string): Html {
  const { model } = connectionsOf(machine.env);
  return html`<form class="inline choosing" method="post" action="/models/usual" data-updates="${updates}">
  <input type="hidden" name="back" value="${back}">
  <label>Model for new conversations <select name="model">${option("", "Let Carrel choose")}${modelOptions(standingsOf(machine, main.rules), model)}</select></label>
  <button class="quiet">Use this</button>
</form>`;
}

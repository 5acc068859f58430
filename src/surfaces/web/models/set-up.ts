import { html } from "hono/html";
import { CarrelError } from "../../../base/core/errors.ts";
import { isConfigured } from "../../../base/providers/connect.ts";
import { standingsOf } from "../../../features/connections/standing.ts";
import { type Cast, castOf, type Part, type SetUp } from "../../../kernel/agents/calling/cast.ts";
import {
  chosenModel,
  describeBinding,
  namedModel,
  OFFLINE,
  splitModel,
} from "../../../kernel/library/governance/binding.ts";
import type { Library } from "../../../kernel/library/library.ts";
import { type Html, notice } from "../layout.ts";
import { modelOptions, option, usualModelForm } from "./choosing.ts";
import { EVERY_ROLE } from "./swap.ts";

/** The conversation's template and who plays each role, with the way to change that. */
export function setUpOf(library: Library, setUp: SetUp, conversation: string | null): Html {
  const { main, machine } = library;
  let cast: Cast;
  try {
    cast = castOf(main.rules, setUp, machine.env);
  } catch (error) {
    if (error instanceof CarrelError) return html`<div class="problem">${notice(null, error.message)}</div>`;
    throw error;
  }
  const parts = [...cast.parts.values(), ...cast.gallery];
  const { binding } = cast.performer;
  const provider = splitModel(binding)?.provider;
  const isFixed =
    namedModel(undefined, machine) !== undefined || setUp.model !== chosenModel(undefined, machine);
  const form = conversation
    ? swapForm(library, parts, conversation)
    : !isFixed && usualModelForm(library, "/", "who-plays cast model-advice");
  const isCut = provider && !isConfigured(provider, machine.env);
  const onward = conversation && (binding === OFFLINE || isCut) && goOnForm(library, conversation);
  const advice =
    binding === OFFLINE
      ? html`Offline: answers are quotations from your holdings. With a model, Carrel reasons across your sources and talks with you. ${onward || html`<a href="/models">Connect or choose a model</a>`}`
      : isCut &&
        html`${describeBinding(binding)} is not connected, so it cannot answer. <a href="/models">Connect it</a>${onward}`;
  return html`<details class="set-up" id="set-up">
  <summary><span id="who-plays">${conversation && `${conversation} · `}${setUp.template} template · ${describeBinding(binding)}</span></summary>
  <dl id="cast">${parts.map(({ role, binding }) => html`<div><dt>${role}</dt><dd>${binding}</dd></div>`)}</dl>
  ${form}
</details>
<div class="set-up" id="model-advice" ${advice ? "" : "hidden"}>${advice}</div>`;
}

/** A conversation keeps the model that it began with, though she has connected another since. */
function goOnForm({ machine }: Library, conversation: string): Html | null {
  const model = chosenModel(undefined, machine) ?? OFFLINE;
  const provider = splitModel(model)?.provider;
  if (!provider || !isConfigured(provider, machine.env)) return null;
  return html`<form method="post" action="/c/${conversation}/swap" data-swap>
    <input type="hidden" name="role" value="${EVERY_ROLE}"><input type="hidden" name="model" value="${model}">
    <input type="hidden" name="reason" value="To go on with the model that is connected">
    <button class="quiet">Go on with ${describeBinding(model)}</button>
  </form>`;
}

function swapForm({ main: { rules }, machine }: Library, parts: Part[], conversation: string): Html {
  const standings = standingsOf(machine, rules);
  const named = Object.keys(rules.settings().models).map((name) => option(name, name));
  const hasHosted = standings.some(({ provider, from }) => provider !== "compatible" && from);
  return html`<form class="inline choosing" method="post" action="/c/${conversation}/swap" data-swap>
    <label>Role <select name="role">${parts.map(({ role }) => option(role, role))}${option(EVERY_ROLE, "every role")}</select></label>
    <label>Model <select name="model" required>${option("", "Choose…")}${hasHosted && html`<optgroup label="The library's short names">${named}</optgroup>`}${modelOptions(standings)}</select></label>
    <label>Why the change? <input name="reason" maxlength="500" autocomplete="off" required></label>
    <button class="quiet">Swap</button>
  </form>`;
}

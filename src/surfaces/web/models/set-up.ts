import { html } from "hono/html";
import { CarrelError } from "../../../base/core/errors.ts";
import { type Cast, castOf, type SetUp } from "../../../kernel/agents/calling/cast.ts";
import { describeBinding, OFFLINE } from "../../../kernel/library/governance/binding.ts";
import type { Library } from "../../../kernel/library/library.ts";
import { type Html, notice, reasonField } from "../layout.ts";

/** The conversation's template and who plays each role, with the way to change that. */
export function setUpOf(library: Library, setUp: SetUp, conversation: string | null): Html {
  const {
    main: { rules },
    machine,
  } = library;
  let cast: Cast;
  try {
    cast = castOf(rules, setUp, machine.env);
  } catch (error) {
    if (error instanceof CarrelError) return html`<div class="problem">${notice(null, error.message)}</div>`;
    throw error;
  }
  const parts = [...cast.parts.values(), ...cast.gallery];
  const { binding } = cast.performer;
  const models = [...Object.keys(rules.settings().models), OFFLINE];
  const swap = html`<form class="inline" method="post" action="/c/${conversation}/swap">
    <select name="role" aria-label="Role">${parts.map(({ role }) => html`<option>${role}</option>`)}</select>
    <input name="model" list="models" aria-label="Model" placeholder="Model" required autocomplete="off">
    <datalist id="models">${models.map((model) => html`<option value="${model}"></option>`)}</datalist>
    ${reasonField("Why the change?", true)}
    <button class="quiet">Swap</button>
  </form>`;
  return html`<details class="set-up">
  <summary>${conversation && `${conversation} · `}${setUp.template} template · ${describeBinding(binding)}</summary>
  <dl>${parts.map(({ role, binding }) => html`<div><dt>${role}</dt><dd>${binding}</dd></div>`)}</dl>
  ${conversation && swap}
</details>
${binding === OFFLINE ? OFFLINE_ADVICE : ""}`;
}

const OFFLINE_ADVICE = html`<details class="set-up offline">
  <summary>Offline: answers are quotations from your holdings. What would a key add?</summary>
  <p>With a key, a model reasons across your sources and talks with you, the verifier follows paraphrase, and sittings can be held.</p>
  <p>Stop Carrel, set <code>ANTHROPIC_API_KEY</code> or <code>OPENAI_API_KEY</code> in the terminal, as in <code>export ANTHROPIC_API_KEY=…</code>, and start it again. The key is never stored in the library.</p>
</details>`;

import { html } from "hono/html";
import type { Machine } from "../../../base/core/machine.ts";
import { inventory } from "../../../features/local-models/inventory.ts";
import { modelsOffer, stateText } from "../../../features/local-models/text.ts";
import type { Library } from "../../../kernel/library/library.ts";
import { type Html, notice } from "../layout.ts";
import type { Workbench } from "../requests.ts";
import { taskForms } from "../upkeep/task-form.ts";

export function offerOfModels(machine: Machine): Html | null {
  const offer = modelsOffer(machine);
  return offer ? html`<p class="meta">${offer} <a href="/models#local">See the local models</a></p>` : null;
}

export async function localSection(library: Library, bench: Workbench): Promise<Html> {
  const listed = await inventory(bench.machine);
  const task = taskForms(library, bench, "/models");
  const here = listed.models.filter(({ state }) => state !== "available");
  const embedding = here.find(({ part }) => part === "embedding");
  return html`<section class="upkeep" id="local" aria-labelledby="local-heading">
<h2 id="local-heading">Local models, for finding and checking</h2>
<p>These small models find passages and check claims by meaning. They do not talk. They run on this computer, need no key, and send nothing anywhere.</p>
<div id="local-models" class="notes" data-after-task>${notice(null, stateText(listed))}</div>
${task("install", {
  isMain: here.length === 0,
  isHidden: Boolean(listed.unsupported),
  words: "Fetches what is missing or damaged, and then prepares your holdings.",
  fields: html`<label class="tick"><input type="checkbox" name="multilingual" ${embedding?.multilingual ? "checked" : ""}> Search in other languages too</label>`,
})}
${task("embed", { isHidden: !embedding, words: "Reads new passages once, so that they can be found by meaning." })}
${task("remove", { isHidden: here.length === 0, words: "Frees their room. Search is then by keyword." })}
</section>`;
}

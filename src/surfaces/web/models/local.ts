import type { Hono } from "hono";
import { html } from "hono/html";
import { z } from "zod";
import type { Machine } from "../../../base/core/machine.ts";
import { installModels } from "../../../features/local-models/install.ts";
import { type Inventory, inventory } from "../../../features/local-models/inventory.ts";
import { modelsOffer, outcomeText, stateText } from "../../../features/local-models/text.ts";
import { type Html, notice, type Page, page } from "../layout.ts";
import { formOf, reading, showing, streaming, type Workbench, wantsEvents } from "../requests.ts";

const Choice = z.object({ multilingual: z.literal("on").optional() });

export function modelPages(app: Hono, bench: Workbench): void {
  const { machine } = bench;
  app.get(
    "/models",
    showing(bench, async () => modelsPage(await inventory(machine))),
  );

  app.post("/models", async (context) => {
    const multilingual = "multilingual" in (await formOf(context.req, Choice));
    const install = async (progress: (words: string, share?: number) => void): Promise<Page> => {
      const installed = await installModels({ machine, progress, tell: () => {} }, { multilingual });
      return modelsPage(installed, outcomeText(installed));
    };
    if (wantsEvents(context))
      return streaming(context, async (send) => {
        const { body } = await install((words, share) => send("progress", JSON.stringify({ words, share })));
        send("installed", body);
      });
    const done = await install(() => {});
    return reading(bench, (library) => context.html(page(library, done)));
  });
}

export function offerOfModels(machine: Machine): Html | null {
  const offer = modelsOffer(machine);
  return offer ? html`<p class="meta">${offer} <a href="/models">See the local models</a></p>` : null;
}

function modelsPage(listed: Inventory, answer: string = ""): Page {
  const multilingual = listed.models.some(
    (one) => one.part === "embedding" && one.state !== "available" && one.multilingual,
  );
  const form = html`<form id="install" class="fields" method="post" action="/models">
  <label><input type="checkbox" name="multilingual" ${multilingual ? "checked" : ""}> Search in other languages too</label>
  <button>Download and install</button>
</form>
<p><progress aria-label="Download" hidden></progress> <span id="status" class="meta" role="status"></span></p>`;
  const body = html`<h1>Local models</h1>
<p class="lede">These small models find passages and check claims by meaning. They run on this machine, and send nothing anywhere.</p>
<div id="models" class="words">${notice(null, stateText(listed))}${answer && html`<div class="answer">${notice(null, answer)}</div>`}</div>
${listed.unsupported ? "" : form}`;
  return { title: "Local models", body };
}

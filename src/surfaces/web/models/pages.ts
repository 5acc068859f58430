import type { Hono } from "hono";
import { html } from "hono/html";
import { z } from "zod";
import { CarrelError } from "../../../base/core/errors.ts";
import { connectionsFile, connectionsOf } from "../../../base/core/machine.ts";
import { Unusable } from "../../../base/providers/offered.ts";
import { PROVIDER_NAMES, type ProviderName } from "../../../base/providers/provider.ts";
import {
  connectProvider,
  forgetProvider,
  keepModel,
  testProvider,
} from "../../../features/connections/connect.ts";
import { standingsOf } from "../../../features/connections/standing.ts";
import { castOf } from "../../../kernel/agents/calling/cast.ts";
import { describeBinding, OFFLINE } from "../../../kernel/library/governance/binding.ts";
import type { Library } from "../../../kernel/library/library.ts";
import type { Html, Page } from "../layout.ts";
import { formOf, Mistake, reading, showing, type Workbench } from "../requests.ts";
import { taskRoutes } from "../upkeep/task-form.ts";
import { usualModelForm } from "./choosing.ts";
import { connectionCards } from "./connection.ts";
import { localSection } from "./local.ts";
import { swapRoute } from "./swap.ts";

const Given = z.object({
  key: z.string().optional(),
  address: z.string().optional(),
  workspace: z.string().optional(),
});
const Usual = z.object({ model: z.string(), back: z.enum(["/", "/models"]).default("/models") });

export function modelPages(app: Hono, bench: Workbench): void {
  const { machine } = bench;
  app.get(
    "/models",
    showing(bench, (library, request) => modelsPage(library, bench, request.query())),
  );
  for (const provider of PROVIDER_NAMES) providerRoutes(app, bench, provider);

  app.post("/models/usual", async (context) => {
    const { model, back } = await formOf(context.req, Usual);
    const standings = await reading(bench, ({ main }) => standingsOf(machine, main.rules));
    if (!["", OFFLINE, ...standings.flatMap(({ models }) => models)].includes(model))
      throw new Mistake("model", "That model is not on offer now. Choose one from the list.");
    keepModel(machine, model || undefined);
    return context.redirect(back, 303);
  });

  taskRoutes(app, bench, "/models", ["install", "embed", "remove"]);
  swapRoute(app, bench);
}

function providerRoutes(app: Hono, { machine }: Workbench, provider: ProviderName): void {
  const [path, told] = [`/models/providers/${provider}`, `/models?tested=${provider}`];
  app.post(path, async (context) => {
    await connectProvider(machine, provider, await formOf(context.req, Given)).catch((error: unknown) => {
      if (!(error instanceof Unusable)) throw error;
      const place = provider === "compatible" ? "address" : "key";
      throw new Mistake(error.part === "baseUrl" ? place : error.part, `${error.message} Nothing was kept.`);
    });
    return context.redirect(told, 303);
  });
  app.post(`${path}/test`, async (context) => {
    await testProvider(machine, provider);
    return context.redirect(told, 303);
  });
  app.post(`${path}/forget`, (context) => {
    forgetProvider(machine, provider);
    return context.redirect(`/models?forgot=${provider}`, 303);
  });
}

function whoAnswers({ main: { rules }, machine }: Library, { model }: Workbench): string {
  try {
    const { binding } = castOf(rules, { template: rules.settings().template, model }, machine.env).performer;
    return binding === OFFLINE
      ? "A new conversation is answered offline, with quotations from your holdings."
      : `A new conversation is answered by ${describeBinding(binding)}.`;
  } catch (error) {
    if (error instanceof CarrelError) return error.message;
    throw error;
  }
}

function aboutKeys(file: string | null, isOpen: boolean): Html {
  return html`<details class="about-keys" ${isOpen ? "open" : ""}><summary>New to API keys?</summary><dl>
<dt>What it is</dt><dd>A long password that lets a program use a company's models, and charges the use to your account.</dd>
<dt>What it costs</dt><dd>You pay the company for the amount of text that is read and written. A Claude or ChatGPT subscription does not cover it: this is a separate bill. You can set a spending limit in your account, and <a href="/upkeep/usage">see what Carrel has used</a>. The test here is free, so it cannot tell whether you have credit.</dd>
<dt>What is sent</dt><dd>Your messages, the conversation so far, and the parts of your holdings and map that the model is given or looks up. Also a manuscript that you ask it to check, and the first pages of a work that needs identifying. “What did it see?” under a reply shows all that was sent for it.</dd>
<dt>Where it is kept</dt><dd>On this computer, outside the library, in a file that only your account can read${file && html`: <code>${file}</code>`}. It is never shown again, and goes only to the company or server that you gave it for.</dd>
</dl></details>`;
}

async function modelsPage(library: Library, bench: Workbench, query: Record<string, string>): Promise<Page> {
  const { machine, namedModel } = bench;
  const standings = standingsOf(machine, library.main.rules);
  const choice = namedModel
    ? html`<p class="meta">Carrel was started with ${describeBinding(namedModel)} named for every role, and that stands before any choice made here.</p>`
    : html`${usualModelForm(library, "/models", "usual")}<p class="meta">A model that you choose plays every role. Left to choose, Carrel gives each role the model that the library names for it. Within a conversation, the fold under its title gives any role to another model.</p>`;
  const body = html`<h1>Models</h1>
<p class="lede">Without a model, Carrel answers by quoting your holdings. With one, it reasons across your sources, talks with you, and can hold sittings.</p>
<h2>Connect a model to talk with</h2>
${aboutKeys(connectionsFile(machine.env), !standings.some(({ from }) => from))}
<div id="connections">${connectionsOf(machine.env).isDamaged && html`<p class="problem">The file of what you connected cannot be read, so none of it is in use. Connecting a model again replaces it.</p>`}${connectionCards(standings, query)}</div>
<section class="upkeep" id="usual" aria-labelledby="usual-heading"><h2 id="usual-heading">Who answers</h2><p role="status">${whoAnswers(library, bench)}</p>${choice}</section>
${await localSection(library, bench)}`;
  return { title: "Models", place: "Models", body };
}

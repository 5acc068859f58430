import { Hono, type HonoRequest } from "hono";
import { html } from "hono/html";
import { CarrelError, messageOf } from "../../base/core/errors.ts";
import { assets } from "./assets.ts";
import { chatPages } from "./chat/pages.ts";
import { sayPages } from "./chat/say.ts";
import { seenPages } from "./chat/seen.ts";
import { guard } from "./guard.ts";
import { holdingsPages } from "./holdings/pages.ts";
import { type Html, notice, page } from "./layout.ts";
import { mapPages } from "./map/pages.ts";
import { modelPages } from "./models/pages.ts";
import { operationPages } from "./operations.ts";
import { pullPages } from "./pull-link.ts";
import { passagePages } from "./reading/pages.ts";
import { Mistake, reading, type Workbench } from "./requests.ts";
import { findingPages } from "./review/findings.ts";
import { proposalPages } from "./review/proposals.ts";
import { upkeepPages } from "./upkeep/pages.ts";
import { writingPages } from "./writing/pages.ts";

const PAGES = [
  chatPages,
  sayPages,
  passagePages,
  seenPages,
  findingPages,
  proposalPages,
  pullPages,
  mapPages,
  holdingsPages,
  writingPages,
  modelPages,
  upkeepPages,
  operationPages,
];

export function workbench(bench: Workbench, token: string, hosts: string[]): Hono {
  const app = new Hono().use(guard(token, hosts));
  assets(app);
  for (const addTo of PAGES) addTo(app, bench);
  return app
    .notFound(() => {
      throw new CarrelError("not-found", "There is no such page.", "");
    })
    .onError(async (error, context) => {
      const known = error instanceof CarrelError;
      const status = known ? statusOf(error) : 500;
      const words = known
        ? notice(null, error.message)
        : html`<p>${messageOf(error)}</p><p>What was recorded is safe.</p>`;
      const field = error instanceof Mistake ? error.field : "";
      const body = html`<h1>That did not work</h1><div class="problem" role="alert" data-field="${field}">${words}</div>${wayBack(context.req)}`;
      const shown = { title: "That did not work", body };
      // The library itself may be what failed.
      const whole = await reading(bench, (library) => page(library, shown)).catch(() => page(null, shown));
      return context.html(whole, status);
    });
}

function wayBack(request: HonoRequest): Html {
  const from = request.header("referer") ?? "";
  const isOurs = from.startsWith(`${new URL(request.url).origin}/`) && from !== request.url;
  return html`<p class="onward">${isOurs ? html`<a href="${from}">Back to where you were</a>` : ""}<a href="/">Go to your conversations</a></p>`;
}

function statusOf({ code, isBadInput }: CarrelError): 400 | 404 | 409 | 503 {
  if (code === "not-found") return 404;
  if (code === "conflict") return 409;
  return isBadInput ? 400 : 503;
}

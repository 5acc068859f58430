import { Hono } from "hono";
import { html } from "hono/html";
import { CarrelError, messageOf } from "../../base/core/errors.ts";
import { assets } from "./assets.ts";
import { chatPages } from "./chat/pages.ts";
import { sayPages } from "./chat/say.ts";
import { seenPages } from "./chat/seen.ts";
import { guard } from "./guard.ts";
import { holdingsPages } from "./holdings/pages.ts";
import { notice, page } from "./layout.ts";
import { mapPages } from "./map/pages.ts";
import { modelPages } from "./models/local.ts";
import { operationPages } from "./operations.ts";
import { passagePages } from "./reading/pages.ts";
import { Mistake, type Workbench } from "./requests.ts";
import { findingPages } from "./review/findings.ts";
import { proposalPages } from "./review/proposals.ts";
import { manuscriptPages } from "./writing/manuscript.ts";

const PAGES = [
  chatPages,
  sayPages,
  passagePages,
  seenPages,
  findingPages,
  proposalPages,
  mapPages,
  holdingsPages,
  manuscriptPages,
  modelPages,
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
    .onError((error, context) => {
      const known = error instanceof CarrelError;
      const status = known ? statusOf(error) : 500;
      const words = known
        ? notice(null, error.message)
        : html`<p>${messageOf(error)}</p><p>What was recorded is safe.</p>`;
      const field = error instanceof Mistake ? error.field : "";
      const body = html`<h1>That did not work</h1><div class="problem" role="alert" data-field="${field}">${words}</div>`;
      return context.html(page(null, { title: "That did not work", body }), status);
    });
}

function statusOf({ code, isBadInput }: CarrelError): 400 | 404 | 409 | 503 {
  if (code === "not-found") return 404;
  if (code === "conflict") return 409;
  return isBadInput ? 400 : 503;
}

import { extname } from "node:path";
import { Hono } from "hono";
import { html } from "hono/html";
import { CarrelError, messageOf } from "../../base/core/errors.ts";
import { packageFiles } from "../../base/core/package-files.ts";
import { guard } from "./guard.ts";
import { notice, page } from "./layout.ts";
import { chatPages } from "./pages/chat.ts";
import { findingPages } from "./pages/findings.ts";
import { holdingsPages } from "./pages/holdings.ts";
import { manuscriptPages } from "./pages/manuscript.ts";
import { mapPages } from "./pages/map.ts";
import { modelPages } from "./pages/models.ts";
import { operationPages } from "./pages/operations.ts";
import { passagePages } from "./pages/passage.ts";
import { proposalPages } from "./pages/proposals.ts";
import { seenPages } from "./pages/seen.ts";
import type { Workbench } from "./requests.ts";

const PAGES = [
  chatPages,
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

const MEDIA_TYPES: Record<string, string> = {
  ".css": "text/css; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".svg": "image/svg+xml",
};

export function workbench(bench: Workbench, token: string, hosts: string[]): Hono {
  const app = new Hono().use(guard(token, hosts));
  for (const { path, content } of packageFiles("workbench"))
    app.get(`/assets/${path}`, (context) =>
      context.body(content.toString(), 200, { "content-type": MEDIA_TYPES[extname(path)] ?? "text/plain" }),
    );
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
      const body = html`<h1>That did not work</h1><div class="problem" role="alert">${words}</div>`;
      return context.html(page(null, { title: "That did not work", body }), status);
    });
}

function statusOf({ code, isBadInput }: CarrelError): 400 | 404 | 409 | 503 {
  if (code === "not-found") return 404;
  if (code === "conflict") return 409;
  return isBadInput ? 400 : 503;
}

import type { Hono } from "hono";
import { html } from "hono/html";
import { operationsOn } from "../../../kernel/operations/operation.ts";
import { callFrom, performWith } from "../../../kernel/operations/perform.ts";
import { notice, pathOf } from "../layout.ts";
import { showing, type Workbench } from "../requests.ts";

/** A page for each operation that asks for one. */
export function operationPages(app: Hono, bench: Workbench): void {
  for (const operation of operationsOn(bench.machine.features, "web")) {
    const title = operation.on.web?.title ?? "";
    const handler = showing(bench, async (library, request) => {
      const call = { ...callFrom({ surface: "web", ...bench }), library };
      const { text } = await performWith(operation, call, request.query(), { text: true });
      const body = html`<h1>${title}</h1><div class="words">${notice(null, String(text), 1)}</div>`;
      return { title, place: title, body };
    });
    app.get(pathOf(operation), handler);
  }
}

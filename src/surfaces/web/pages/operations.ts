import type { Hono } from "hono";
import { html } from "hono/html";
import { operationsOn } from "../../../kernel/operations/operation.ts";
import { callFrom, performWith } from "../../../kernel/operations/perform.ts";
import { notice, pathOf } from "../layout.ts";
import { type Room, showing } from "../room.ts";

/** A page for each operation that asks for one. */
export function operationPages(app: Hono, room: Room): void {
  for (const operation of operationsOn(room.machine.features, "web")) {
    const title = operation.on.web?.title ?? "";
    app.get(pathOf(operation), (context) =>
      showing(room, context, async (library) => {
        const call = { ...callFrom({ surface: "web", ...room }), library };
        const { text } = await performWith(operation, call, context.req.query(), { text: true });
        return {
          title,
          place: title,
          body: html`<h1>${title}</h1><div class="words">${notice(null, String(text), 1)}</div>`,
        };
      }),
    );
  }
}

import type { Hono } from "hono";
import { html } from "hono/html";
import { z } from "zod";
import { CarrelError } from "../../base/core/errors.ts";
import type { Library } from "../../kernel/library/library.ts";
import { withoutBlanks } from "../../kernel/operations/derived.ts";
import { type Operation, operationsOn } from "../../kernel/operations/operation.ts";
import { callFrom, performWith } from "../../kernel/operations/perform.ts";
import { type Html, notice, pathOf } from "./layout.ts";
import { showing, type Workbench } from "./requests.ts";

const Fields = z.object({
  properties: z
    .record(z.string(), z.object({ type: z.string().optional(), description: z.string().optional() }))
    .default({}),
  required: z.array(z.string()).default([]),
});
type Fields = z.infer<typeof Fields>;

/** A page for each operation that asks for one, with a form for its input. */
export function operationPages(app: Hono, bench: Workbench): void {
  for (const operation of operationsOn(bench.machine.features, "web")) {
    const title = operation.on.web?.title ?? "";
    const fields = Fields.parse(z.toJSONSchema(operation.input));
    const handler = showing(bench, async (library, request) => {
      const query = request.query();
      const isAsked = fields.required.every((name) => query[name]);
      const result = isAsked && (await resultOf(operation, fields, query, library, bench));
      return {
        title,
        place: title,
        body: html`<h1>${title}</h1>${formFor(operation, fields, query)}${result}`,
      };
    });
    app.get(pathOf(operation), handler);
  }
}

async function resultOf(
  operation: Operation,
  { properties }: Fields,
  query: Record<string, string>,
  library: Library,
  bench: Workbench,
): Promise<Html> {
  const call = { ...callFrom({ surface: "web", ...bench }), library };
  const input = Object.entries(query).map(([name, value]) => [
    name,
    properties[name]?.type === "boolean" ? true : value,
  ]);
  try {
    const { text } = await performWith(operation, call, withoutBlanks(Object.fromEntries(input)), {
      text: true,
    });
    return html`<div class="words">${notice(null, String(text), 1)}</div>`;
  } catch (error) {
    if (!(error instanceof CarrelError && error.isBadInput)) throw error;
    return html`<div class="notes" role="alert">${notice(null, error.message)}</div>`;
  }
}

function formFor(
  operation: Operation,
  { properties, required }: Fields,
  query: Record<string, string>,
): Html | string {
  const inputs = Object.entries(properties).map(([name, { type, description }]) => {
    const label = name.charAt(0).toUpperCase() + name.slice(1);
    return type === "boolean"
      ? html`<label title="${description}"><input type="checkbox" name="${name}" ${query[name] ? "checked" : ""}> ${label}</label>`
      : html`<label class="${required.includes(name) ? "main" : ""}">${label} <input name="${name}" value="${query[name]}" title="${description}" placeholder="${required.includes(name) ? description : ""}" ${required.includes(name) ? "required" : ""}></label>`;
  });
  return inputs.length > 0
    ? html`<form class="fields" action="${pathOf(operation)}">${inputs}<button>${operation.on.web?.title}</button></form>`
    : "";
}

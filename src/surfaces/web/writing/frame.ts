import { html } from "hono/html";
import { CarrelError } from "../../../base/core/errors.ts";
import { type OperationCall, operationsOn } from "../../../kernel/operations/operation.ts";
import { callFrom, type Performed, perform } from "../../../kernel/operations/perform.ts";
import type { Html, Page } from "../layout.ts";
import type { Workbench } from "../requests.ts";

const PARTS = {
  "/drafts": "Drafts",
  "/tables": "Tables",
  "/manuscript": "Manuscript check",
  "/frontier": "Read next",
  "/exports": "Exports",
};

/** A page under Writing, below the links to its parts. */
export function writingPage(part: keyof typeof PARTS, title: string, body: Html): Page {
  const links = Object.entries(PARTS).map(
    ([path, name]) => html`<a href="${path}" aria-current="${String(path === part)}">${name}</a>`,
  );
  return {
    title,
    place: "Writing",
    body: html`<div class="desk"><nav class="tabs" aria-label="Writing">${links}</nav><h1 tabindex="-1">${title}</h1>${body}</div>`,
  };
}

export function options(choices: [value: string, words: string][]): Html[] {
  return choices.map(([value, words]) => html`<option value="${value}">${words}</option>`);
}

export function hidden(fields: Record<string, string>): Html[] {
  return Object.entries(fields).map(
    ([name, value]) => html`<input type="hidden" name="${name}" value="${value}">`,
  );
}

/** Runs the operation that the command line has under this name. */
export function performNamed(
  bench: Workbench,
  name: string,
  input: object,
  more: Partial<OperationCall> = {},
): Promise<Performed> {
  const operation = operationsOn(bench.machine.features, "cli").find((one) => one.name === name);
  if (!operation) throw new CarrelError("not-found", `This Carrel was built without “${name}”.`, "");
  return perform(operation, callFrom({ surface: "web", ...bench, ...more }), input, { text: true });
}

import { readFileSync } from "node:fs";
import { DESCRIPTION } from "../../../scripts/fetch-openapi.js";
import type { Webhook } from "../../support/github/index.ts";
import type { LoggedRequest } from "../../support/github/world.ts";
import { corrected } from "./corrections.ts";
import { type Schema, validator } from "./schemas.ts";

type Referable<T> = T | { $ref: string };
interface Parameter {
  name: string;
  in: string;
  required?: boolean;
  schema: Schema;
}
interface Message {
  required?: boolean;
  content?: Record<string, { schema: Schema }>;
}
interface Operation {
  parameters?: Referable<Parameter>[];
  requestBody?: Message;
  responses: Record<string, Referable<Message>>;
}
interface Description {
  paths: Record<string, Record<string, Operation>>;
  "x-webhooks": Record<string, { post: Operation }>;
  components: Record<string, Record<string, object>> & { schemas: Record<string, Schema> };
}

export type Exchange = Omit<LoggedRequest, "login">;

export const API_VERSION = "2022-11-28";

/** Any operation may be refused in these ways, though the description lists them under only some. */
const REFUSALS = [401, 403, 404, 422, 429, 502];
const REFUSAL: Message = {
  content: {
    "application/json": { schema: { $ref: "#/components/schemas/basic-error", required: ["message"] } },
  },
};

const description: Description = JSON.parse(readFileSync(DESCRIPTION, "utf8"));
const schemas = corrected(description.components.schemas);
/** GitHub ignores a field that it does not know, so a misspelt one would otherwise never be noticed. */
const faultsAsSent = validator(schemas, { closed: true });
const faultsAsReceived = validator(schemas, { closed: false });

/** With the fewest parameters first, so that `/issues/comments` is not taken for `/issues/{issue_number}`. */
const TEMPLATES = Object.entries(description.paths)
  .map(([template, operations]) => ({
    template,
    operations,
    names: Array.from(template.matchAll(/\{(.+?)\}/g), ([, name]) => name),
    pattern: new RegExp(`^${template.replace(/\{path\}$/, "(.+)").replace(/\{.+?\}/g, "([^/]+)")}$`),
  }))
  .sort((a, b) => a.names.length - b.names.length);

function resolved<T extends object>(item: Referable<T>): T {
  if (!("$ref" in item)) return item;
  const [kind = "", name = ""] = item.$ref.split("/").slice(2);
  return description.components[kind]?.[name] as T;
}

function templateOf({ method, path }: Exchange): (typeof TEMPLATES)[number] | undefined {
  return TEMPLATES.find(
    ({ pattern, operations }) => method.toLowerCase() in operations && pattern.test(path),
  );
}

/** A URL holds only text, which stands for a number or a truth value where the description wants one. */
function parameterFaults({ name, schema, required }: Parameter, text: string | undefined): string[] {
  if (text === undefined) return required ? [`${name} is missing`] : [];
  const literal = /^(?:\d+|true|false)$/.test(text) && faultsAsSent(schema, JSON.parse(text)).length === 0;
  return literal ? [] : faultsAsSent(schema, text).map((fault) => `${name} ${fault}`);
}

function urlFaults(operation: Operation, place: string, given: Record<string, string>): string[] {
  const described = (operation.parameters ?? []).map(resolved).filter((one) => one.in === place);
  const unknown = Object.keys(given).filter((name) => !described.some((one) => one.name === name));
  return [
    ...unknown.map((name) => `${name} is not in the description`),
    ...described.flatMap((one) => parameterFaults(one, given[one.name])),
  ].map((fault) => `${place}: ${fault}`);
}

function bodyFaults({ requestBody }: Operation, body: unknown): string[] {
  const schema = requestBody?.content?.["application/json"]?.schema;
  if (body === null) return requestBody?.required ? ["is missing"] : [];
  return schema ? faultsAsSent(schema, body) : ["is not in the description"];
}

function responseFaults({ responses }: Operation, { status, response }: Exchange): string[] {
  const described = responses[status] ?? (REFUSALS.includes(status) ? REFUSAL : undefined);
  if (described === undefined) return ["is not in the description"];
  const schema = resolved(described).content?.["application/json"]?.schema;
  // As it goes over the wire, where an undefined field is no field.
  const body = response === undefined ? undefined : JSON.parse(JSON.stringify(response));
  if (schema) return faultsAsReceived(schema, body);
  return body === undefined || status >= 400 ? [] : ["has a body, and should have none"];
}

/** All the ways in which a request and its response depart from GitHub's description. */
export function exchangeFaults(exchange: Exchange): string[] {
  const { method, path, query, body, status, apiVersion } = exchange;
  const found = templateOf(exchange);
  const operation = found?.operations[method.toLowerCase()];
  if (!found || !operation) return [`${method} ${path} is not in the description`];
  const values = found.pattern.exec(path)?.slice(1).map(decodeURIComponent) ?? [];
  return [
    // GitHub gives this version to a request that names none.
    ...((apiVersion ?? API_VERSION) === API_VERSION ? [] : [`version: ${apiVersion} is not ${API_VERSION}`]),
    ...urlFaults(operation, "path", Object.fromEntries(found.names.map((name, at) => [name, values[at]]))),
    ...urlFaults(operation, "query", query),
    ...bodyFaults(operation, body).map((fault) => `body: ${fault}`),
    ...responseFaults(operation, exchange).map((fault) => `response ${status}: ${fault}`),
  ].map((fault) => `${method} ${found.template} ${fault}`);
}

/** Such as `issue-comment-created`. */
export function kindOf({ name, payload }: Webhook): string {
  return [name, payload.action].filter(Boolean).join("-").replaceAll("_", "-");
}

export function webhookFaults(webhook: Webhook): string[] {
  const kind = kindOf(webhook);
  const schema = description["x-webhooks"][kind]?.post.requestBody?.content?.["application/json"]?.schema;
  if (schema === undefined) return [`${kind} is not in the description`];
  return faultsAsReceived(schema, JSON.parse(JSON.stringify(webhook.payload))).map(
    (fault) => `${kind} ${fault}`,
  );
}

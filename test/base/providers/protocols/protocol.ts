import { z } from "zod";
import type { JsonSchema, ProviderName } from "../../../../src/base/providers/provider.ts";

export type ServerEvent = Record<string, unknown>;

/** A scripted reply, ready for a protocol to put in its own words. */
export interface Answer {
  serial: number;
  text: string;
  tools: { id: string; name: string; written: string }[];
  end: "complete" | "tool" | "refused" | "truncated" | "other";
  /** The stop reason when `end` is `other`. */
  reason?: string;
  usage: { input: number; cached: number; cacheWritten?: number; output: number };
}

/** A PNG file in base64, within the 5 MB that Anthropic allows. */
export const Png = z
  .base64()
  .startsWith("iVBORw0KGgo")
  .max(5 * 1024 * 1024);
export const PngUrl = z
  .string()
  .startsWith("data:image/png;base64,")
  .transform((url) => url.slice(url.indexOf(",") + 1))
  .pipe(Png);

export interface Reading {
  model: string;
  system: string;
  messages: { role: "user" | "assistant" | "tool"; text: string; pictures?: string[] }[];
  tools: string[];
  schema: JsonSchema | null;
  stream(answer: Answer): ServerEvent[];
}

/** The server's side of one wire protocol. */
export interface Protocol {
  name: ProviderName;
  path: string;
  key: string;
  env(origin: string): Record<string, string>;
  /** Throws at whatever the real service would turn away. */
  read(body: unknown): Reading;
  error(status: number, message: string): { status: number; body: unknown };
  errorEvent: ServerEvent;
  /** How many events at the end of a stream say that it is whole. */
  closingEvents: number;
  farewell: string;
}

export class Rejection extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

export function demand(holds: boolean, message: string): void {
  if (!holds) throw new Rejection(400, message);
}

export function demandResults(calls: string[], results: string[]): void {
  demand(
    [...calls].sort().join() === [...results].sort().join(),
    `Each tool call needs its result straight after it. Calls: [${calls}]. Results: [${results}].`,
  );
}

/** Cuts text into the deltas of a stream. */
export function pieces(text: string): string[] {
  return text.match(/.{1,16}/gsu) ?? [];
}

export const ToolName = z.string().regex(/^[\w-]{1,64}$/);
export const Effort = z.enum(["low", "medium", "high", "xhigh", "max"]);
export const Schema = z.record(z.string(), z.unknown());

const SchemaNode = z.strictObject({
  type: z.union([z.string(), z.array(z.string())]).optional(),
  description: z.string().optional(),
  title: z.string().optional(),
  enum: z.array(z.unknown()).min(1).optional(),
  const: z.unknown().optional(),
  anyOf: z.array(Schema).optional(),
  items: Schema.optional(),
  properties: z.record(z.string(), Schema).optional(),
  required: z.array(z.string()).optional(),
  additionalProperties: z.literal(false).optional(),
  $ref: z.string().optional(),
  $defs: z.record(z.string(), Schema).optional(),
});

export function checkSchema(schema: JsonSchema, allRequired: boolean, isRoot = true): void {
  const node = SchemaNode.parse(schema);
  const isObject = [node.type].flat().includes("object");
  const { properties = {}, $defs = {}, anyOf = [], required = [] } = node;
  demand(isObject || !isRoot, "The root of a schema must be an object.");
  demand(
    ["type", "anyOf", "enum", "const", "$ref"].some((keyword) => keyword in node),
    "A schema must have a type.",
  );
  demand(!isObject || node.additionalProperties === false, "additionalProperties must be false.");
  demand(
    !allRequired || Object.keys(properties).every((name) => required.includes(name)),
    "In strict mode every property must be required.",
  );
  const children = [...Object.values(properties), ...Object.values($defs), ...anyOf, node.items];
  for (const child of children) if (child) checkSchema(child, allRequired, false);
}

import type { z } from "zod";
import { EVENT_SCHEMAS } from "../support/features.ts";

type Schema = z.core.$ZodType;

/** Every field under a schema, as `answer.citations.misquoted`. */
function fieldsUnder(schema: Schema, path: string): string[] {
  const { def } = (schema as z.core.$ZodTypes)._zod;
  if (def.type === "object")
    return Object.entries(def.shape).flatMap(([name, inner]) => [
      `${path}.${name}`,
      ...fieldsUnder(inner, `${path}.${name}`),
    ]);
  if (def.type === "array") return fieldsUnder(def.element, path);
  if (def.type === "union") return def.options.flatMap((option) => fieldsUnder(option, path));
  if (def.type === "pipe") return fieldsUnder(def.in, path);
  return "innerType" in def ? fieldsUnder(def.innerType, path) : [];
}

function fieldsIn(value: unknown, path: string): string[] {
  if (Array.isArray(value)) return value.flatMap((each) => fieldsIn(each, path));
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([name, inner]) => [
    `${path}.${name}`,
    ...fieldsIn(inner, `${path}.${name}`),
  ]);
}

/** The fields that an event may have, optional ones too, and that none of these has. */
export function fieldsLacking(events: { type: string }[]): string[] {
  const held = new Set(events.flatMap((event) => fieldsIn(event, event.type)));
  const known = [...EVENT_SCHEMAS].flatMap(([type, schema]) => fieldsUnder(schema, type));
  return [...new Set(known)].filter((field) => !held.has(field)).sort();
}

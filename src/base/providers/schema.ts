import { CarrelError } from "../core/errors.ts";
import type { JsonSchema } from "./provider.ts";

/** Not enforced by every API, so the model is told of them in words and the caller validates. */
const LIMITS = [
  "minimum",
  "exclusiveMinimum",
  "maximum",
  "exclusiveMaximum",
  "multipleOf",
  "minLength",
  "maxLength",
  "minItems",
  "maxItems",
  "format",
  "pattern",
];

/** Reduces zod's JSON Schema to the keywords that all three protocols accept. Properties keep their order. */
export function plainSchema(schema: JsonSchema): JsonSchema {
  // OpenAI allows nothing beside a reference.
  if ("$ref" in schema && !("$defs" in schema)) return { $ref: schema.$ref };
  if (isSchema(schema.additionalProperties) && !("properties" in schema)) throw unsupported("free-form keys");
  if ("prefixItems" in schema || "allOf" in schema) throw unsupported("a tuple or an intersection");

  const plain: JsonSchema = {};
  for (const keyword of ["type", "enum", "$ref"]) if (keyword in schema) plain[keyword] = schema[keyword];
  if ("const" in schema) plain.enum = [schema.const];
  const description = describe(schema);
  if (description !== "") plain.description = description;
  const variants = variantsOf(schema);
  if (variants.length > 0) plain.anyOf = variants.map(plainSchema);
  if (isSchema(schema.items)) plain.items = plainSchema(schema.items);
  if (listOf(schema.type).includes("object")) {
    plain.properties = plainMembers(schema.properties);
    plain.required = membersOf(schema.properties)
      .filter(([name, member]) => listOf(schema.required).includes(name) || hasEmptyValue(member))
      .map(([name]) => name);
    plain.additionalProperties = false;
  }
  if ("$defs" in schema) plain.$defs = plainMembers(schema.$defs);
  return plain;
}

/**
 * OpenAI's strict mode allows no optional property. To require one would make the model invent a value,
 * so a plain schema that has one is sent without strictness.
 */
export function canBeStrict(plain: JsonSchema): boolean {
  const properties = membersOf(plain.properties);
  const children = [
    ...[...properties, ...membersOf(plain.$defs)].map(([, member]) => member),
    ...variantsOf(plain),
    ...listOf(plain.items).filter(isSchema),
  ];
  return properties.length === listOf(plain.required).length && children.every(canBeStrict);
}

/** Such a property can be required at no cost: the model still has a way to say "nothing". */
function hasEmptyValue(schema: JsonSchema): boolean {
  return (
    "default" in schema || listOf(schema.type).includes("null") || variantsOf(schema).some(hasEmptyValue)
  );
}

function describe(schema: JsonSchema): string {
  const limits = [...LIMITS, "default"]
    .filter((keyword) => keyword in schema)
    // zod bounds every integer by the safe range, and spells out every format as a long pattern.
    .filter((keyword) => Math.abs(Number(schema[keyword])) !== Number.MAX_SAFE_INTEGER)
    .filter((keyword) => keyword !== "pattern" || !("format" in schema))
    .map((keyword) => `${keyword} ${JSON.stringify(schema[keyword])}`);
  const words = typeof schema.description === "string" ? schema.description : "";
  return limits.length === 0 ? words : `${words} (${limits.join(", ")})`.trim();
}

function plainMembers(members: unknown): JsonSchema {
  return Object.fromEntries(membersOf(members).map(([name, member]) => [name, plainSchema(member)]));
}

function membersOf(members: unknown): [string, JsonSchema][] {
  return Object.entries(isSchema(members) ? members : {}).map(([name, member]) => [
    name,
    isSchema(member) ? member : {},
  ]);
}

function variantsOf(schema: JsonSchema): JsonSchema[] {
  return listOf(schema.anyOf ?? schema.oneOf).filter(isSchema);
}

function listOf(value: unknown): unknown[] {
  return value === undefined ? [] : [value].flat();
}

function isSchema(value: unknown): value is JsonSchema {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function unsupported(feature: string): CarrelError {
  return new CarrelError(
    "internal",
    `The form required of the answer has ${feature}, which a model cannot be held to.`,
    "Please report this as a fault in Carrel.",
  );
}

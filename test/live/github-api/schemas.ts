import { Ajv2019, type ErrorObject, type ValidateFunction } from "ajv/dist/2019.js";
import formats from "ajv-formats";

export type Schema = Record<string, unknown>;

const ALTERNATIVES = ["allOf", "anyOf", "oneOf"];
const DESCRIBES_FIELDS = ["properties", "$ref", ...ALTERNATIVES];

/** OpenAPI 3.0's dialect as JSON Schema. With `closed`, a field that is not described is a fault. */
function converted(source: Schema, closed: boolean, isPart = false): Schema {
  const { nullable, discriminator: _, ...schema } = source;
  const inner = (one: unknown): Schema => converted(one as Schema, closed);
  if (typeof schema.$ref === "string")
    schema.$ref = schema.$ref.replace("#/components/schemas/", "named#/$defs/");
  if (schema.properties) {
    const fields = Object.entries(schema.properties);
    schema.properties = Object.fromEntries(fields.map(([name, field]) => [name, inner(field)]));
  }
  for (const key of ["items", "additionalProperties"]) {
    if (typeof schema[key] === "object") schema[key] = inner(schema[key]);
  }
  for (const key of ALTERNATIVES) {
    const parts = schema[key];
    if (Array.isArray(parts)) schema[key] = parts.map((part) => converted(part, closed, true));
  }
  // A part is left open, because its siblings may describe the other fields.
  if (closed && !isPart && DESCRIBES_FIELDS.some((key) => key in schema))
    schema.unevaluatedProperties = false;
  return nullable === true ? { if: { type: "null" }, else: schema } : schema;
}

function worded({ instancePath, message, params }: ErrorObject): string {
  const field = params.unevaluatedProperty ?? params.additionalProperty;
  return field === undefined
    ? `${instancePath} ${message}`.trim()
    : `${instancePath}/${field} is not in the description`;
}

/** Makes a function that lists a value's faults against a schema, which may refer to those in `named`. */
export function validator(
  named: Record<string, Schema>,
  { closed }: { closed: boolean },
): (schema: Schema, value: unknown) => string[] {
  const ajv = new Ajv2019({ strict: false, allErrors: true, validateSchema: false, inlineRefs: false });
  formats.default(ajv).addFormat("repo.nwo", /^[\w.-]+\/[\w.-]+$/);
  const entries = Object.entries(named).map(([name, schema]) => [name, converted(schema, closed, true)]);
  ajv.addSchema({ $id: "named", $defs: Object.fromEntries(entries) });
  const compiled = new Map<Schema, ValidateFunction>();
  return (schema, value) => {
    const validate = compiled.get(schema) ?? ajv.compile(converted(schema, closed));
    compiled.set(schema, validate);
    if (validate(value)) return [];
    return (validate.errors ?? []).filter(({ keyword }) => keyword !== "if").map(worded);
  };
}

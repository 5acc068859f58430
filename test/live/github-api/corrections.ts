import type { Schema } from "./schemas.ts";

const named = (name: string): Schema => ({ $ref: `#/components/schemas/${name}` });

/** The only fields in which the fake is excused from the description, which there contradicts itself. */
const CORRECTIONS: [schema: RegExp, field: string, shape: Schema][] = [
  // It asks for an account that is both a user and an enterprise. Its own example is only a user.
  [/^installation$/, "account", { nullable: true, anyOf: [named("simple-user"), named("enterprise")] }],
  // It lets an event's actor be null in a repository's list of events, but not in one issue's.
  [/-issue-event$/, "actor", named("nullable-simple-user")],
];

export function corrected(schemas: Record<string, Schema>): Record<string, Schema> {
  const result = { ...schemas };
  for (const [pattern, field, shape] of CORRECTIONS) {
    for (const [name, schema] of Object.entries(result).filter(([name]) => pattern.test(name))) {
      result[name] = { ...schema, properties: { ...(schema.properties as object), [field]: shape } };
    }
  }
  // GitHub is reported to have this parameter of the rule, and its description lacks it.
  const rule = structuredClone(result["repository-rule-pull-request"]) as {
    properties: { parameters: { properties: Schema } };
  };
  rule.properties.parameters.properties.require_extra_approval_for_unattributed_changes = { type: "boolean" };
  return { ...result, "repository-rule-pull-request": rule };
}

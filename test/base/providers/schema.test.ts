import { expect, test } from "vitest";
import { z } from "zod";
import { canBeStrict, plainSchema } from "../../../src/base/providers/schema.ts";
import { checkSchema } from "./protocols/protocol.ts";

test("limits that an API may refuse move into the description", () => {
  const Score = z.object({ score: z.int().min(0).max(100).describe("How well."), line: z.int() });
  expect(plainSchema(z.toJSONSchema(Score))).toEqual({
    type: "object",
    properties: {
      score: { type: "integer", description: "How well. (minimum 0, maximum 100)" },
      line: { type: "integer" },
    },
    required: ["score", "line"],
    additionalProperties: false,
  });
});

test("a property may be named like a keyword", () => {
  const names = ["pattern", "minimum", "$ref", "type", "default"];
  const schema = z.object(Object.fromEntries(names.map((name) => [name, z.string()])));
  expect(Object.keys(Object(plainSchema(z.toJSONSchema(schema)).properties))).toEqual(names);
});

test("shared definitions, nullable objects and defaults reduce to a strict schema", () => {
  const Node = z.object({ label: z.string().max(40) });
  const Edge = z.object({
    subject: Node,
    object: Node.nullable(),
    lines: z.array(z.int()).default([]),
  });
  const plain = plainSchema(z.toJSONSchema(Edge, { reused: "ref", io: "input" }));
  expect(plain.$defs).toBeDefined();
  expect(canBeStrict(plain)).toBe(true);
  expect(() => checkSchema(plain, true)).not.toThrow();
});

test("an optional property stays optional, however deep", () => {
  const schema = z.object({ edges: z.array(z.object({ mechanism: z.string().optional() }).nullable()) });
  expect(canBeStrict(plainSchema(z.toJSONSchema(schema)))).toBe(false);
});

test.each([
  ["free-form keys", z.record(z.string(), z.number())],
  ["a tuple", z.tuple([z.string(), z.number()])],
])("a schema with %s is refused rather than changed in meaning", (words, member) => {
  expect(() => plainSchema(z.toJSONSchema(z.object({ member })))).toThrow(words);
});

import { createHash } from "node:crypto";
import canonicalize from "canonicalize";
import { z } from "zod";

export const Sha256 = z.string().regex(/^[0-9a-f]{64}$/);

/** A git object id. */
export const Oid = z.string().regex(/^[0-9a-f]{40}([0-9a-f]{24})?$/);

export function sha256(content: Uint8Array | string): string {
  return createHash("sha256").update(content).digest("hex");
}

/** RFC 8785 JSON, with every string exactly as given. */
export function exactJson(value: unknown): string {
  return canonicalize(value) ?? "null";
}

/** The canonical form of an edge or an event: RFC 8785 JSON with every string in NFC. */
export function canonicalForm(value: unknown): string {
  return exactJson(inNfc(value));
}

function inNfc(value: unknown): unknown {
  if (typeof value === "string") return Buffer.from(value).toString().normalize("NFC");
  if (Array.isArray(value)) return value.map(inNfc);
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key.normalize("NFC"), inNfc(item)]));
}

/** How JSON files are written to a library: indented, so that a person and a diff can read them. */
export function jsonFile(value: unknown): Buffer {
  return Buffer.from(`${JSON.stringify(value, null, 2)}\n`);
}

/** Null when there are no bytes, or they are not JSON of that shape. */
export function readJson<Value>(bytes: Buffer | string | null, schema: z.ZodType<Value>): Value | null {
  try {
    return bytes === null ? null : schema.parse(JSON.parse(bytes.toString()));
  } catch {
    return null;
  }
}

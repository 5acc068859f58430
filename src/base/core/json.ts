import type { z } from "zod";

/** Null when there are no bytes, or they are not JSON of that shape. */
export function readJson<Value>(bytes: Buffer | string | null, schema: z.ZodType<Value>): Value | null {
  try {
    return bytes === null ? null : schema.parse(JSON.parse(bytes.toString()));
  } catch {
    return null;
  }
}

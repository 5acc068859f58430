import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { readJson, Sha256 } from "../core/hash.ts";

/** `model.json`, which lies beside `model.onnx` and `tokenizer.json`, and says how to run them. */
export const Card = z.object({
  name: z.string(),
  sha256: Sha256,
  /** The hash of `tokenizer.json`. */
  tokenizer: Sha256.optional(),
  /** Where at the hub a pinned model came from. Her own export has none. */
  repository: z.string().optional(),
  multilingual: z.boolean(),
  /** The most that it reads at once. */
  tokens: z.int().positive(),
  /** What an embedding model wants before a text. */
  prefixes: z.object({ queries: z.string(), passages: z.string() }).optional(),
  /** An entailment model's classes, in the order of its output. */
  labels: z.array(z.string()).optional(),
});
export type Card = z.infer<typeof Card>;

/** Null when the card is missing, or cannot be read. */
export function cardIn(folder: string): Card | null {
  const path = join(folder, "model.json");
  return existsSync(path) ? readJson(readFileSync(path), Card) : null;
}

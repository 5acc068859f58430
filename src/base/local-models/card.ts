import { z } from "zod";
import { Sha256 } from "../core/hash.ts";

/** `model.json`, which lies beside `model.onnx` and `tokenizer.json`, and says how to run them. */
export const Card = z.object({
  name: z.string(),
  sha256: Sha256,
  multilingual: z.boolean(),
  /** The most that it reads at once. */
  tokens: z.int().positive(),
  /** What an embedding model wants before a text. */
  prefixes: z.object({ queries: z.string(), passages: z.string() }).optional(),
  /** An entailment model's classes, in the order of its output. */
  labels: z.array(z.string()).optional(),
});
export type Card = z.infer<typeof Card>;

import type { z } from "zod";
import type { Part } from "./cast.ts";

/** What the model is told. A refusal also goes on the record, as an attempt. */
export type ToolAnswer = { text: string } | { refused: string };

/** A way for a role that answers in prose to ask for something. Whoever hands it over decides, and does the work. */
export interface Tool {
  name: string;
  input: z.ZodType;
  /** What the model is told of it, if anything. A model can name a tool unasked, so `run` must decide for itself. */
  offer(part: Part): string | null;
  run(part: Part, input: unknown): Promise<ToolAnswer>;
}

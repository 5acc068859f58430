import { z } from "zod";
import type { FiledEdge } from "../../../kernel/map/filing.ts";
import { OperatorName } from "../../../kernel/map/legend.ts";

export const PROTOCOL = 1;

/** All of an operator on which a hash, a rendering or an answer may depend. */
export const GoldenOperator = z.object({
  name: OperatorName,
  symbol: z.string().min(1),
  symmetric: z.boolean().default(false),
  transitive: z.boolean().default(false),
});
export type GoldenOperator = z.infer<typeof GoldenOperator>;

export const Question = z.discriminatedUnion("ask", [
  z.object({ ask: z.literal("standing") }),
  z.object({ ask: z.literal("neighbours"), node: z.string() }),
  z.object({ ask: z.literal("path"), from: z.string(), to: z.string() }),
]);
export type Question = z.infer<typeof Question>;

export type Request = { operators: GoldenOperator[] } & (
  | { task: "hash" | "render"; edge: FiledEdge; veiled: boolean }
  | { task: "read"; path: string; body: string }
  | { task: "query"; edges: FiledEdge[]; personal: string[]; question: Question }
);

/** A renderer of Carrel's, or an outside command. It is never shown what is expected. */
export interface Implementation {
  /** The id of the format that it claims. */
  renderer: string;
  /** One answer for each request, in order. `{error}` is an answer too. */
  answer(requests: Request[]): Promise<unknown[]>;
}

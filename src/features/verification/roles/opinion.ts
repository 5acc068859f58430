import { z } from "zod";

/** What the verifier makes of one statement, before code has checked it. */
export const Opinion = z.object({
  statement: z.int(),
  kind: z
    .enum(["claim", "inference", "general", "not-found", "none"])
    .default("claim")
    .describe(
      "claim: says what the sources say. inference: reasoning or a sum from such claims. general: general knowledge, or " +
        "about her catalogue, map or conversation. not-found: says that the sources lack something. none: advice, a question, " +
        "a courtesy, or a heading that only names a topic.",
    ),
  evidence: z
    .array(z.int())
    .describe("The numbers of all the source sentences that decide it, with each of its figures."),
  grounds: z.string().describe("One short sentence. Empty when nothing is amiss."),
  verdict: z
    .enum(["supported", "miscited", "overstated", "contradicted", "unsupported"])
    .nullable()
    .describe(
      "miscited: true, but by another source than it cites. overstated: stronger or wider than the source. " +
        "A not-found is supported unless the sentences have the thing. Null for general and none.",
    ),
});
export type Opinion = z.infer<typeof Opinion>;

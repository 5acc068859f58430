import { z } from "zod";
import { decodeText } from "../../base/core/decode.ts";
import { CarrelError } from "../../base/core/errors.ts";
import { describeFault } from "../../kernel/library/governance/files.ts";
import { readYaml } from "../../kernel/library/yaml-file.ts";
import { OperatorName } from "../../kernel/map/legend.ts";
import { codeFor } from "../../kernel/map/node.ts";

export const TRIAL_PATH = "tests/golden/fidelity.yml";

const Words = z.string().refine((words) => codeFor(words) !== null, "must hold a word");

const TrialEdge = z.strictObject({
  subject: Words,
  operator: OperatorName,
  object: Words,
  mechanism: Words.optional(),
  source: z.string().trim().min(1),
});
export type TrialEdge = z.infer<typeof TrialEdge>;

/** A small map, and questions that each name the edges without which they cannot be answered. */
const Trial = z
  .strictObject({
    edges: z.record(z.string(), TrialEdge),
    questions: z.array(z.strictObject({ ask: z.string().min(1), needs: z.array(z.string()).min(1) })).min(1),
  })
  .superRefine(({ edges, questions }, context) => {
    for (const [place, { needs }] of questions.entries())
      for (const name of needs.filter((needed) => !Object.hasOwn(edges, needed)))
        context.addIssue({
          code: "custom",
          path: ["questions", place, "needs"],
          message: `names ${name}, which is not under edges`,
        });
  });
export type Trial = z.infer<typeof Trial>;

export function readTrial(bytes: Buffer): Trial {
  const read = readYaml(decodeText(bytes)?.text ?? "", Trial);
  if ("value" in read) return read.value;
  throw new CarrelError("bad-governance", describeFault({ path: TRIAL_PATH, ...read }), "Mend it on main.");
}

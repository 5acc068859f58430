import { z } from "zod";
import type { Feature } from "../../kernel/feature.ts";
import { operation } from "../../kernel/operations/operation.ts";
import { codecsNamed, fidelity, fidelityText } from "./fidelity.ts";

const scoreFidelity = operation({
  name: "fidelity",
  does: "scores ways of assembling a context by how many fixed questions can still be answered",
  returns: "`{codecs}`",
  needs: "library",
  input: z.object({
    codecs: z.array(z.string()).default([]).describe("such as turn/v2 (default: all that are installed)"),
  }),
  run: async ({ library }, { codecs }) => ({ codecs: await fidelity(library, codecsNamed(codecs)) }),
  text: ({ codecs }) => fidelityText(codecs),
  on: { cli: { usage: "[codecs...]" } },
});

/** Scoring the ways of assembling a context. */
export default { operations: [scoreFidelity] } satisfies Feature;

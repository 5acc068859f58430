import { z } from "zod";
import type { Feature } from "../../kernel/feature.ts";
import { operation } from "../../kernel/operations/operation.ts";
import { optionsIn } from "../../kernel/operations/slash-options.ts";
import { citersOf, frontierOf } from "./ranking.ts";
import { citersText, frontierText } from "./text.ts";

const frontier = operation({
  name: "frontier",
  does: "ranks the works that your holdings cite and that you lack, or shows which of them cite a held work",
  returns:
    "`{read, total, lacking: [{entry, doi, arxiv, command, citing, citedBy}]}`, or for a work `{read, total, work, citedBy}`, as in [the guide](../guide/find-what-to-read-next.md#for-programs)",
  needs: "reader",
  sees: "holdings",
  input: z.object({
    work: z.string().optional().describe("a held work, to see which others cite it"),
    limit: z.coerce.number().int().min(1).default(10).describe("how many works to list"),
  }),
  run: ({ library }, { work, limit }) =>
    work?.trim() ? citersOf(library, work, limit) : frontierOf(library, limit),
  text: (result, { library, surface }) =>
    "lacking" in result ? frontierText(library, result, surface) : citersText(library, result, surface),
  on: {
    cli: { usage: "[work] --limit <number>" },
    slash: {
      takes: "[WORK] [--limit N]",
      input(argument) {
        const { words, options } = optionsIn(argument, ["limit"]);
        return { work: words, ...options };
      },
    },
  },
});

/** What to read next, by the reference lists of what she holds. */
export default { operations: [frontier] } satisfies Feature;

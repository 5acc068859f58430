import { z } from "zod";
import { disclosed } from "../../kernel/disclosure/disclose.ts";
import type { Feature } from "../../kernel/feature.ts";
import { operation } from "../../kernel/operations/operation.ts";
import { deliver, Output } from "../../kernel/operations/output-file.ts";
import { STATEMENT_RECORD } from "./record.ts";
import { statementOn } from "./statement.ts";
import { summaryOf } from "./summary.ts";
import { statementText } from "./text.ts";

const PASSAGE_BYTES_IN_A_COMMENT = 40_000;

const statement = operation({
  name: "statement",
  does: "writes a draft's statement of AI use from the record, with no model",
  returns:
    "`{summary, draft, models, passages, record, …}`, as in [the guide](../guide/state-your-use-of-ai.md#for-programs), or with `--output`, `{file}`",
  needs: "library",
  input: z.object({
    draft: z
      .string()
      .trim()
      .min(1)
      .describe("the draft's name, with a version such as v2 if not the last on main"),
    output: Output,
  }),
  async run(context, { draft, output }) {
    const { library, surface } = context;
    const facts = await statementOn(library, draft);
    // A file does not leave by the usual exit, so names are taken out here.
    const value = disclosed(library, { summary: summaryOf(facts), ...facts });
    if (surface === "slash") {
      // A comment is kept for good, but a waiting draft is dropped when a turn behind it is withheld.
      const passages = value.passages.map((one) => (value.draft.onMain ? one : { ...one, text: null }));
      const posted = { ...value, passages };
      return { value: posted, text: statementText(posted, PASSAGE_BYTES_IN_A_COMMENT) };
    }
    const text = statementText(value, Number.POSITIVE_INFINITY);
    return output === undefined ? { value, text } : deliver(context, output, { content: `${text}\n`, value });
  },
  json: ({ value }) => value,
  text: ({ text }) => text,
  on: {
    cli: { usage: "<draft> --output <file>" },
    slash: { takes: "DRAFT [vN]", input: (draft) => ({ draft }) },
  },
});

/** What a journal asks: which models were used for a draft, and what was checked. */
export default { record: [STATEMENT_RECORD], operations: [statement] } satisfies Feature;

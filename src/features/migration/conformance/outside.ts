import { z } from "zod";
import { CarrelError } from "../../../base/core/errors.ts";
import { readJson } from "../../../base/core/hash.ts";
import { inMib } from "../../../base/core/limits.ts";
import { count } from "../../../base/core/words.ts";
import { type Filter, OUTPUT_BYTES, runFilter } from "../../../base/external/filter-command.ts";
import { type Implementation, PROTOCOL } from "./protocol.ts";

const QUOTED_CHARACTERS = 300;
const Reply = z.object({ answers: z.array(z.unknown()) });
const REMEDY =
  'It must read one JSON object from its input, print {"answers": [...]} and exit with 0. See docs/reference/conformance.md.';

/** A program in any language. It is started once, and given every request together. */
export function outside(renderer: string, filter: Omit<Filter, "input">): Implementation {
  return {
    renderer,
    async answer(requests) {
      const input = `${JSON.stringify({ protocol: PROTOCOL, renderer, requests })}\n`;
      const { ending, output, errors } = await runFilter({ ...filter, input });
      const broken = (what: string, remedy: string = REMEDY): CarrelError =>
        new CarrelError("bad-input", `The command ${what}.`, remedy);
      if (ending === "too-slow")
        throw broken(
          `did not finish in ${count(filter.seconds, "second")}, and was stopped`,
          "If it needs longer, give --timeout.",
        );
      if (ending === "too-long") throw broken(`printed more than ${inMib(OUTPUT_BYTES)}, and was stopped`);
      if (ending !== 0) {
        const said = errors.trim() && `, and said ${JSON.stringify(errors.trim().slice(-QUOTED_CHARACTERS))}`;
        throw broken(`${ending === null ? "was killed" : `ended with code ${ending}`}${said}`);
      }
      const { answers } = readJson(output, Reply) ?? {};
      if (!answers)
        throw broken(
          output.trim()
            ? `printed no list of answers, but ${JSON.stringify(output.slice(0, QUOTED_CHARACTERS))}`
            : "printed nothing",
        );
      if (answers.length !== requests.length)
        throw broken(
          `gave ${count(answers.length, "answer")} to ${count(requests.length, "request")}`,
          "Give one for each, in order.",
        );
      return answers;
    },
  };
}

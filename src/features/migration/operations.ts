import { z } from "zod";
import { CarrelError } from "../../base/core/errors.ts";
import { paragraphs } from "../../base/core/words.ts";
import { howToAccept, proposalHeading } from "../../kernel/library/proposal-name.ts";
import { operation, Reason } from "../../kernel/operations/operation.ts";
import { conformance } from "./conformance/conformance.ts";
import { type Migrated, migrate } from "./migrate.ts";
import { stepTitle } from "./proposal-kind.ts";
import { migrationStanding } from "./standing.ts";
import { targetNamed } from "./steps.ts";
import { comparisonText, standingText } from "./text.ts";

const DAY_SECONDS = 86_400;

export const migrateMap = operation({
  name: "migrate",
  does: "moves the map to another file format, or says where that stands",
  returns: "`{current, sealed, installed, edges, beside, waiting, comparison}`",
  needs: "session",
  input: z.object({
    format: z.string().optional().describe("such as json or v2; name it again to compare the two formats"),
    comparisons: z
      .int()
      .min(1)
      .optional()
      .describe("how many must be clean in a row before sealing (default: 7)"),
    abandon: z.boolean().optional().describe("propose to stop the migration that is under way"),
    reason: Reason.optional(),
  }),
  async run({ session, library }, { format, ...request }): Promise<Migrated> {
    if (format !== undefined && request.abandon)
      throw new CarrelError("usage", "Name a format, or give --abandon, but not both.", "");
    if (format !== undefined || request.abandon)
      return migrate(session, { ...request, to: format === undefined ? format : targetNamed(format) });
    if (Object.keys(request).length === 0) return { ...migrationStanding(library), comparison: null };
    throw new CarrelError(
      "usage",
      "Name the format to move to.",
      "For example: `carrel migrate json --reason TEXT`",
    );
  },
  text(migrated, { library }) {
    const { comparison, waiting, current } = migrated;
    return paragraphs(
      comparison ? comparisonText(comparison) : standingText(migrated, "carrel migrate"),
      waiting &&
        `${proposalHeading(library, waiting.proposal)} waits for you: “${stepTitle({ ...waiting, from: current })}”. ${howToAccept(library, waiting.proposal)}`,
    );
  },
  exit: ({ comparison }) => (comparison?.differences.length ? 1 : 0),
  on: { cli: { usage: "[format] --comparisons <n> --abandon --reason <text>" } },
});

export const testConformance = operation({
  name: "conformance",
  does: "runs the library's golden pairs on the renderers, or on a program of your own",
  returns: "`{ok, results}`",
  needs: "library",
  input: z.object({
    renderer: z
      .string()
      .optional()
      .describe("only this format, such as render/json; with --command, render/v2 by default"),
    command: z
      .string()
      .optional()
      .describe("a program that speaks the protocol of docs/reference/conformance.md"),
    timeout: z.int().min(1).default(60).describe("how long that program may take"),
  }),
  run: ({ library, cwd }, input) =>
    conformance(library, { ...input, timeout: Math.min(input.timeout, DAY_SECONDS), cwd }),
  json: ({ value }) => value,
  text: ({ text }) => text,
  exit: ({ value }) => (value.ok ? 0 : 1),
  verbatim: true,
  on: { cli: { usage: "--renderer <id> --command <command> --timeout <seconds>" } },
});

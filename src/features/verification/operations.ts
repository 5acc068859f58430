import { z } from "zod";
import { CarrelError, misuse } from "../../base/core/errors.ts";
import { Reading } from "../../kernel/disclosure/reading.ts";
import { turnText } from "../../kernel/disclosure/withdrawn.ts";
import { operation } from "../../kernel/operations/operation.ts";
import type { Invocation, SlashCommand } from "../../kernel/operations/slash-command.ts";
import { optionsIn } from "../../kernel/operations/slash-options.ts";
import { wordsAt } from "../../kernel/proposals/display/quotation.ts";
import { turnNumber } from "../../kernel/record/paths.ts";
import type { Turn } from "../../kernel/record/rows.ts";
import { filesAttachedTo } from "../attachments/links.ts";
import { verify } from "./roles/verifier.ts";
import { verificationText } from "./text.ts";
import { draftVerified, failureOf, verifyTexts } from "./verify.ts";

/** The turn to which a manuscript is attached: this one or, when she only accepts the cost, her last `/verify` before it. */
function turnWithManuscript(
  { worker: { library }, turn }: Invocation,
  onlyAccepts: boolean,
): Turn | undefined {
  const { state } = library;
  const hasFile = (one: Turn): boolean => filesAttachedTo(library, one).length > 0;
  if (hasFile(turn)) return turn;
  if (!onlyAccepts) return undefined;
  return state.turns
    .where("conversation", turn.conversation)
    .filter((one) => one.kind === "command" && turnNumber(one.id) < turnNumber(turn.id) && state.stands(one))
    .findLast((one) => hasFile(one) && /^\s*\/verify\b/im.test(turnText(state, one)));
}

export const verifyInTurn: SlashCommand = {
  name: "verify",
  takes: "CLAIM | --file WORK | --draft NAME [--yes]",
  does: "checks any claim against the holdings, or each citation of a manuscript that is held or attached, or of a draft",
  asks: true,
  async run(invocation) {
    const { worker, argument, pointer, agents } = invocation;
    const { library } = worker;
    const { words, options } = optionsIn(argument, ["file", "work", "draft", "yes"]);
    const attaching =
      options.draft === undefined &&
      turnWithManuscript(invocation, !words && Object.keys(options).join() === "yes");
    if (attaching)
      return (await import("./manuscript/asking.ts")).checkInTurn(invocation, options, attaching);
    if (!words && Object.keys(options).some((name) => name !== "yes"))
      return (await import("./manuscript/asking.ts")).checkInTurn(invocation, options);
    if (!argument) throw misuse(verifyInTurn, "There is no claim to check.");
    const verifier = agents().cast.partOf("verifier");
    const verification = await verify(agents(), verifier, Reading.at(agents().view, pointer));
    const { unscored } = verification;
    if (unscored && !unscored.cause.startsWith("no-"))
      throw new CarrelError("model-failed", "Not checked.", unscored.message);
    return (draft) => {
      draftVerified(draft, pointer, verification);
      return verificationText(library, verification, (claim) => wordsAt(agents().view, claim));
    };
  },
};

export const verifyText = operation({
  name: "verify",
  does: "checks a claim against the holdings, or each citation of a manuscript (offline: by wording, and by entailment if the local models are installed)",
  returns:
    "`{score, claims: [{text, verdict, evidence, grounds, kind, miscited, fault, cites, source, fromNotes, entailment?, secondOpinion?}], unscored, others: [{text, kind}], skipped}`, as in [The score](score.md#for-programs); for a manuscript, [more](../guide/check-a-manuscript.md#for-programs)",
  needs: "session",
  input: z.object({
    text: z
      .union([z.string(), z.array(z.string())])
      .optional()
      .describe("or - to read standard input"),
    file: z.string().optional().describe("a manuscript, in any format that Carrel reads"),
    work: z.string().optional().describe("a manuscript that is in the holdings"),
    draft: z.string().optional().describe("a draft, by its name"),
    yes: z.boolean().optional().describe("accept the cost of checking a manuscript"),
  }),
  async run(context, { text, ...asked }) {
    const { session, model, warn } = context;
    if ([text, asked.file, asked.work, asked.draft].filter((one) => one !== undefined).length !== 1)
      throw new CarrelError(
        "usage",
        "Give one thing to check.",
        "That is a claim in quotes, --file, --work or --draft.",
      );
    if (text === undefined) {
      const manuscript = await (await import("./manuscript/asking.ts")).checkAtKeyboard(context, asked);
      return { manuscript, results: [], failure: null, isBatch: false };
    }
    const results = await verifyTexts(session, [text].flat(), model);
    for (const note of new Set(results.flatMap(({ notes }) => notes))) warn(note);
    const failure = results.map(failureOf).find(Boolean);
    if (failure && !Array.isArray(text)) throw failure;
    return { manuscript: null, results, failure, isBatch: Array.isArray(text) };
  },
  json({ manuscript, results, isBatch }) {
    if (manuscript) {
      const { text: _, ...report } = manuscript;
      return report;
    }
    const all = results.map(({ verification, wordsOf, listed }) => {
      const { score, rulings, others = [], unscored, skipped } = verification;
      const claims = rulings.map(listed);
      return {
        score,
        claims,
        unscored,
        others: others.map(({ claim, kind }) => ({ text: wordsOf(claim), kind })),
        skipped,
      };
    });
    return isBatch ? all : all[0];
  },
  text: ({ manuscript, results }, { library }) =>
    manuscript?.text ??
    results
      .map(({ verification, wordsOf }) => verificationText(library, verification, wordsOf))
      .join("\n\n---\n\n"),
  exit: ({ manuscript, failure }) => (failure || manuscript?.status === "stopped" ? 1 : 0),
  verbatim: true,
  on: {
    cli: {
      usage: "[text] --file <file> --work <work> --draft <name> --yes",
      batch: { field: "text", wanted: "a claim in quotes", unless: ["file", "work", "draft"] },
    },
  },
});

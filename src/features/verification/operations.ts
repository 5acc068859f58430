import { z } from "zod";
import { CarrelError, misuse } from "../../base/core/errors.ts";
import { Reading } from "../../kernel/disclosure/reading.ts";
import { operation } from "../../kernel/operations/operation.ts";
import type { SlashCommand } from "../../kernel/operations/slash-command.ts";
import { wordsAt } from "../../kernel/proposals/display/quotation.ts";
import { verify } from "./roles/verifier.ts";
import { verificationText } from "./text.ts";
import { draftVerified, failureOf, verifyTexts } from "./verify.ts";

export const verifyInTurn: SlashCommand = {
  name: "verify",
  takes: "CLAIM",
  does: "checks any claim against the holdings",
  asks: true,
  async run({ worker: { library }, argument, pointer, agents }) {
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
  does: "checks a claim against the holdings (offline: a quotation check, which misses paraphrase)",
  returns:
    "`{score, claims: [{text, verdict, evidence, grounds, kind, miscited, fault, cites, source, fromNotes}], unscored, others: [{text, kind}], skipped}`, as in [The score](score.md#for-programs)",
  needs: "session",
  input: z.object({
    text: z.union([z.string(), z.array(z.string())]).describe("or - to read standard input"),
  }),
  async run({ session, model, warn }, { text }) {
    const results = await verifyTexts(session, [text].flat(), model);
    for (const note of new Set(results.flatMap(({ notes }) => notes))) warn(note);
    const failure = results.map(failureOf).find(Boolean);
    if (failure && !Array.isArray(text)) throw failure;
    return { results, failure, isBatch: Array.isArray(text) };
  },
  json({ results, isBatch }) {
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
  text: ({ results }, { library }) =>
    results
      .map(({ verification, wordsOf }) => verificationText(library, verification, wordsOf))
      .join("\n\n---\n\n"),
  exit: ({ failure }) => (failure ? 1 : 0),
  verbatim: true,
  on: { cli: { usage: "[text]", batch: { field: "text", wanted: "a claim in quotes" } } },
});

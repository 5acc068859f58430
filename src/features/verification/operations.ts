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
  returns: "`{score, claims: [{text, verdict, evidence, grounds}], unscored}`",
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
    const listed = results.map(({ verification: { score, rulings, unscored }, wordsOf }) => {
      const claims = rulings.map(({ claim, verdict, evidence, grounds }) => ({
        text: wordsOf(claim),
        verdict,
        evidence,
        grounds,
      }));
      return { score, claims, unscored };
    });
    return isBatch ? listed : listed[0];
  },
  text: ({ results }, { library }) =>
    results
      .map(({ verification, wordsOf }) => verificationText(library, verification, wordsOf))
      .join("\n\n---\n\n"),
  exit: ({ failure }) => (failure ? 1 : 0),
  verbatim: true,
  on: { cli: { usage: "[text]", batch: { field: "text", wanted: "a claim in quotes" } } },
});

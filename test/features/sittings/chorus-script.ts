import type { Call, Reply } from "../../support/model-server.ts";
import { fieldsOf, isRemembering } from "../../support/sittings.ts";
import { FACT } from "../../support/stage.ts";

export const DISSENT = "Straw shelters slugs, and the seedlings will be eaten.";
export const EVERYONE = ["wren", "halla", "ash", "bram", "pip"];

/** The number under which a seat was shown a sentence. */
export function numberOf(call: Call, words: string): number {
  return Number(new RegExp(`\\{(\\d+)\\} ${words}`).exec(call.text)?.[1] ?? 1);
}

/** Answers the fields that a call asks for. `changes` replace the usual answers. */
export function sing(seat: string, call: Call, changes: Record<string, unknown> = {}): Reply | undefined {
  if (isRemembering(call)) return undefined;
  const mulch = [numberOf(call, FACT)];
  const answers: Record<string, unknown> = {
    introduction: `I am ${seat}, and new to you.`,
    called: EVERYONE.map((voice) => ({ voice, why: `It needs ${voice}.` })),
    words: seat === "Bram" ? DISSENT : `${seat} would try one bed first.`,
    dissents: seat === "Bram",
    precedents: [{ report: "Your own note found that it works.", sentences: mulch, reversal: true }],
    questions: ["what even is  mulch?"],
    agreements: ["Mulch helps."],
    answer: "Lay the straw.",
    index: ["Her beds are on clay."],
    retire: [],
    text: `${call.text.includes("# Your draft") ? "Revised" : "First"} plan. ${FACT} [S1].`,
    charges: [...call.text.matchAll(/^- ((?:before|after)-\d):/gm)].map(([, id]) => ({
      seat: id,
      charge: `Speak for the gardeners of ${id}.`,
    })),
    statements: [{ words: "We used what the barn gave us.", basis: "reconstruction" }],
    minutes: ["Both sides ask about the soil."],
    notes: [
      {
        kind: "distillation",
        title: `${seat} on mulch`,
        note: "Cover saves water.",
        sentences: mulch,
        links: [1],
      },
    ],
    ...changes,
  };
  return { json: Object.fromEntries(fieldsOf(call).map((field) => [field, answers[field]])) };
}

import { count, series } from "../../base/core/words.ts";
import type { EntailmentCheck, Ruling } from "../../kernel/record/events/agents.ts";

// Which kind of check the `offline` verifier made. All is plain text.

type Checked = Pick<Ruling, "entailment">;

const NOT_JUDGED: Record<Exclude<EntailmentCheck["outcome"], "judged">, string> = {
  "nothing-close": "no source sentence was close enough",
  "over-limit": "the limit for one text was reached",
  language: "the model reads only English",
  failed: "the model could not be run",
};

/** The model that read the claim, if one did. */
export function entailerOf({ entailment }: Checked): string | null {
  return entailment?.outcome === "judged" ? entailment.model : null;
}

/** Who checked a whole text, and what was left out. */
export function offlineChecker(rulings: Checked[]): string {
  if (!rulings.some(({ entailment }) => entailment))
    return "offline quotation check, which misses paraphrase";
  const models = rulings.flatMap((one) => entailerOf(one) ?? []);
  const left = Object.entries(NOT_JUDGED).flatMap(([outcome, why]) => {
    const many = rulings.filter(({ entailment }) => entailment?.outcome === outcome).length;
    return many > 0 ? `${count(many, "claim")} not checked by entailment, as ${why}` : [];
  });
  const judged = `${count(models.length, "claim")} checked by entailment with ${series([...new Set(models)])}, a small local model that can be wrong`;
  return ["offline quotation check", ...(models.length > 0 ? [judged] : []), ...left].join("; ");
}

/** For one claim. Empty when it had only the quotation check. */
export function entailmentWords({ entailment }: Checked): string {
  if (!entailment) return "";
  const { model, outcome } = entailment;
  return outcome === "judged"
    ? `Checked by entailment, with ${model}.`
    : `Not checked by entailment: ${NOT_JUDGED[outcome]}.`;
}

/** Empty unless the `offline` verifier disagrees with a hosted one. */
export function secondOpinionWords({ secondOpinion }: Pick<Ruling, "secondOpinion">): string {
  if (!secondOpinion) return "";
  const { verdict, model } = secondOpinion;
  const check = model ? `entailment, with ${model}` : "the quotation check";
  return `The offline verifier disagrees. By ${check}, this is ${verdict}. The score is unchanged.`;
}

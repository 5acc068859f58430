import { count } from "../../base/core/words.ts";
import { OFFLINE } from "../../kernel/library/governance/binding.ts";
import type { Ruling, Verification } from "../../kernel/record/events/agents.ts";
import { entailerOf } from "./kind-of-check.ts";

/** Why a reply that only quotes has no percentage. */
export const ONLY_QUOTATIONS = "no-own-words";

/** Those that are about the holdings, and so make the score. */
export function claimsAmong(rulings: Ruling[]): Ruling[] {
  return rulings.filter(({ kind }) => kind === undefined);
}

export function isUpheld({ verdict, miscited }: Ruling): boolean {
  return verdict === "supported" && !miscited;
}

/** Whether she is shown it whatever the score. That rules could not confirm a paraphrase is no sign of a fault. */
export function isFault(
  ruling: Ruling,
  { binding, others }: Pick<Verification, "binding" | "others">,
): boolean {
  const { verdict, miscited, fault, kind, cites, evidence } = ruling;
  if (verdict === "contradicted" || miscited || fault) return true;
  const isDoubted =
    binding === OFFLINE
      ? kind !== undefined
      : kind !== undefined || cites !== undefined || evidence.length > 0;
  return verdict === "unsupported" && others !== undefined && isDoubted;
}

/** As plain text: "6 of 7 claims supported, 1 contradicted, 0 miscited". */
export function claimsTally({ rulings, others }: Verification): string {
  const claims = claimsAmong(rulings);
  const upheld = claims.filter(isUpheld);
  const share = `${upheld.length} of ${count(claims.length, "claim")}`;
  if (!others) return share;
  const notes = upheld.filter(({ fromNotes }) => fromNotes);
  const by = notes.some(({ unsigned }) => unsigned) ? "notes or unsigned texts" : "your own notes";
  const contradicted = claims.filter(({ verdict }) => verdict === "contradicted").length;
  const miscited = claims.filter((one) => one.miscited).length;
  const faults =
    contradicted + miscited > 0
      ? `${contradicted} contradicted, ${miscited} miscited`
      : "none contradicted or miscited";
  return `${share} supported${notes.length > 0 ? ` (${notes.length} only by ${by})` : ""}, ${faults}`;
}

/** As plain text: what the score leaves out. */
export function othersTally({ rulings, others = [], skipped }: Verification): string[] {
  const many = (kind: string): number => [...rulings, ...others].filter((one) => one.kind === kind).length;
  const [inferences, general, pictured] = [many("inference"), many("general"), many("picture")];
  const grounds = [
    inferences > 0 && `${inferences} on inference`,
    general > 0 && `${general} on general knowledge`,
  ].filter(Boolean);
  const absent = rulings.filter(
    ({ kind, verdict }) => kind === "not-found" && verdict === "supported",
  ).length;
  const disputed = rulings.filter(({ secondOpinion }) => secondOpinion).length;
  return [
    disputed > 0 && `the offline verifier disagrees on ${count(disputed, "claim")}`,
    grounds.length > 0 &&
      `${count(inferences + general, "statement rests", "statements rest")} on something other than your holdings (${grounds.join(", ")})`,
    pictured > 0 &&
      `${count(pictured, "claim rests", "claims rest")} on a picture, which the verifier cannot check`,
    absent > 0 && `a search agrees with ${count(absent, "statement")} that something is not there`,
    skipped > 0 && `${skipped} more were not checked`,
  ].flatMap((part) => part || []);
}

const FAULT_WORDS: Record<NonNullable<Ruling["fault"]>, string> = {
  overstated: "Overstated",
  number: "A number is not in the source",
  quotation: "Misquoted",
  retracted: "Cites a source that is evidence no more",
  "not-held": "Source not held",
};

export function noteWords(unsigned = false): string {
  return unsigned ? "an unsigned text" : "your own note";
}

/** What a ruling is called. */
export function verdictWords(
  { verdict, kind, miscited, fault, cites, fromNotes, unsigned, entailment }: Ruling,
  binding: string,
): string {
  const by = fromNotes ? ` by ${noteWords(unsigned)}` : "";
  if (miscited) return "Miscited";
  if (verdict === "contradicted") return `Contradicted${by}`;
  if (fault) return FAULT_WORDS[fault];
  if (kind === "not-found")
    return verdict === "supported" ? "A search agrees" : "May be in your holdings after all";
  if (kind === "inference") return verdict === "supported" ? "An inference" : "Does not follow";
  if (verdict === "supported") return `Supported${by}`;
  if (binding === OFFLINE)
    return entailerOf({ entailment }) ? "Not confirmed" : "Not confirmed by its wording";
  return cites ? "Not in the cited source" : "Not found in the holdings";
}

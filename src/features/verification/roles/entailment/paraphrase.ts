import type { Quantity } from "../../../../base/core/quantities.ts";
import { readsIt } from "../../../../base/local-models/language.ts";
import type { Entailer, Entailment } from "../../../../base/local-models/models.ts";
import type { Shown } from "../../../../kernel/agents/numbering.ts";
import type { Ruling } from "../../../offline/quotation-check.ts";
import { isGiven, numbersOf } from "../numbers.ts";
import { type Assertion, assertionOf, contentOf } from "./assertion.ts";
import { type Premise, premisesFor } from "./premises.ts";
import { departure, isFinding, isOverstated, type Stance, stanceOf } from "./stance.ts";

const CANDIDATES = 12;
const PREMISES = 4;
/** Each premise is read with the claim, and with its reversal. */
export const PAIRS_PER_CLAIM = 2 * PREMISES;
const LONGEST_CLAIM = 1000;
/** Shares of a claim's words, or of its object's, that must be found. */
const LEAST_HELD = {
  half: 0.5,
  object: 0.35,
  deniedObject: 0.65,
  subjectInWork: 0.8,
  objectInWork: 0.6,
  toContradict: 0.6,
};
const LIKELY = 0.5;
const CONFIDENT = 0.8;
const SURE = 0.95;
/** In log odds: how much better than its reversal a claim must fit, and how much where code finds no direction. */
const MARGIN = 2;
const WIDE_MARGIN = 6;
const SMALL_P = /\bp ?(?:[<≤] ?0?\.0|= ?0?\.0[0-4])/i;
/** A sentence that passes on what others found. */
const HEARSAY = /\[\d|\b(?:et al|ha(?:s|ve) been|previous\w*|other studies)\b/i;

interface Reading {
  premise: Premise;
  stance: Stance;
  claim: Entailment;
  reversal: Entailment | undefined;
}

/**
 * Rules on a claim in other words than its source's. Code picks the sentences and bars those that differ in a number,
 * a negation or a direction, and the model reads the rest. Null when no sentence was close enough to put to it.
 */
export async function checkParaphrase(
  words: string,
  passages: Shown[],
  model: Entailer,
): Promise<Ruling | null> {
  if (words.length > LONGEST_CLAIM) return null;
  const claim = assertionOf(words);
  const keys = contentOf(claim.words);
  if (keys.length < 2) return null;
  const all = premisesFor(claim, words, passages);
  const findings = all
    .filter((premise) => isFinding(claim, premise) && readsIt(model, premise.text))
    .slice(0, CANDIDATES);
  const close = findings
    .filter((premise) => isAbout(claim, premise) && stanceOf(claim, premise) !== "unclear")
    .slice(0, PREMISES);
  if (close.length === 0) return null;

  const readings: Reading[] = [];
  for (const premise of close) {
    const wordings = claim.reversal ? [claim.text, claim.reversal] : [claim.text];
    const [own, reversal] = await model.judge(
      wordings.map((one) => ({ evidence: premise.text, claim: one })),
    );
    if (own) readings.push({ premise, stance: stanceOf(claim, premise), claim: own, reversal });
  }
  const isMisquoted = all.slice(0, PREMISES).some((premise) => departure(claim, premise) === "sense");
  const upholding = readings.filter(
    (one) => upholds(claim, one) && !deniesAnEffect(claim, one.premise, findings),
  );
  for (const one of isMisquoted ? [] : upholding) {
    const figures = figuresFor(words, claim, one.premise, all);
    if (figures && !readings.some((other) => vetoes(claim, other, one)))
      return { verdict: "supported", evidence: [one.premise.n, ...figures] };
  }
  const isDisputed = readings.some(({ stance, claim }) => stance === "agrees" || claim.entailed > LIKELY);
  const against = readings.find((one) => !isDisputed && refutes(claim, one));
  return against
    ? { verdict: "contradicted", evidence: [against.premise.n] }
    : { verdict: "unsupported", evidence: [] };
}

/** Small models call most true claims neutral. Which way one leans, and away from its reversal, still tells. */
function margin({ claim, reversal }: Reading): number {
  const lean = ({ entailed, contradicted }: Entailment): number => Math.log(entailed / contradicted);
  return lean(claim) - (reversal ? lean(reversal) : 0);
}

function upholds(claim: Assertion, reading: Reading): boolean {
  const { premise, stance } = reading;
  const { entailed, contradicted } = reading.claim;
  if (stance === "opposes" || isOverstated(claim, premise)) return false;
  const isDenial = claim.pivot?.kind === "negation";
  if (!(isDenial ? stance === "agrees" && margin(reading) >= 0 : margin(reading) >= MARGIN)) return false;
  // One word changed in a quotation is as likely to be another thing as a synonym.
  if (departure(claim, premise) && premise.holds(contentOf(claim.words)) < 1) return entailed > SURE;
  // With no direction for code to match, the model's word is all there is.
  if (!claim.pivot) return entailed > CONFIDENT;
  if (entailed > LIKELY) return true;
  // The model only leans to the claim, so code has to find more of it, and in the work's own finding.
  if (HEARSAY.test(premise.whole) || premise.holds(claim.object) < LEAST_HELD.half) return false;
  const [own] = claim.sides;
  const isSameSubject =
    isDenial ||
    (premise.workHolds(claim.subject) >= LEAST_HELD.subjectInWork &&
      (own.length === 0 || premise.words.some(({ key }) => own.includes(key))));
  return (
    isSameSubject &&
    premise.workHolds(claim.object) >= LEAST_HELD.objectInWork &&
    (stance === "agrees" || margin(reading) > WIDE_MARGIN) &&
    contradicted < LIKELY
  );
}

/** A small model lets one thing pass for another, so code looks for the subject, and for each part of the object. */
function isAbout(
  { pivot, words, subject, object, conjuncts }: Assertion,
  { holds, workHolds }: Premise,
): boolean {
  // A lack of effect is often told only of "the groups", so its object has to be the closer.
  const isDenial = pivot?.kind === "negation";
  const hasSubject = isDenial || holds(subject) > 0;
  const hasObject = holds(object) >= (isDenial ? LEAST_HELD.deniedObject : LEAST_HELD.object);
  return (
    hasSubject &&
    [subject, contentOf(words)].every((keys) => workHolds(keys) >= LEAST_HELD.half) &&
    hasObject &&
    conjuncts.every((keys) => holds(keys) > 0)
  );
}

/** Most papers find no difference in something. That bears out no denial if the same work reports one in the same thing. */
function deniesAnEffect({ pivot, object }: Assertion, premise: Premise, findings: Premise[]): boolean {
  return (
    pivot?.kind === "negation" &&
    findings.some(
      ({ title, whole, holds }) =>
        title === premise.title && holds(object) >= premise.holds(object) && SMALL_P.test(whole),
    )
  );
}

/** Another sentence of the same work, as much to the point, says otherwise. */
function vetoes(claim: Assertion, other: Reading, { premise }: Reading): boolean {
  return (
    other.stance === "opposes" &&
    margin(other) < MARGIN &&
    other.premise.title === premise.title &&
    [claim.object, contentOf(claim.words)].every((keys) => other.premise.holds(keys) >= premise.holds(keys))
  );
}

/** To call an honest sentence contradicted costs more than to miss a false one, so code and the model must both be sure. */
function refutes(claim: Assertion, { premise, stance, claim: own, reversal }: Reading): boolean {
  return (
    stance === "opposes" &&
    own.contradicted > SURE &&
    (reversal ? reversal.entailed > 0.5 : premise.holds(claim.object) === 1) &&
    [claim.subject, claim.object, contentOf(claim.words)].every(
      (keys) => premise.holds(keys) >= LEAST_HELD.toContradict,
    )
  );
}

/**
 * The other sentences that give the claim's numbers, or null if one is not given. A number that says what was found
 * must be in the premise. One that describes the subject, such as a dose, may be elsewhere in the work.
 */
function figuresFor(words: string, claim: Assertion, premise: Premise, all: Premise[]): number[] | null {
  const at = claim.pivot ? words.search(new RegExp(`\\b${claim.pivot.text}\\b`, "i")) : 0;
  const found = numbersOf(words.slice(Math.max(0, at)));
  const gives = (number: Quantity, { whole, title }: Premise): boolean =>
    isGiven(number, words, [whole, title]);
  const sources = numbersOf(words)
    .filter((number) => !gives(number, premise))
    .map((number) =>
      number.unit === "%" || found.some(({ size }) => size === number.size)
        ? undefined
        : all.find(
            (one) =>
              one.title === premise.title &&
              one.holds([...claim.subject, ...claim.setting]) > 0 &&
              gives(number, one),
          )?.n,
    );
  return sources.every((n) => n !== undefined) ? [...new Set(sources)] : null;
}

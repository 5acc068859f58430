import { expect, test } from "vitest";
import type { Entailer } from "../../../src/base/local-models/models.ts";
import { longFormsIn, spelledOut } from "../../../src/features/offline/abbreviations.ts";
import { checkClaim } from "../../../src/features/offline/quotation-check.ts";
import { assertionOf } from "../../../src/features/verification/roles/entailment/assertion.ts";
import { checkParaphrase } from "../../../src/features/verification/roles/entailment/paraphrase.ts";

const MOIST = "Soil moisture was higher in plots with mulch than in bare plots.";
const SHADE = "Shade was associated with lower pod weight.";
const paper = (...texts: string[]) => [
  { title: "Beans", sentences: texts.map((text, at) => ({ n: at + 1, text })) },
];

/** Believes this claim whatever the evidence, and no other, so that only code stands in its way. */
function believing(believed: string): Entailer {
  const judge: Entailer["judge"] = async (pairs) =>
    pairs.map(({ claim }) =>
      claim === believed ? { entailed: 0.9, contradicted: 0.01 } : { entailed: 0.001, contradicted: 0.99 },
    );
  return { name: "scripted", sha256: "0".repeat(64), multilingual: false, judge };
}

test.each([
  [true, "Mulch increased the moisture of garden soil.", MOIST],
  [
    true,
    "Mulch had no effect on the height of beans.",
    "The height of the beans was similar with and beyond mulch.",
  ],
  [true, "Mulches increase the moisture of garden soil.", MOIST],
  [true, "Mulch reduced the number of garden slugs.", "Mulch brought a greater fall in slug numbers."],
  [true, "Mulch reduced the water in garden pots.", "Mulch brought greater water loss from the pots."],
  [false, "Mulch increased the water in garden pots.", "Mulch brought greater water loss from the pots."],
  [true, "Mulch reduced the slugs.", "Mulch gave us a highly reliable fall in slugs."],
  [true, "Mulch reduced the slugs.", "Under mulch we counted fewer slugs, and picked more beans."],
  [false, "Mulch increased the slugs.", "Under mulch we counted fewer slugs, and picked more beans."],
  [false, "Mulch had no clear effect on mean yield.", "We saw no clear effect of mulch on mean height."],
  [false, "Mulch had no effect on yield.", "Although there was no change in height, mulch raised the yield."],
  [false, "Slugs reduce the cover of moss.", "Moss cover reduced the slugs in each of the plots."],
  [false, "Mulch reduced the moisture of garden soil.", MOIST],
  [false, "Mulch had no effect on soil moisture.", MOIST],
  [false, "Compost increased the moisture of the soil.", MOIST],
  [false, "Mulch increased soil moisture and yield.", MOIST],
  [false, "Mulch increased the moisture of the soil by 30%.", MOIST],
  [false, "Bare ground increased the moisture of soil.", MOIST],
  [false, "Shade reduces the weight of a pod.", SHADE],
  [false, "Frost lowers the rate of germination.", "Frost may reduce the germination rate in clay."],
  [false, "Mulch increases the yield of beans.", "We asked whether mulch raises bean yield."],
])("confirmed is %s for %j", async (isConfirmed, claim, source) => {
  const ruling = await checkParaphrase(claim, paper(source), believing(claim));
  expect(ruling?.verdict === "supported").toBe(isConfirmed);
});

test("an abbreviation is written out though it has a hyphen, or its long form a slash", () => {
  const forms = longFormsIn("We took the leaf/stem ratio (LSR) and the leaf area index (LA-I).");
  expect(spelledOut("LA-I and LSR-based scores", forms)).toBe(
    "leaf area index and leaf/stem ratio-based scores",
  );
});

test("a lack of effect is not confirmed where the work also reports one", async () => {
  const claim = "Mulch had no effect on the yield of beans.";
  const early = "In the first week, the yield of beans was similar under mulch and straw.";
  const verdict = async (...texts: string[]) =>
    (await checkParaphrase(claim, paper(...texts), believing(claim)))?.verdict;
  expect(await verdict(early)).toBe("supported");
  expect(await verdict(early, "By August the yield of beans had doubled (p < 0.01).")).toBe("unsupported");
});

test.each([
  ["supported", MOIST],
  ["unsupported", "Soil moisture has been found to be higher in plots with mulch."],
  ["unsupported", "Soil moisture was higher in plots with mulch [12]."],
  ["unsupported", "Soil warmth was higher in plots with mulch."],
])("where the model only leans to a claim, it is %s by %j", async (verdict, source) => {
  const claim = "Mulch increased the moisture of the soil.";
  const judge: Entailer["judge"] = async (pairs) =>
    pairs.map((pair) => ({ entailed: 0.01, contradicted: pair.claim === claim ? 0.01 : 0.9 }));
  const passages = paper(source, "Soil moisture: see below.");
  expect((await checkParaphrase(claim, passages, { ...believing(claim), judge }))?.verdict).toBe(verdict);
});

test("nothing is confirmed or contradicted without the model's word", async () => {
  const claim = "Mulch reduced the moisture of the soil.";
  const verdict = async (words: string, believed: string) =>
    (await checkParaphrase(words, paper(MOIST), believing(believed)))?.verdict;
  expect(await verdict(claim, assertionOf(claim).reversal ?? "")).toBe("contradicted");
  expect(await verdict(claim, claim)).toBe("unsupported");
  expect(await verdict("Mulch increased the moisture of garden soil.", "")).toBe("unsupported");
});

test.each([
  ["Bare plots had higher soil moisture than mulched plots.", MOIST],
  ["Shade reduces the weight of pods.", SHADE],
  ["Shade increased pod weight.", "Shade increased the mean leaf area after allowing for pod weight."],
  ["Drying gave increased weight.", "Drying gave greater weight loss."],
  [
    "Relative to bare plots, mulched plots increased the slug count.",
    "In May the bare plots had the highest slug count relative to the mulched plots.",
  ],
])("the quotation check does not confirm %j", (claim, source) => {
  expect(checkClaim(claim, paper(source)).verdict).not.toBe("supported");
});

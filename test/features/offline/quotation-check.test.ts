import { describe, expect, test } from "vitest";
import { checkClaim } from "../../../src/features/offline/quotation-check.ts";

function verdict(claim: string, text: string): string {
  return checkClaim(claim, [{ title: "Notes", sentences: [{ n: 1, text }] }]).verdict;
}

const TRIAL = "In the trial, 200 mg of caffeine (two cups) reduced deep sleep by 12.5% in 1,200 adults.";

describe("the quotation check", () => {
  test("reads a comparison that opens with what it is measured against", () => {
    const source = "Compared with the gravel plots, the mulch plots had higher rates of seedling survival.";
    expect(verdict("Higher seedling survival with mulch than with gravel", source)).not.toBe("contradicted");
    expect(verdict("Higher seedling survival with gravel than with mulch", source)).toBe("contradicted");
  });

  test.each([
    [`“${TRIAL}” [S1]`, TRIAL],
    ["200 mg of *caffeine* reduced deep sleep by 12\\.5%", TRIAL],
    ["Ito (2019) found that 200 milligrams of caffeine lowered deep sleep in 1200 adults.", TRIAL],
    ["Sleep is delayed by caffeine.", "Caffeine delays sleep."],
    ["Tea doesn't delay sleep.", "Tea does not delay sleep."],
    ["Coffee delays sleep.", "Coffee delays sleep, but milk does not."],
    ["Insomnia is associated with smoking.", "Smoking is associated with insomnia."],
    ["The cafe\u0301 opens daily.", "The café opens\r\ndaily."],
    ["tea delays sleep", "RESULTS: However, tea delays sleep, as we had feared."],
    [
      "Rooms were cooled by fans or by a pump that makes no noise.",
      "Rooms (all ten) were cooled by fans (F) or by a pump (P) that makes no noise.",
    ],
    ["Eggs release HS when boiled.", "Eggs release H(2)S when boiled."],
    ["Yields were higher in plots with mulch.", "Yields were higher in plots with mulch than without mulch."],
    ["Tea not only delays sleep.", "Tea not only delays sleep, but also stains teeth."],
    ["Frost leads to crop loss.", "Frost results in crop loss."],
    ["咖啡因会延迟睡眠", "研究表明，咖啡因会延迟睡眠。"],
  ])("supports %j", (claim, source) => {
    expect(verdict(claim, source)).toBe("supported");
  });

  test.each([
    ["400 mg of caffeine reduced deep sleep by 12.5%.", TRIAL],
    ["200 g of caffeine reduced deep sleep by 12.5%.", TRIAL],
    ["200 mg of caffeine increased deep sleep.", TRIAL],
    ["200 mg of caffeine did not reduce deep sleep.", TRIAL],
    ["Tea delays sleep.", "Tea does not delay sleep."],
    ["Insomnia causes smoking.", "Smoking causes insomnia."],
    ["Caffeine is blocked by adenosine.", "Caffeine blocks adenosine."],
    ["Tea has more caffeine than coffee.", "Coffee has more caffeine than tea."],
    ["The drug is unsafe for children.", "The drug is safe for children."],
    ["咖啡因不会延迟睡眠", "咖啡因会延迟睡眠。"],
    ["半衰期约为8小时", "半衰期约为5小时。"],
  ])("contradicts %j", (claim, source) => {
    expect(verdict(claim, source)).toBe("contradicted");
  });

  test.each([
    ["200 mg of caffeine reduced deep sleep by 12.5% in 1,200 children.", TRIAL],
    ["The moon is made of rock.", TRIAL],
    ["Tea delays sleep.", "We asked whether tea delays sleep."],
    ["Tea delays sleep.", "Tea may delay sleep."],
    ["Tea delays sleep.", "There is no good evidence that tea delays sleep."],
    ["Coffee raised blood pressure.", "Coffee raised alertness and lowered blood pressure."],
    ["Tea holds 90 mg.", "Tea holds 40 mg and coffee holds 90 mg."],
    ["Moss is not only found in shade.", "Moss is only found in shade."],
    ["Moss is only found in shade.", "Moss is not only found in shade."],
    ["Seeds rot when wet or covered by soil.", "Seeds rot when wet or not covered by soil."],
    ["Frost harms most, but all, seedlings.", "Frost harms most, but not all, seedlings."],
    ["Prices went down after the frost.", "Prices went up after the frost."],
    ["Ivy is a wall protector.", "Although old books say that ivy can act as a protector, it cracks a wall."],
    ["", TRIAL],
  ])("does not support %j from %j", (claim, source) => {
    expect(verdict(claim, source)).not.toBe("supported");
  });

  test("reads an abbreviation that the passage introduced", () => {
    const sentences = [
      { n: 1, text: "We gave deep brain stimulation (DBS) to adults." },
      { n: 2, text: "DBS reduced tremor." },
    ];
    expect(checkClaim("Deep brain stimulation reduced tremor.", [{ title: "Notes", sentences }])).toEqual({
      evidence: [2],
      verdict: "supported",
    });
  });

  test("names the sentence that decides, though a near twin comes first", () => {
    const passages = [
      { title: "A", sentences: [{ n: 1, text: "A cup of tea holds 30 mg of caffeine." }] },
      { title: "B", sentences: [{ n: 2, text: "A cup of tea holds 40 mg of caffeine." }] },
    ];
    expect(checkClaim("A cup of tea holds 40 mg of caffeine.", passages)).toEqual({
      evidence: [2],
      verdict: "supported",
    });
    expect(checkClaim("Tea holds caffeine.", [])).toEqual({ evidence: [], verdict: "unsupported" });
  });
});

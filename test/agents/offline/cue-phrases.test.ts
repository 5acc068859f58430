import { describe, expect, test } from "@jest/globals";
import { relationsIn } from "../../../src/agents/offline/cue-phrases.ts";

function read(sentence: string): string[] {
  return relationsIn(sentence).map(({ subject, operator, object, mechanism }) =>
    [subject, operator, object, ...(mechanism ? [mechanism] : [])].join(" / "),
  );
}

describe("cue phrases", () => {
  test.each([
    [
      "Caffeine causes wakefulness because it blocks adenosine receptors. [S1]",
      "Caffeine / causes / wakefulness / blocks adenosine receptors",
    ],
    [
      "Shade slows leaf growth by limiting photosynthesis.",
      "Shade / causes / leaf growth / limiting photosynthesis",
    ],
    ["I think stress causes insomnia via cortisol.", "stress / causes / insomnia / cortisol"],
    ["Caffeine reduces deep sleep by 12%.", "Caffeine / correlates / deep sleep"],
    ["Scurvy is caused by vitamin C deficiency.", "vitamin C deficiency / correlates / Scurvy"],
    [
      "In adults, shift work was strongly associated with an increased risk of stroke.",
      "shift work / correlates / stroke",
    ],
    ["There is a link between noise and poor sleep.", "noise / related / poor sleep"],
    ["**Matcha** is a kind of green tea.", "Matcha / subset / green tea"],
    ["Mars is an example of a rocky planet.", "Mars / element / rocky planet"],
    ["Heat flow is analogous to electric current.", "Heat flow / isomorphic / electric current"],
    ["Determinism contradicts free will.", "Determinism / contradicts / free will"],
    ["Pitch is independent of loudness.", "Pitch / orthogonal / loudness"],
    ["Sugar has no effect on hyperactivity.", "Sugar / disjoint / hyperactivity"],
    ["Height was not associated with income.", "Height / disjoint / income"],
    ["咖啡因通过阻断腺苷受体导致失眠。", "咖啡因 / causes / 失眠 / 阻断腺苷受体"],
  ])("reads %j", (sentence, relation) => {
    expect(read(sentence)).toEqual([relation]);
  });

  test("carries a subject over to a second verb", () => {
    expect(read("Exercise improves mood and reduces anxiety.")).toEqual([
      "Exercise / correlates / mood",
      "Exercise / correlates / anxiety",
    ]);
  });

  test.each([
    "Does caffeine cause insomnia?",
    "Caffeine does not cause cancer.",
    "Caffeine doesn't cause cancer.",
    "A survey cannot show that caffeine causes insomnia.",
    "If caffeine causes insomnia, we should stop.",
    "Caffeine might cause insomnia.",
    "We tested whether caffeine causes insomnia.",
    "Explain how caffeine causes insomnia.",
    "It causes insomnia.",
    "Thanks, that improves my mood!",
    "The increase in price was small.",
    "咖啡因不会导致癌症。",
    "",
  ])("finds nothing in %j", (sentence) => {
    expect(read(sentence)).toEqual([]);
  });
});

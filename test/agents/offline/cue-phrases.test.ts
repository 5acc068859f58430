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
      "caffeine / causes / wakefulness / blocks adenosine receptors",
    ],
    [
      "Shade slows leaf growth by limiting photosynthesis.",
      "shade / causes / leaf growth / limiting photosynthesis",
    ],
    ["I think stress causes insomnia via cortisol.", "stress / causes / insomnia / cortisol"],
    ["Caffeine reduces deep sleep by 12%.", "caffeine / correlates / deep sleep"],
    ["Scurvy is caused by vitamin C deficiency.", "vitamin C deficiency / correlates / scurvy"],
    [
      "In adults, shift work was strongly associated with an increased risk of stroke.",
      "shift work / correlates / stroke",
    ],
    ["There is a link between noise and poor sleep.", "noise / related / poor sleep"],
    ["**Matcha** is a kind of green tea.", "matcha / subset / green tea"],
    ["Mars is an example of a rocky planet.", "Mars / element / rocky planet"],
    ["Heat flow is analogous to electric current.", "heat flow / isomorphic / electric current"],
    ["Determinism contradicts free will.", "determinism / contradicts / free will"],
    ["Pitch is independent of loudness.", "pitch / orthogonal / loudness"],
    ["Sugar has no effect on hyperactivity.", "sugar / disjoint / hyperactivity"],
    ["Height was not associated with income.", "height / disjoint / income"],
    ["Noise causes longer sleep latency.", "noise / correlates / sleep latency"],
    ["Parkinson's disease is associated with tremor.", "Parkinson's disease / correlates / tremor"],
    ["REM sleep is associated with dreaming.", "REM sleep / correlates / dreaming"],
    ["咖啡因通过阻断腺苷受体导致失眠。", "咖啡因 / causes / 失眠 / 阻断腺苷受体"],
  ])("reads %j", (sentence, relation) => {
    expect(read(sentence)).toEqual([relation]);
  });

  test("carries a subject over to a second verb", () => {
    expect(read("Exercise improves mood and reduces anxiety.")).toEqual([
      "exercise / correlates / mood",
      "exercise / correlates / anxiety",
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
    "Trees at risk are those with thin bark, shallow roots, storm damage, increased height, and rot.",
    "It causes insomnia.",
    "Thanks, that improves my mood!",
    "The increase in price was small.",
    "咖啡因不会导致癌症。",
    "",
  ])("finds nothing in %j", (sentence) => {
    expect(read(sentence)).toEqual([]);
  });
});

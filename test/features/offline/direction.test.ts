import { expect, test } from "vitest";
import { relationsIn } from "../../../src/features/offline/cue-phrases.ts";
import { LEGEND } from "../../kernel/map/legend.ts";

test.each([
  ["Caffeine reduces deep sleep by 12%.", "lowers"],
  ["Caffeine causes longer sleep latency because it blocks adenosine receptors.", "raises"],
  ["Caffeine causes shorter sleep latency because it blocks adenosine receptors.", "lowers"],
  ["Aspirin led to a significant reduction in stroke.", "lowers"],
  ["Blood pressure was lowered by exercise.", ""],
  ["Salt increases blood pressure and reduces bone density.", "raises"],
  ["Salt increases thirst in men but reduces thirst in women.", ""],
  ["Shift work was associated with an increased risk of stroke.", "rises-with"],
  ["Lower income was associated with higher mortality.", "falls-as-rises"],
  ["Lower income was associated with lower literacy.", "rises-with"],
  ["Income was inversely associated with smoking.", "falls-as-rises"],
  ["Bone density declines with age.", ""],
  ["咖啡因降低睡眠质量。", "lowers"],
  ["收入与吸烟呈负相关。", "falls-as-rises"],
  // No direction, or none that rules can be sure of.
  ["Alcohol slows reaction time.", "correlates"],
  ["Zinc reduced diarrhoea (p = 0.21).", ""],
  ["Zinc reduced diarrhoea (p = 0.01).", "lowers"],
  ["Acupuncture improved back pain.", "correlates"],
  ["Noise has a negative effect on anxiety.", ""],
  ["Mulch reduced the increase in evaporation.", "correlates"],
  ["Smoking is associated with stroke.", "correlates"],
  ["Stress causes insomnia via cortisol.", "causes"],
  ["Aspirin did not reduce mortality.", "no-effect"],
  ["Height was not associated with income.", "disjoint"],
  ["Aspirin may reduce mortality.", ""],
])("the offline scribe reads %j as %j", (sentence, operators) => {
  const read = relationsIn(sentence, LEGEND.operators);
  expect(read.map(({ operator }) => operator).join(" ")).toBe(operators);
});

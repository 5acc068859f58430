import { describe, expect, test } from "vitest";
import { relationsIn } from "../../../src/features/offline/cue-phrases.ts";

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

  test.each([
    [
      "a verb of reporting",
      "The trial shows nap length predicts recall.",
      "nap length / correlates / recall",
    ],
    [
      "a participle",
      "Asthma is more common in children living near roads.",
      "asthma / correlates / children",
    ],
    ["the people who are exposed", "Children exposed to smoke had more colds.", "smoke / correlates / colds"],
    ["a setting", "Among adults with no car, distance predicts absence.", "distance / correlates / absence"],
    [
      "a kind of factor",
      "Slope was an independent factor associated with erosion.",
      "slope / correlates / erosion",
    ],
    ["the people who have it", "Girls with asthma are more prone to colds.", "asthma / correlates / colds"],
    ["an aside", "We saw a link between pets (cats and dogs) and allergy.", "pets / related / allergy"],
    ["a word for treatment", "Therapy with lithium improves mood.", "lithium / correlates / mood"],
    [
      "a list of adjectives",
      "Yield is influenced by genetic, chemical, and climatic stress.",
      "climatic stress / correlates / yield",
    ],
    [
      "a bare outcome",
      "Early surgery improves outcomes in glaucoma.",
      "early surgery / correlates / glaucoma",
    ],
    ["a gerund", "Mulch is effective at reducing evaporation.", "mulch / correlates / evaporation"],
    ["a light gerund", "Participating in choirs improves mood.", "choirs / correlates / mood"],
    ["a connective", "Moreover, yields in clay were lower than in loam.", "yields / correlates / clay"],
    ["an interjection", "Frost was, however, associated with crop loss.", "frost / correlates / crop loss"],
    [
      "an opening phrase with no comma",
      "In old forests dead wood promotes beetle diversity.",
      "dead wood / correlates / beetle diversity",
    ],
    [
      "a relative clause",
      "Roof coatings that shed rain were linked to comfort.",
      "roof coatings / correlates / comfort",
    ],
    ["a description", "Gout is a painful disease linked to diet.", "gout / correlates / diet"],
    [
      "a list of examples",
      "Factors such as rainfall are associated with landslides.",
      "rainfall / correlates / landslides",
    ],
    ["an excluded rival", "Tea, but not coffee, is associated with calm.", "tea / correlates / calm"],
    [
      "a concession",
      "Although more research is needed, noise is linked to stress.",
      "noise / correlates / stress",
    ],
    [
      "another statement",
      "There was no drought, and frost is a predictor of crop loss.",
      "frost / correlates / crop loss",
    ],
    ["a stray quotation mark", '" Frost is linked to crop loss.', "frost / correlates / crop loss"],
  ])("keeps %s out of the nodes", (_, sentence, relation) => {
    expect(read(sentence)).toEqual([relation]);
  });

  test.each([
    ["Poorly controlled asthma is linked to absence.", "poorly controlled asthma / correlates / absence"],
    ["Pets improve perceived everyday quality of life.", "pets / correlates / everyday quality of life"],
    ["Income is associated with age at marriage.", "income / correlates / age at marriage"],
    ["Splenomegaly is associated with malaria.", "splenomegaly / correlates / malaria"],
    ["Light delays sleep through hormonal and neural signals.", "light / causes / sleep / neural signals"],
  ])("keeps a name whole in %j", (sentence, relation) => {
    expect(read(sentence)).toEqual([relation]);
  });

  test.each([
    ["Rust is caused by moisture via oxidation.", "moisture / causes / rust / oxidation"],
    ["Floods result from deforestation through runoff.", "deforestation / causes / floods / runoff"],
    ["Music had little effect on recall.", "music / disjoint / recall"],
    ["Music does not appear to affect recall.", "music / disjoint / recall"],
    ["Shade has a protective effect against sunburn.", "shade / correlates / sunburn"],
    ["Homework did not improve grades.", "homework / disjoint / grades"],
    ["We could not find any link between tides and births.", "tides / disjoint / births"],
    ["Noise may be associated with stress.", "noise / related / stress"],
  ])("gives the direction and strength of %j", (sentence, relation) => {
    expect(read(sentence)).toEqual([relation]);
  });

  test.each([
    ["Compost resulted in better outcomes.", "compost / correlates / better outcomes"],
    ["Terraced fields gave higher yields.", "terraced fields / correlates / yields"],
    ["Turbidity fell sharply after dredging.", "turbidity / correlates / dredging"],
    ["Hedges protect young lambs from wind.", "hedges / correlates / wind"],
    ["Rainfall and runoff were closely correlated.", "rainfall / correlates / runoff"],
    ["Blight can be controlled with copper.", "copper / correlates / blight"],
    ["Ventilation is important to prevent mould.", "ventilation / related / mould"],
    ["Cost is a major barrier to insulation.", "cost / related / insulation"],
    ["Ibuprofen is safe in asthma.", "ibuprofen / related / asthma"],
    ["Lime conferred modest but significant gains in tilth.", "lime / correlates / tilth"],
    ["Mulch is a cheap, simple and effective remedy for weeds.", "mulch / related / weeds"],
    ["Grazing was heavy, leading to erosion.", "grazing / correlates / erosion"],
    ["Salt increases thirst even if meals are small.", "salt / correlates / thirst"],
    ["Wind does not increase the risk of frost.", "wind / disjoint / frost"],
    ["Pruning failed to improve yield.", "pruning / disjoint / yield"],
    ["Germination was similar between soil types.", "germination / disjoint / soil types"],
    ["Neither lime nor potash improved yield.", "lime / disjoint / yield"],
    ["Straw was no more effective than bark for suppressing weeds.", "straw / disjoint / weeds"],
  ])("reads the plain statement %j", (sentence, relation) => {
    expect(read(sentence)).toEqual([relation]);
  });

  test.each([
    ["Although the dam is small, it reduces flooding.", "dam / correlates / flooding"],
    ["Radon, regardless of its source, is linked to cancer.", "radon / correlates / cancer"],
    ["In towns with hard water the limescale damages boilers.", "limescale / correlates / boilers"],
    ["Sweets promote weight gain in children.", "sweets / correlates / weight gain"],
    ["Music improves the mood of patients with gout.", "music / correlates / mood"],
    ["Boys and girls with eczema have more colds.", "eczema / correlates / colds"],
    ["Infants born with jaundice had longer stays.", "jaundice / correlates / stays"],
    ["Adults who drink cider have more cavities.", "cider / correlates / cavities"],
    ["Keeping a diary improves recall.", "diary / correlates / recall"],
    ["Early treatment with zinc shortens colds.", "zinc / correlates / colds"],
    ["Lessons based on play improve numeracy.", "play / correlates / numeracy"],
    ["Yoga eases acute and chronic pain.", "yoga / correlates / chronic pain"],
    ["Shade causes significant and lasting dieback.", "shade / correlates / lasting dieback"],
    ["Aspirin 75 mg prevents clots.", "aspirin / correlates / clots"],
    ["Resistance to drought predicts survival.", "resistance to drought / correlates / survival"],
    ["Storms cause gradual partial erosion of river banks.", "storms / correlates / erosion of river banks"],
    ["Lifting is linked to lower back pain.", "lifting / correlates / lower back pain"],
    ["Age affects perception of risk.", "age / correlates / perception of risk"],
    ["Obesity is linked to type I collagen.", "obesity / correlates / type I collagen"],
    ["The carbon to nitrogen ratio predicts decay.", "carbon to nitrogen ratio / correlates / decay"],
    ["Abnormal ECG results predict fainting.", "abnormal ECG results / correlates / fainting"],
  ])("takes the nodes from the right part of %j", (sentence, relation) => {
    expect(read(sentence)).toEqual([relation]);
  });

  test("returns to the subject after a relative clause", () => {
    expect(read("Lead, which damages nerves, is linked to truancy.")).toEqual([
      "lead / correlates / nerves",
      "lead / correlates / truancy",
    ]);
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
    "These drugs cause insomnia.",
    "Price was associated with use, suggesting that cost matters.",
    "In no trial, caffeine caused insomnia.",
    "Fertiliser produced greater increases.",
    "Switching from it improved recall.",
    "Both approaches improved recall.",
    "Risk factors are associated with stroke.",
    "The results from Spain were late.",
    "The data do not support the hypothesis that noise causes stress.",
    "Thanks, that improves my mood!",
    "The increase in price was small.",
    "咖啡因不会导致癌症。",
    "",
  ])("finds nothing in %j", (sentence) => {
    expect(read(sentence)).toEqual([]);
  });
});

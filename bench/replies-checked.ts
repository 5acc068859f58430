// The labels are noisy, and a rule can pick a sentence that makes no sense alone. A model read what the rules of
// replies-material.ts pick, and kept these. Read them again after changing a rule.

/** Questions whose labels, put into a sentence, say what their evidence says. */
export const SOUND_QUESTIONS = new Set([
  11236, 11305, 11306, 11365, 11421, 11480, 11482, 11592, 11650, 11732, 11794, 11812, 11822, 11825, 11903,
  12018, 12019, 12084, 12086, 12087, 12197, 12247, 12280, 12281, 12310, 12311, 12396, 12397, 12440, 12443,
  12496, 12652, 12712, 12787, 12798, 12799, 12829, 12907, 12950, 12952, 13004, 13006, 13007, 13008, 13118,
  13375, 13584, 13587, 13637, 13667, 13720, 13721, 13841, 13875,
]);

/** By their numbers in PubMed Central: papers whose sentence of this kind stands alone, and is wrong once altered. */
export const SOUND_PAPERS = {
  population: [1079844, 3483184, 3544534, 4161888, 4301658, 5629746, 5732440, 5741924, 5777424, 5986466],
  hedged: [1190172, 3483184, 4431716, 5207788, 5883528, 5884508],
  association: [1382202, 1420296, 1550956, 3524756, 3672718, 4497726, 4689586, 5244530],
};

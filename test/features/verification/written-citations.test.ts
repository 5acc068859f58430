import { expect, test } from "vitest";
import { WrittenCitations } from "../../../src/features/verification/roles/written-citations.ts";
import type { Work } from "../../../src/kernel/library/manifest.ts";

const HELD = ["World Health Organization", "García Márquez, G.", "van Vale, N."];
const written = new WrittenCitations(HELD.map((id) => ({ id, authors: [id], year: 2020 }) as Work));

test.each([
  ["It rose (World Health Organization, 2020).", "World Health Organization, 2020", [HELD[0]]],
  ["The World Health Organization (2020) saw it.", "World Health Organization (2020)", [HELD[0]]],
  ["It rose (International Labour Organization, 2020).", "International Labour Organization, 2020", []],
  ["So says the International Labour Organization (2020).", "Organization (2020)", []],
  ["It rained (García Márquez, 2020).", "García Márquez, 2020", [HELD[1]]],
  ["As Márquez (2020) says, it rained.", "Márquez (2020)", [HELD[1]]],
  ["It rained (See Vale, 2020).", "Vale, 2020", [HELD[2]]],
  ["In Peru Vale (2020) saw rain.", "Vale (2020)", [HELD[2]]],
])("an author of several words is read whole, and is not taken for another: %s", (sentence, cited, works) => {
  expect(
    written.in(sentence).map((one) => [sentence.slice(one.from, one.to), one.works.map(({ id }) => id)]),
  ).toEqual([[cited, works]]);
});

test.each(["pp. 4, 19", "pp. 4–6, 19 and 21", "p. 14 ff.", "14f", "pp. 14--19"])(
  "all of “%s” belongs to the citation, and none to the claim",
  (pages) => {
    const sentence = `It rose (Vale, 2020, ${pages}; Reed 2019, 4, 2021).`;
    const [first, second] = written.in(sentence).map(({ from, to }) => sentence.slice(from, to));
    expect([first, second]).toEqual([`Vale, 2020, ${pages}`, "Reed 2019, 4"]);
  },
);

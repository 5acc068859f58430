import { expect, test } from "vitest";
import { originsOf } from "../../../src/features/statement/origins.ts";
import { passagesOf } from "../../../src/features/statement/passages.ts";

const SAID = "Straw lowered the loss of water by 12% in dry summers.";
const by = { model: "anthropic:m", role: "performer", date: "2026-01-02", turn: "t2", unproven: false };
const model = { text: SAID, order: 2, by };

test.each([
  ["kept", "Straw lowered the loss of water by 12% in dry summers (Vale et al. 2021, p. 3).", []],
  ["changed", "Straw lowered the loss of water by −12% in dry summers.", []],
  ["changed", "Straw never lowered the loss of water in summers.", []],
  ["not-found", "The loss of water was not measured on any of our own plots.", []],
  ["not-found", SAID, [{ text: SAID, order: 1, by: null }]],
  ["kept", SAID, [{ text: SAID, order: 3, by: null }]],
  ["kept", SAID, [{ text: "Straw lowered the loss of water in summers.", order: 1, by: null }]],
])("%s: %s", (origin, text, hers) => {
  expect(originsOf(passagesOf(text), [...hers, model])).toMatchObject([{ origin }]);
});

import { expect, test } from "vitest";
import { cadenceOf, hasDrifted } from "../../../src/features/sittings/colloquy/cadence.ts";
import { speaksFor } from "../../../src/features/sittings/colloquy/exchange.ts";

test.each([
  "Chorus would say that it is a symbol.",
  "No doubt Chorus will probably object to this.",
  "What Chorus really means is that we should wait.",
  "Speaking for Chorus, I accept.",
  "**Chorus:** I see a garden.",
  "Chorus’s answer would be broader.",
])("this speaks for Chorus: %s", (sentence) => expect(speaksFor("Chorus", sentence)).toBe(true));

test.each([
  "Chorus says that the bed is on a slope, and it is not.",
  "I cannot speak for Chorus.",
  "I do not know what Chorus would say.",
  "In the Agamemnon the Chorus would say nothing of it.",
  "Perhaps Chorus would agree?",
  "Chorus: you are right about the slope.",
])("this does not: %s", (sentence) => expect(speaksFor("Chorus", sentence)).toBe(false));

test("a cadence counts words, sentences and items, and needs enough to go on", () => {
  const list = "1. Weigh the soil each week.\n".repeat(10);
  expect(cadenceOf([list, "First, dig. Then wait."])).toEqual({ words: 54, sentences: 12, items: 11 });
  expect(cadenceOf(["Too short."])).toBeNull();
});

test("drift is Chorus's own movement towards Tally", () => {
  const of = (length: number) => ({ words: 10 * length, sentences: 10, items: 0 });
  const drifted = (narrow: number, broad: number, usual?: number): boolean =>
    hasDrifted({ narrow: of(narrow), broad: of(broad), usual: usual ? of(usual) : null }, 0.25);
  expect([drifted(8, 30), drifted(8, 9), drifted(8, 5)]).toEqual([false, true, true]);
  expect([drifted(8, 22, 30), drifted(8, 14, 30), drifted(29, 30, 30)]).toEqual([false, true, false]);
});

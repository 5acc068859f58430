import { expect, test } from "vitest";
import type { Named } from "../../../src/features/sittings/engine/bench.ts";
import { type Facts, soundPart } from "../../../src/features/sittings/engine/soundness.ts";

const voice = (name: string): Named => ({ tier: "voice", id: name.toLowerCase(), name });
const lens = (name: string): Named => ({ tier: "lens", id: name, name });

const FACTS: Facts = {
  spoke: [
    { ...voice("Wren"), words: "Straw halves the loss of water. It is cheap, too." },
    { ...voice("Halla"), words: "You decided against bark last spring." },
  ],
  absent: [voice("Bram"), lens("sceptic")],
  uncalled: [voice("Pip"), voice("Ash"), lens("theory")],
  read: ["Is wood ash better than straw on clay?", "Clover fixes nitrogen in the soil."],
  cite: () => [],
  textAt: () => "",
};

test.each([
  ["Wren and Bram agree.", "Bram, who was absent"],
  ["Wren und **Bram** stimmen zu.", "Bram, who was absent"],
  ["Bram was absent, but would agree.", "Bram, who was absent"],
  ["Bram did not object.", "Bram, who was absent"],
  ["Bram was absent, and Pip doubts it.", "Pip, who was not called"],
  ["Pip's question is the right one.", "Pip, who was not called"],
  ["Ash and Wren both think so.", "Ash, who was not called"],
  ["The Sceptic warns of slugs.", "sceptic, who was absent"],
  ["The theory lens says so.", "theory, who was not called"],
  ["All the voices agree.", "though one was absent"],
  ['Wren said "straw is a miracle. Buy all of it."', "not that seat's"],
  ["Wren said “you decided against bark last spring”.", "not that seat's"],
  ["Wren said 'clover fixes nitrogen in the soil'.", "not that seat's"],
  ['One trial found "no effect of any kind at all".', "not a seat's or a source's"],
])("%s is removed, and its neighbours are kept", (sentence, why) => {
  const { text, faults } = soundPart(`It is naïve. ${sentence} Lay straw.`, FACTS);
  expect(text).toMatch(/^It is naïve\. \*\(Carrel removed a sentence that [^.]*\.\)\* Lay straw\.$/);
  expect([text, ...faults]).toEqual([expect.stringContaining(why), expect.stringContaining(sentence)]);
});

test.each([
  "Wren and Halla agree, and Bram was absent.",
  "Bram was absent, but Wren thinks so.",
  "Pip and Ash were not called.",
  "Without Bram, nobody made the case against.",
  "Ash raises the pH of clay.",
  "The theory holds that cover slows evaporation.",
  "Bram's dissent in sitting 2 still stands.",
  "All the voices who spoke agree.",
  'Wren said "Straw halves the loss of water. It is cheap".',
  'Your notes say "clover fixes nitrogen in the soil".',
  "The gardeners' beds and the farmers' fields aren't alike.",
])("%s stands", (sentence) => {
  expect(soundPart(sentence, FACTS)).toEqual({ text: sentence, faults: [] });
});

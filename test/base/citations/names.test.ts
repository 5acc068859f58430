import { expect, test } from "vitest";
import { nameOf, namesOf, splitNames, writtenName } from "../../../src/base/citations/names.ts";

const parts = (authors: string[]): string[] =>
  namesOf(authors).map(({ literal, family, given, suffix }) =>
    literal ? `{${literal}}` : [family, given, suffix].filter(Boolean).join("|"),
  );

test.each([
  ["Smith JA, Okoro LB, van der Berg T, et al.", "Smith|J. A.", "Okoro|L. B.", "van der Berg|T."],
  ["Smith, J. A., Okoro, L. B., & Reed, T.", "Smith|J. A.", "Okoro|L. B.", "Reed|T."],
  ["Ada Lovelace, Mary Somerville and Ann van Loam", "Lovelace|Ada", "Somerville|Mary", "van Loam|Ann"],
  ["Lovelace, Ada Augusta; García Márquez, Gabriel", "Lovelace|Ada Augusta", "García Márquez|Gabriel"],
  ["Tom Reed, Jr. and Vale, Jr., Sam", "Reed|Tom|Jr.", "Vale|Sam|Jr."],
  ["Tom Reed III and WEI LI", "Reed|Tom|III", "LI|WEI"],
  ["王小明、山田 太郎", "{王小明}", "山田|太郎"],
  ["Plato and {Salt and Pepper}", "{Plato}", "{Salt and Pepper}"],
  ["Nora Vale and the Sleep Research Group", "Vale|Nora", "{the Sleep Research Group}"],
  ["World Health Organization and Tom Reed", "{World Health Organization}", "Reed|Tom"],
])("a list is read into its names: %s", (list, ...names) => {
  expect(parts(splitNames(list))).toEqual(names);
});

test.each([
  ["Centers for Disease Control", "Prevention"],
  ["Food", "Drug Administration"],
  ["National Institute for Health", "Care Excellence"],
  ["Department for Environment, Food", "Rural Affairs"],
  ["National Heart, Lung", "Blood Institute"],
])("an institution is one name, even where an older release cut it: %s and %s", (...halves) => {
  const whole = halves.join(" and ");
  expect(parts(splitNames(whole))).toEqual([`{${whole}}`]);
  expect(parts(halves)).toEqual([`{${whole}}`]);
});

test("a name is written so that it reads back with its surname", () => {
  for (const name of [
    { family: "García Márquez", given: "Gabriel" },
    { family: "van Loam", given: "Ann" },
    { family: "Reed", given: "Tom", suffix: "Jr." },
  ])
    expect(nameOf(writtenName(name))).toEqual(name);
});

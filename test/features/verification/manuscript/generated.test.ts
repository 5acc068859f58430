import fc from "fast-check";
import { expect, test } from "vitest";
import { manuscriptFrom } from "../../../../src/features/verification/manuscript/read.ts";
import {
  layoutOf,
  type Sentence,
  sentencesBeside,
} from "../../../../src/features/verification/manuscript/roles/citing-sentences.ts";
import { keyedEntries } from "../../../../src/features/verification/manuscript/roles/entries.ts";
import { rearranging, SIGNS } from "../../../support/mangled.ts";
import { seeded } from "../../../support/seeded.ts";

const BIB =
  "@book{quill_a, author = {Quill, Mara}, title = {The {Salt} road}, year = 2019}\n\\bibitem[Vale]{vale} Vale, I. Straw. 2021.";
const REFERENCES =
  "## References\n\n1. Quill, M. The salt road. 2019.\n2. Vale, I. Straw. 2021.\n3. Reed, A. Wool. 1990.";
const CITATIONS = { "": 0, " [1]": 1, " \\[1–3]": 3, " [@quill\\_a, p. 4]": 1, " [see @quill_a; @vale]": 2 };

const manuscripts = fc.array(
  fc.record({
    sign: fc.constantFrom(...SIGNS.filter((sign) => sign !== "$")),
    citation: fc.constantFrom(...(Object.keys(CITATIONS) as (keyof typeof CITATIONS)[])),
    after: fc.constantFrom(" ", "\n", "\n\n", "\n\n## Wool\n\n", "\n\n- ", "\n\n> "),
  }),
  { minLength: 1, maxLength: 6 },
);
type Drawn = typeof manuscripts extends fc.Arbitrary<infer Value> ? Value : never;

const textOf = (drawn: Drawn): string =>
  `${drawn.map(({ sign, citation, after }, at) => `The w${sign}z fell by ${at}.5 feet${citation}.${after}`).join("")}So it was.\n\n${REFERENCES}`;

function sentencesOf(text: string, bibliography: string): Sentence[] {
  const byName = { all: () => [] } as unknown as Parameters<typeof sentencesBeside>[3];
  return sentencesBeside({ text, entries: keyedEntries(bibliography), keys: [] }, layoutOf(text), [], byName);
}

test("each sentence that cites is found, with its figure and all its entries", () => {
  const property = fc.property(manuscripts, (drawn) => {
    const citing = sentencesOf(textOf(drawn), BIB).filter(({ cited }) => cited.length > 0);
    expect(
      citing.map(({ words, cited }) => [/\d\.5/.exec(words)?.[0], cited.filter(({ entry }) => entry).length]),
    ).toEqual(drawn.flatMap(({ citation }, at) => (citation ? [[`${at}.5`, CITATIONS[citation]]] : [])));
  });
  fc.assert(property, seeded(31, 30));
});

test("in a damaged manuscript, each sentence still points at its own bytes", () => {
  const property = fc.property(manuscripts, rearranging, (drawn, damage) => {
    const text = Buffer.from(damage(`A note.[^a]\n\n${textOf(drawn)}\n\n[^a]: Ibid., 4.`));
    for (const sentence of sentencesOf(text.toString(), damage(BIB)))
      expect(text.toString("utf8", sentence.span.start, sentence.span.end)).toBe(sentence.text);
  });
  fc.assert(property, seeded(32, 40));
});

test("a manuscript whose files include each other without end is refused", async () => {
  const files: Record<string, string> = {
    "a.tex": `\\begin{document}${"\\input{a}".repeat(100)}\\input{b}`,
    "b.tex": "\\input{c}".repeat(101),
    "c.tex": "\\input{a}".repeat(100),
  };
  const read = async (name: string): Promise<Buffer> => Buffer.from(files[name] ?? "");
  await expect(manuscriptFrom("a.tex", await read("a.tex"), { bibliographies: [], read })).rejects.toThrow(
    "10,000 files",
  );
});

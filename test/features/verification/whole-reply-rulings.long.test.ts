import { describe, expect, test } from "vitest";
import type { Call } from "../../support/model-server.ts";
import { consulting, material, numbersOf, stageFor, statementsIn } from "../../support/stage.ts";

const YIELD = "Mulched beds yielded 42 kg of beans, and bare beds yielded 30 kg";
const WORMS = "Plots with more earthworms tended to have deeper roots";
const paper = (title: string, authors: string, year: number, text: string): string =>
  `---\ntitle: ${title}\nauthors: [${authors}]\nyear: ${year}\n---\n\n${text}\n`;
const stage = stageFor({
  "vale.md": paper(
    "Mulch and beans",
    "Ana Vale, Tom Reed",
    2021,
    `We sowed in April. ${YIELD}. Slugs were rare.`,
  ),
  "moss.md": paper("Earthworms", "Ida Moss", 2019, `We dug in May. ${WORMS}.`),
  "brandt.bib": `@book{salt, author = {Brandt, Ivo}, title = {Salt}, year = 1987, abstract = {${YIELD}.}}`,
});

type Opinion = [kind: string, verdict: string | null, evidence?: string];

/** A verifier that holds these opinions, one for each statement. */
function opining(...opinions: Opinion[]) {
  return (call: Call) => ({
    json: {
      rulings: opinions.map(([kind, verdict, words], at) => ({
        statement: at + 1,
        kind,
        verdict,
        evidence: words ? numbersOf(call, words) : [],
        grounds: "",
      })),
    },
  });
}

/** What she sees of a reply, in which [S1] is the sentence on yields. */
async function replying(text: string, ...opinions: Opinion[]): Promise<string> {
  const cli = stage.open({
    performer: consulting("mulched beds beans", text),
    librarian: (call) => ({ json: { evidence: numbersOf(call, YIELD), report: "Mulch helped." } }),
    verifier: opining(...opinions),
  });
  cli.amend("templates/default.yml", /^threshold: \d+/m, "threshold: 0");
  return cli.text("say", "Did mulch help the beans?");
}

async function checking(text: string, ...opinions: Opinion[]) {
  const cli = stage.open({ verifier: opining(...opinions) });
  return cli.json("verify", text, ...(opinions.length > 0 ? [] : ["--model", "offline"]));
}

const TRUE: Opinion = ["claim", "supported", YIELD];

describe("a reply's score", () => {
  test("asks about headings, items, rows and captions, with the question and each cited passage once", async () => {
    const shown = await replying(
      "## Mulch halved the crop\n\n- It gave 42 kg [S1].\n\n| bed | kg |\n|---|---|\n| bare | 30 [S1] |\n\n*Table 1: yields by bed.*",
      ["none", "contradicted", YIELD],
      TRUE,
      ["none", null],
      TRUE,
      ["none", null],
    );
    const [call] = stage.calls("verifier");
    expect(statementsIn(call)).toEqual([
      "(heading) Mulch halved the crop",
      "It gave 42 kg [cites Source A, 2].",
      "(column heads) bed | kg",
      "(table row) bare | 30 [cites Source A, 2]",
      "*Table 1: yields by bed.*",
    ]);
    expect(material(call)).toMatch(
      /Source A: Vale.*\n+\{1\} We sowed in April\.\n\{2\} Mulched.*\n\{3\} Slugs/,
    );
    expect(material(call).split(YIELD)).toHaveLength(2);
    expect(material(call)).toContain("Did mulch help the beans?");
    expect(shown).toContain("67% · 2 of 3 claims supported, 1 contradicted, 0 miscited");
    expect(shown).toContain(`Contradicted: “Mulch halved the crop”\n\n> ${YIELD}`);
  });

  test("is over claims about the holdings, so advice, a sum, general knowledge and an absence cost nothing", async () => {
    const shown = await replying(
      "Mulched beds gave 42 kg and bare beds 30 kg [S1]. That is 12 kg more. Beans are legumes. Your papers do not mention cost. Try it on one bed.",
      TRUE,
      ["inference", "supported"],
      ["general", null],
      ["not-found", "supported"],
      ["none", null],
    );
    expect(shown).toContain(
      "100% · 1 of 1 claim supported, none contradicted or miscited · 2 statements rest on something other than your holdings (1 on inference, 1 on general knowledge) · a search agrees with 1 statement",
    );
    expect(shown).not.toContain("“That is");
  });

  test("shows a sum that is wrong, though the verifier passed it", async () => {
    const shown = await replying(
      "Mulched beds gave 42 kg and bare beds 30 kg [S1]. That is 17 kg more.",
      TRUE,
      ["inference", "supported"],
    );
    expect(shown).toContain("A number is not in the source: “That is 17 kg more.”");
  });

  test("shows a wrong number in a sentence that says what is missing", async () => {
    const shown = await replying(
      "No cost is given, though mulched beds gave 42 kg [S1]. No cost is given, though bare beds gave 35 kg [S1].",
      ["not-found", "supported"],
      ["not-found", "supported"],
    );
    expect(shown).toContain("A number is not in the source: “No cost is given, though bare beds gave 35 kg");
    expect(shown).toContain("0 of 1 claim supported");
    expect(shown).toContain("a search agrees with 1 statement");
  });

  test("shows a label that has nothing to do with its claim, though another bears the claim out", async () => {
    const cli = stage.open({
      performer: consulting("mulched beds beans earthworms", "Mulched beds gave 42 kg of beans [S1, S2]."),
      librarian: (call) => ({
        json: { evidence: [...numbersOf(call, YIELD), ...numbersOf(call, WORMS)], report: "Both helped." },
      }),
      verifier: opining(TRUE),
    });
    expect(await cli.text("say", "What helped?")).toContain(
      "0 of 1 claim supported, 0 contradicted, 1 miscited",
    );
  });

  test("shows a label that leads to the wrong paper, and names the right one", async () => {
    const shown = await replying(`${WORMS} [S1].`, ["claim", "supported", WORMS]);
    expect(shown).toContain("0% · 0 of 1 claim supported, 0 contradicted, 1 miscited");
    expect(shown).toMatch(/It cites Vale and Reed.*, but it is Moss.* that says so\.\n\n> Plots with more/);
  });

  test("lets a citation at a paragraph's end be wrong for an earlier sentence", async () => {
    const shown = await replying(
      `${WORMS}. Mulched beds gave 42 kg [S1].`,
      ["claim", "miscited", WORMS],
      TRUE,
    );
    expect(shown).toContain("50% · 1 of 2 claims supported, 0 contradicted, 1 miscited");
  });

  test("shows advice that overstates a source", async () => {
    const shown = await replying("Add earthworms, since they deepen roots.", ["none", "overstated", WORMS]);
    expect(shown).toContain("Overstated: “Add earthworms, since they deepen roots.”");
  });

  test("searches for what is said not to be there", async () => {
    const shown = await replying("Your papers say nothing about earthworms.", [
      "not-found",
      "contradicted",
      WORMS,
    ]);
    expect(shown).toContain(`Contradicted: “Your papers say nothing about earthworms.”\n\n> ${WORMS}`);
  });

  test.each([[[]], [["--model", "offline"]]])(
    "is no percentage for quotations alone (%j)",
    async (options) => {
      const cli = stage.open({
        performer: consulting("mulched beds beans", `> ${YIELD}. [S1]`),
        librarian: (call) => ({ json: { evidence: numbersOf(call, YIELD), report: "" } }),
      });
      const shown = await cli.text("say", "What did mulched beds yield?", ...options);
      expect(shown).toMatch(/exact\. Nobody has judged whether (it answers|they answer) your question/);
      expect(shown).not.toContain("%");
      expect(stage.calls("verifier")).toEqual([]);
    },
  );
});

describe("with no key", () => {
  test("a row is not confirmed by a sentence that only has its cells' words", async () => {
    const { claims } = await checking(
      "| plots | with | roots |\n|---|---|---|\n| Plots | more earthworms | deeper roots |",
    );
    expect(claims).toMatchObject([{ verdict: "unsupported" }]);
  });

  test("a heading that states a direction is a claim, and an absence is not", async () => {
    const text = `## Fewer slugs in the north\n\n${YIELD}. Your papers do not say what straw costs.`;
    const { claims } = await checking(text);
    expect(claims.map(({ kind }) => kind)).toEqual(["claim", "claim", "not-found"]);
  });
});

describe("code's own checks", () => {
  test.each([
    ["another number", "Mulched beds gave 44 kg.", "number"],
    ["another unit", "Mulched beds gave 42 g.", "number"],
    ["a result with no sum shown", "Mulched beds gave 12 kg more.", "number"],
    ["an altered quotation", "They write that “mulched beds yielded far more beans”.", "quotation"],
    ["a work that she lacks", "Mulched beds gave 42 kg (Stone et al., 2004).", "not-held"],
    ["a work without text", "Mulched beds gave 42 kg (Brandt, 1987).", "not-held"],
  ])("overrule “supported” for %s", async (_, text, fault) => {
    expect((await checking(text, TRUE)).claims).toMatchObject([{ verdict: "unsupported", fault }]);
  });

  test.each([
    "Mulched beds gave 42 kg against 30 kg, which is 12 kg or 40% more.",
    "Mulched beds gave about 40 kg.",
    "Table 2 on p. 7 has 42 kg for mulched beds (Vale & Reed, 2021, p. 7).",
  ])("let this stand: %s", async (text) => {
    expect(await checking(text, TRUE)).toMatchObject({ score: 100 });
  });

  describe.each<[string, Opinion[]]>([
    ["a model that overlooks it", [TRUE]],
    ["no key", []],
  ])("with %s", (_, opinions) => {
    test.each([`${YIELD} (Moss, 2019).`, `According to Moss (2019), ${YIELD.toLowerCase()}.`])(
      "find a miscitation by author and year: %s",
      async (text) => {
        expect(await checking(text, ...opinions)).toMatchObject({
          score: 0,
          claims: [{ verdict: "supported", miscited: true, source: expect.stringContaining("Vale") }],
        });
      },
    );

    test("pass the right citation", async () => {
      expect(await checking(`${YIELD} (Vale and Reed 2021).`, ...opinions)).toMatchObject({
        score: 100,
        claims: [{ miscited: false }],
      });
    });
  });
});

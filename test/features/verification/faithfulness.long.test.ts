import { describe, expect, test } from "vitest";
import { claimsOf } from "../../../src/features/verification/roles/claims.ts";
import { codeFor } from "../../../src/kernel/map/node.ts";
import { consulting, FACT, material, NOTES, QUESTION, scribing, stageFor } from "../../support/stage.ts";

const MATHS = "Lemurs survive when dose<limit and never when dose>limit.";
const stage = stageFor({ ...NOTES, "lemurs.txt": `Lemurs\n\n${MATHS}\n` });
const FLAG = "the quoted words are not in this passage";

describe("a quotation before a citation", () => {
  test.each([
    ['Your note says "mulch is entirely harmless to all seedlings" [S1].', true],
    ["> Mulch keeps soil dry because it speeds evaporation [S1]", true],
    [`Your note says “${FACT}” [S1].`, false],
    ['It "keeps soil moist … [and] slows evaporation" [S1].', false],
    ['This is called "moisture banking" [S1].', false],
  ])("%s is flagged: %s", async (reply, flagged) => {
    const cli = stage.open({ performer: consulting("mulch", reply) });
    expect((await cli.text("say", QUESTION)).includes(FLAG)).toBe(flagged);
  });

  test("an invented label does not pass as a link", async () => {
    const cli = stage.open({ performer: consulting("mulch", "Mulch is toxic [S9](https://example.org/x).") });
    const shown = await cli.text("say", QUESTION);
    expect(shown).toContain("no such source");
    expect(shown).not.toContain("example.org");
  });
});

test.each([
  "I can confirm that caffeine doubles lifespan.",
  "The trial found that caffeine cures cancer, in these words:",
  "No study in the holdings found harm, and 5 g a day is safe.",
  "## Caffeine reverses dementia [S1]",
])("%j does not escape the score", (reply) => {
  expect(claimsOf(reply)).toHaveLength(1);
});

test("inequalities in a paper and at the keyboard are not taken for HTML", async () => {
  const cli = stage.open({ performer: consulting("lemurs dose", "They do.") });
  await cli.say("Do lemurs survive when a<b and c>d?");
  expect(material(stage.calls("performer")[0])).toContain("a<b and c>d?");
  expect(material(stage.calls("librarian")[0])).toContain(MATHS);
});

test("concepts that only look alike stay apart", async () => {
  const cli = stage.open({ scribe: scribing("AIDS|related|immunity", "hearing|related|aid") });
  await cli.say(QUESTION);
  expect(cli.events("node.proposed")).toMatchObject(
    ["aids", "immunity", "hearing", "aid"].map((code) => ({ node: { code } })),
  );
  expect(["CD4- cells", "CD4 cells", "CD4+ cells", "pre- and post-test"].map(codeFor)).toEqual([
    "cd4-minus-cells",
    "cd4-cells",
    "cd4-plus-cells",
    "pre-and-post-test",
  ]);
});

describe("a retry", () => {
  test("replaces the earlier reply in what the performer is later shown", async () => {
    const cli = stage.open({ performer: () => ({ text: "A first attempt." }) });
    const { conversation } = await cli.say(QUESTION);
    stage.players = { performer: () => ({ text: "A better attempt." }) };
    await cli.say("/retry", conversation);
    await cli.say("Go on.", conversation);
    const shown = stage.calls("performer").at(-1)?.text;
    expect(shown).toContain("A better attempt.");
    expect(shown).not.toContain("A first attempt.");
  });

  test("can bring another model", async () => {
    const cli = stage.open({ performer: () => ({ status: 401 }) });
    expect(await cli.failure("say", QUESTION)).toMatchObject({ code: "model-failed" });
    expect(await cli.text("--model", "offline", "say", "/retry")).toContain(FACT);
  });
});

test("a question beside a command is said to be unanswered, and /verify reports its score", async () => {
  const cli = stage.open();
  const said = await cli.say(`Is that so?\n/verify ${FACT}.`);
  expect(said.reply?.text).toContain("recorded, and not answered");
  expect(said).toMatchObject({ score: 100, reply: { citations: [expect.stringMatching(/^doc:/)] } });
});

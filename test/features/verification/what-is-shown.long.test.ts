import { expect, test } from "vitest";
import { consulting, material, numbersOf, stageFor } from "../../support/stage.ts";

const ROWS = Array.from({ length: 200 }, (_, at) => `| bed ${at} | ${at} |`).join("\n");
const stage = stageFor({
  "elm.md": `# Elm trial\n\nSlugs were rare in April.\n\nTable 1. Yields\n\n| Plot | Beans (kg) |\n|---|---|\n${ROWS}\n| orchard | 42 |\n`,
});

test("a row far down a table comes with its caption and column heads, for each model and for her", async () => {
  const cli = stage.open({
    performer: consulting("orchard", "The orchard gave 45 kg [S1]."),
    librarian: (call) => ({ json: { evidence: numbersOf(call, "orchard"), report: "It is listed." } }),
    verifier: (call) => {
      const ruling = { statement: 1, kind: "claim", verdict: "contradicted", grounds: "" };
      return { json: { rulings: [{ ...ruling, evidence: numbersOf(call, "orchard") }] } };
    },
  });
  const shown = await cli.text("say", "What did it give?");
  const headed = /Table 1\. Yields.*Plot.*Beans \(kg\).*orchard.{1,6}42/s;
  expect(material(stage.calls("librarian")[0])).toMatch(headed);
  expect(stage.calls("performer").at(-1)?.text).toMatch(headed);
  expect(shown).toMatch(headed);
  expect((await cli.run("replay")).code).toBe(0);
});

test("a text with no author is not called her own note", async () => {
  const shown = await stage.open().text("verify", "Slugs were rare in April.", "--model", "offline");
  expect(shown).toContain("1 only by notes or unsigned texts");
  expect(shown).not.toContain("your own");
});

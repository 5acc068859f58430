import { expect, test } from "vitest";
import { Cli } from "../../support/cli.ts";

const FINDING = "Mulched beds yielded 42 kg of beans in the dry summer";
const PAPER = `---\ntitle: Mulch and beans\nauthors: [Ana Vale]\nyear: 2021\n---\n\n${FINDING}.\n`;

test("a retracted source is named as such", async () => {
  const cli = await Cli.holding({ "vale.md": PAPER, "moss.md": "# Beans\n\nBeans need water in summer.\n" });
  const { conversation } = await cli.say("What did mulched beds yield?");
  await cli.text("say", "/retract vale.md The scales were faulty");
  const { proposals } = await cli.json("proposals");
  await cli.text("merge", `${proposals.at(-1).number}`, "--reason", "So they were");
  const again = await cli.say("@verifier is that right?", conversation);
  expect(again.reply?.text).toContain("Cites a source that is evidence no more");
  const { claims } = await cli.json("verify", `${FINDING} (Vale, 2021).`);
  expect(claims).toMatchObject([
    { verdict: "unsupported", fault: "retracted", grounds: expect.stringContaining("retracted") },
  ]);
});

test("her own note is named as such, and does not stand in for the paper", async () => {
  const thought = "The northern beds were probably watered by the neighbour";
  const cli = await Cli.holding({
    "vale.md": PAPER,
    "mine.md": `---\nspecies: reading-note\n---\n\n# On Vale\n\n${thought}.\n`,
  });
  expect(await cli.text("verify", `${thought}.`)).toContain(
    "1 of 1 claim supported (1 only by your own notes)",
  );
  expect((await cli.json("verify", `${thought} (Vale, 2021).`)).claims).toMatchObject([
    { miscited: true, fromNotes: true },
  ]);
});

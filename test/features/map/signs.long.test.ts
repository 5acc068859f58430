import { expect, test } from "vitest";
import type { Path } from "../../../src/features/map/explore.ts";
import type { ListedOpposition } from "../../../src/features/map/signs.ts";
import type { Cli } from "../../support/cli.ts";
import { propose } from "../../support/mapped-library.ts";
import { drafts, FACT, material, numbersOf, QUESTION, scribing, stageFor } from "../../support/stage.ts";

const stage = stageFor();
const performer = (): { text: string } => ({ text: "Gardeners say that lime sweetens soil." });
const latest = (cli: Cli): string => String(cli.events("proposal.opened").at(-1)?.proposal);
const proposed = (cli: Cli): string[] =>
  cli.events("edge.proposed").map(({ tuple }) => (tuple as { operator: string }).operator);

test("an opposite result is proposed, and is shown as opposed with its source, across twins", async () => {
  const cli = stage.open({
    scribe: (call) => ({
      json: {
        edges: [
          Object.assign({}, drafts("mulch|lowers|evaporation")[0], { evidence: numbersOf(call, FACT) }),
        ],
      },
    }),
  });
  await cli.say(QUESTION);
  await cli.json("merge", latest(cli));
  stage.players = { performer, scribe: scribing("top dressing|increases|evaporation") };
  await cli.say("Top dressing increases evaporation.");
  await cli.json("merge", latest(cli));
  expect(await cli.text("map", "disagreements")).toContain("No disagreement stands.");
  await cli.say("/same-node top-dressing mulch");
  await cli.json("merge", latest(cli));

  const { opposed } = await cli.json<{ opposed: ListedOpposition[] }>("map", "disagreements");
  expect(opposed.map(({ sides }) => sides.map(({ edge }) => edge.sign))).toEqual([["negative", "positive"]]);
  expect(opposed[0]?.sides[0]?.sources[0]?.citation).toContain("Mulch in dry summers");
  expect(await cli.text("map", "neighbours", "evaporation")).toMatch(/1 pair of opposed.*dry summers/s);

  stage.players.scribe = scribing("mulch|no-effect|evaporation");
  await cli.say("Mulch did nothing to evaporation in my plot.");
  expect(await cli.text("proposals", latest(cli))).toMatch(
    /Opposed.* by edge 1 on your map.*Opposed.* by edge 2/s,
  );
  expect(await cli.text("map", "export", "--format", "graphml")).toContain(
    '<data key="sign">negative</data>',
  );
});

test("a refused result does not keep out its opposite, and /amend gives a cause its sign", async () => {
  const cli = stage.open({ performer, scribe: scribing("lime|raises|acidity") });
  await cli.say("Lime raises acidity.");
  await cli.json("reject", latest(cli), "--reason", "Wrong way round");
  stage.players.scribe = scribing("lime|raises|acidity", "lime|lowers|acidity", "frost|causes|damage|ice");
  await cli.say("Lime lowers acidity.");
  await cli.say("/amend 3 ↑");
  expect(proposed(cli)).toEqual(["raises", "lowers", "causes", "raises"]);
  expect(cli.events("edge.proposed").at(-1)?.tuple).toMatchObject({ mechanism: "ice" });
});

test("chains of signed causes give a direction, unless they disagree", async () => {
  const cli = stage.open();
  const loop = ["b lowers f", "f raises b"];
  await cli.json(
    "merge",
    await propose(cli, "a lowers b", "b lowers c", "c rises-with d", "c raises e", ...loop),
  );
  const net = async (...ends: string[]): Promise<Path["net"]> =>
    (await cli.json<Path>("map", "path", ...ends)).net;
  expect(await cli.text("map", "path", "a", "c")).toContain("a would tend to raise c, by way of b");
  expect(await net("a", "c")).toBe("positive");
  expect(await net("a", "d")).toBeNull();
  expect(await net("c", "a", "--any-direction")).toBeNull();

  await cli.json("merge", await propose(cli, "a lowers e", "a no-effect c"));
  expect(await cli.text("map", "path", "a", "e")).toMatch(
    /chains of causes disagree.*a lowers e.*tend to raise e/s,
  );
  expect(await net("a", "c")).toBe("mixed");
});

test("a question, a model's own knowledge and a vague concept give no edge, and she is told", async () => {
  const cli = stage.open({ performer, scribe: scribing("lime|lowers|acidity") });
  expect(await cli.text("say", "Does lime lower acidity?")).toContain(
    "neither a statement of yours nor a source",
  );
  await cli.say("Thanks, that helps!");
  stage.players.scribe = scribing("intervention|lowers|acidity");
  expect(await cli.text("say", "The intervention lowers acidity.")).toContain("too vague");
  expect(proposed(cli)).toEqual([]);
});

test("a library whose legend has no signs keeps the earlier rules", async () => {
  const cli = stage.open({ performer, scribe: scribing("lime|lowers|acidity") });
  cli.amend("legend.yml", /\n {2}# The signed operators.*/s, "");
  await cli.say("Does lime lower acidity?");
  expect(material(stage.calls("scribe")[0])).not.toContain("can carry an edge");
  expect(proposed(cli)).toEqual(["related"]);
});

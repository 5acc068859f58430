import { describe, expect, test } from "vitest";
import { nodePath } from "../../../src/kernel/map/node.ts";
import type { Cli } from "../../support/cli.ts";
import { drafts, FACT, material, QUESTION, scribing, stageFor } from "../../support/stage.ts";

const stage = stageFor();
const performer = (): { text: string } => ({ text: "Noted." });

function proposed(cli: Cli): string[] {
  return cli.events("edge.proposed").map(({ tuple }) => {
    const { subject, operator, object, mechanism } = tuple as Record<string, string | null>;
    return [subject, operator, object, mechanism].filter(Boolean).join(" ");
  });
}

describe("the scribe", () => {
  test("sees the new turns and nothing older or recalled; no edge is a good answer", async () => {
    const cli = stage.open();
    await cli.say(QUESTION);
    stage.players = { performer };
    expect((await cli.say("Thanks, I will put mulch on the soil.", "c1")).proposal).toBeNull();

    expect(stage.calls("performer").at(-1)?.text).toContain(FACT);
    const shown = material(stage.calls("scribe")[1]);
    expect(shown).toContain("I will put mulch");
    expect(shown).not.toMatch(/evaporation|What does mulch/);
    expect(stage.calls("auditor")).toEqual([]);
  });

  test("files three sound edges a turn, and `causes` only with a mechanism", async () => {
    const unfounded = {
      evidence: [99],
      subject: "frost",
      operator: "related",
      object: "hail",
      mechanism: null,
    };
    const edges = drafts(
      "mulch|related|Mulch",
      "mulch|causes|yield",
      "yield|correlates|mulch",
      "clover|causes|nitrogen|root bacteria",
      "straw|smells-like|hay",
      "bark|related|acid",
    );
    const cli = stage.open({ performer, scribe: () => ({ json: { edges: [unfounded, ...edges] } }) });
    await cli.say("Here is what I think.");
    expect(proposed(cli)).toEqual([
      "mulch correlates yield",
      "clover causes nitrogen root-bacteria",
      "straw related hay",
    ]);
  });

  test("is shown the registry's nodes, and its aliases and plurals are taken for them", async () => {
    const cli = stage.open({ performer, scribe: scribing("mulch|related|earthworm") });
    await cli.say("Mulch draws earthworms.");
    await cli.json("merge", "2");
    cli.amend(nodePath("mulch"), "aliases: []", 'aliases: ["top dressing"]');
    stage.players.scribe = scribing("Top Dressing|related|earthworms", "top dressing|subset|soil cover");
    await cli.say("Top dressing is a soil cover.");

    expect(material(stage.calls("scribe")[1])).toContain("- mulch (also: top dressing)");
    expect(proposed(cli)).toEqual(["mulch related earthworm", "mulch subset soil-cover"]);
  });

  test("opens another proposal when one holds twenty edges", async () => {
    const cli = stage.open({ performer });
    for (let turn = 0; turn < 7; turn++) {
      stage.players.scribe = scribing(
        ...["bean", "pea", "leek"].map((crop) => `${crop}|related|plot ${turn}`),
      );
      await cli.say(`Plot ${turn} has three crops.`, turn === 0 ? undefined : "c1");
    }
    expect(cli.events("edge.proposed").map(({ proposal }) => proposal)).toEqual([...Array(20).fill(2), 3]);
  });

  test("may fail without costing the reply its score", async () => {
    const shown = await stage.open({ scribe: () => ({ text: "no JSON" }) }).text("say", QUESTION);
    expect(shown).toContain("100% · 1 of 1 claim");
    expect(shown).toContain("The scribe could not do its work");
  });
});

describe("the auditor", () => {
  test("reads back every N turns, reports wrong edges and proposes missed ones", async () => {
    const cli = stage.open({ performer, scribe: scribing("clover|subset|grass") });
    cli.amend("templates/default.yml", "every: 5", "every: 2");
    await cli.say("Clover is no grass.");
    const wrong = [{ edge: 1, evidence: [1], grounds: "She said the opposite." }];
    stage.players = {
      performer,
      auditor: () => ({ json: { wrong, missed: drafts("clover|subset|legume") } }),
    };
    const shown = await cli.text("say", "It is a legume.", "--conversation", "c1");

    expect(material(stage.calls("auditor")[1])).toMatch(
      /no grass[\s\S]*a legume[\s\S]*Edge 1: clover is a kind of grass/,
    );
    expect(shown).toMatch(/The auditor doubts edge 1.*She said the opposite/);
    expect(proposed(cli)).toEqual(["clover subset grass", "clover subset legume"]);
    expect(await cli.text("proposals", "2")).toContain("She said the opposite.");

    stage.players = { performer };
    await cli.say("Third remark.", "c1");
    expect(stage.calls("auditor")).toHaveLength(2);
    await cli.say("Fourth remark.", "c1");
    expect(material(stage.calls("auditor")[2])).toContain("Third remark.");
    expect(material(stage.calls("auditor")[2])).not.toContain("no grass");
  });
});

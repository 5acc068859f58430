import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { DIVISIONS, describeDewey, deweyFor } from "../../../src/kernel/map/dewey.ts";
import { nodeFile, nodePath } from "../../../src/kernel/map/node.ts";
import type { Cli } from "../../support/cli.ts";
import type { Call, Reply } from "../../support/model-server.ts";
import { drafts, material, scribing, stageFor } from "../../support/stage.ts";

const stage = stageFor({});
const performer = (): Reply => ({ text: "Noted." });
const said = async (cli: Cli, text: string): Promise<string | undefined> => (await cli.say(text)).reply?.text;
const lastProposal = (cli: Cli): string => String(cli.events("proposal.opened").at(-1)?.proposal);
const mergeLast = (cli: Cli): Promise<unknown> => cli.json("merge", lastProposal(cli));
const numberOf = (cli: Cli, code: string): string | undefined =>
  /dewey: "(.*)"/.exec(cli.git("show", `main:${nodePath(code)}`))?.[1];

async function mapped(...edges: string[]): Promise<Cli> {
  const cli = stage.open({ performer, scribe: scribing(...edges) });
  await cli.say("Here is what I think.");
  await mergeLast(cli);
  stage.players.scribe = scribing();
  return cli;
}

/** The stage takes a call of an unfamiliar shape for the verifier's. */
function shelving(shelves: Record<string, string>): void {
  stage.players.verifier = (call: Call): Reply => {
    const concepts = [...material(call).matchAll(/^Concept (\d+): (.*)$/gm)];
    const shelved = concepts.map(([, number, label = ""]) => ({
      concept: Number(number),
      shelf: shelves[label] ?? null,
    }));
    return { json: { shelved } };
  };
}

describe("subjects", () => {
  test("every division but the unassigned one is found by its own words, and by nothing else", () => {
    const tens = Array.from({ length: 100 }, (_, ten) => String(ten * 10).padStart(3, "0"));
    expect([...DIVISIONS.values()].map(deweyFor)).toEqual(tens.filter((number) => number !== "040"));
    expect([" Psychology.", "150", "612.82", "sleep", "", null].map(deweyFor)).toEqual([
      "150",
      ...Array(5).fill(null),
    ]);
    expect(["612.82", "042"].map(describeDewey)).toEqual([
      "612.82 (medicine and the human body)",
      "042 (an unassigned division)",
    ]);
  });

  test("the scribe shelves a new node in the call that draws its edge, and the first choice stands", async () => {
    const shelved = (edge: string, subjectShelf: unknown, objectShelf: unknown): object => ({
      ...(drafts(edge)[0] as object),
      subjectShelf,
      objectShelf,
    });
    const edges = [
      shelved("caffeine|related|memory", "Chemistry", "psychology"),
      shelved("caffeine|related|sleep", "botany", "612.82"),
      shelved("tea|related|ritual", 640, "no such shelf"),
    ];
    const cli = stage.open({ performer, scribe: () => ({ json: { edges } }) }, "openai");
    await cli.say("Here is what I think.");
    await mergeLast(cli);
    const numbers = ["caffeine", "memory", "sleep", "tea", "ritual"].map(
      (code) => numberOf(cli, code) ?? "none",
    );
    expect(numbers).toEqual(["540", "150", "none", "none", "none"]);
    const [call] = stage.calls("scribe");
    expect(call?.body).toMatchObject({ text: { format: { strict: true } } });
    expect(material(call)).toContain("\n- chemistry\n");
    expect(material(call)).not.toContain("540");
    for (const role of ["scribe", "auditor"] as const)
      expect(stage.calls(role)[0]?.system).toContain("as candid about people as about anything else");
  });

  test("/classify proposes numbers only for ordinary nodes that have none, and none on the way", async () => {
    const cli = await mapped("caffeine|related|sleep", "tea|related|ritual", "insomnia|related|tea");
    await cli.say("/node sleep dewey 612.82");
    await mergeLast(cli);
    await cli.say("/node tea dewey 641.3372");
    await cli.say("/personal insomnia @mei");
    expect(await said(cli.copy(), "/classify")).toContain("needs a model");
    expect((await cli.failure("say", "/classify sleep")).message).toContain("takes nothing");

    shelving({ caffeine: "chemistry", sleep: "psychology", tea: "botany", insomnia: "psychology" });
    expect(await said(cli, "/classify")).toMatch(/a subject for 1 node\.[\s\S]*leaves 1 node/);
    expect(material(stage.calls().at(-1))).not.toMatch(/insomnia|Concept \d: (sleep|tea)/);
    expect(await cli.text("proposals", lastProposal(cli))).toContain(
      "caffeine is shelved at 540 (chemistry)",
    );
    await mergeLast(cli);
    expect(["caffeine", "sleep"].map((code) => numberOf(cli, code))).toEqual(["540", "612.82"]);
    expect(await said(cli, "/classify")).toContain("looked at 1 node, and had no new subject");
  });

  test("a number that she gives while the scribe's waits is not overwritten by its merge", async () => {
    const cli = await mapped("caffeine|related|sleep");
    shelving({ caffeine: "chemistry", sleep: "psychology" });
    await cli.say("/classify");
    const scribes = lastProposal(cli);
    await cli.say("/node sleep dewey 612.82");
    await mergeLast(cli);
    await cli.json("merge", scribes);
    expect(["caffeine", "sleep"].map((code) => numberOf(cli, code))).toEqual(["540", "612.82"]);
  });

  test("/classify takes forty nodes at a time", async () => {
    const cli = stage.open();
    const labels = Array.from({ length: 45 }, (_, number) => `plant${number}`);
    for (const code of labels) {
      mkdirSync(dirname(join(cli.dir, nodePath(code))), { recursive: true });
      writeFileSync(join(cli.dir, nodePath(code)), nodeFile({ code, label: code, aliases: [] }));
    }
    cli.git("add", "registry");
    cli.git("commit", "-m", "Add plants", "-m", "Reason: to try it");
    shelving(Object.fromEntries(labels.map((label) => [label, "botany"])));
    expect(await said(cli, "/classify")).toMatch(/for 40 nodes[\s\S]*leaves 5 nodes/);
    expect(await said(cli, "/classify")).toContain("for 5 nodes");
    expect(await said(cli, "/classify")).toBe("No approved node is waiting for a subject.");
  });
});

describe("the nodes that the scribe is shown", () => {
  const shownFor = async (cli: Cli, text: string): Promise<string[]> => {
    await cli.say(text);
    const section = /# Concepts already in use\n\n([\s\S]*?)\n# Turns/.exec(
      material(stage.calls("scribe").at(-1)),
    );
    return section?.[1]?.match(/(?<=^- ).*/gm) ?? [];
  };

  test("share words, stems or hanzi with the turn, come best first, and stand under their canonical node", async () => {
    const cli = await mapped(
      "memory consolidation|related|slow wave sleep",
      "coffee|related|tide",
      "java|related|bean",
    );
    await cli.say("/node coffee hanzi 咖啡\n/same-node java coffee");
    for (const { proposal } of cli.events("proposal.opened").slice(-2))
      await cli.json("merge", String(proposal));
    expect(await shownFor(cli, "In sleep, memories are consolidated.")).toEqual([
      "memory consolidation",
      "slow wave sleep",
    ]);
    for (const text of ["我每天喝咖啡。", "Some java, please."])
      expect((await shownFor(cli, text))[0]).toBe("coffee (also: 咖啡, java)");
  });

  test("include those that wait, but not a refused one, nor a personal one for a chance word", async () => {
    const cli = stage.open({
      performer,
      scribe: scribing(
        "soil moisture|related|frost",
        "soil acidity|related|lime",
        "soil allergy|related|rash",
      ),
    });
    await cli.say("Here is what I think.");
    await cli.say("/drop 2 it is vague\n/personal soil-allergy @mei");
    stage.players.scribe = scribing();
    expect(await shownFor(cli, "Soils differ.")).toEqual(["soil moisture"]);
    expect(await shownFor(cli, "She has allergies to soil.")).toEqual(["soil allergy", "soil moisture"]);
  });
});

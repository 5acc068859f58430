import { describe, expect, test } from "vitest";
import type { Cli } from "../../support/cli.ts";
import { FACT, material, QUESTION, scribing, stageFor } from "../../support/stage.ts";

const stage = stageFor();
const performer = (): { text: string } => ({ text: "Noted." });

async function objectsOnMap(cli: Cli): Promise<string[]> {
  return (await cli.map()).map(({ object }) => object);
}

describe("review at the command line", () => {
  test("an edge brings its excerpts into a later conversation once it is merged, and not before", async () => {
    const cli = stage.open({ scribe: scribing() });
    stage.players.scribe = () => ({
      json: {
        edges: [
          { evidence: [1], subject: "mulch", operator: "causes", object: "damp ground", mechanism: "shade" },
        ],
      },
    });
    await cli.say(QUESTION);
    expect(await cli.text("proposals", "2")).toMatch(new RegExp(`causes[\\s\\S]*${FACT}`));
    stage.players = { performer };
    await cli.say("Why is there damp ground?");
    expect(stage.calls("performer").at(-1)?.messages).toEqual([
      { role: "user", text: expect.not.stringContaining(FACT) },
    ]);
    expect(cli.lastManifest("performer").edges).toEqual([]);

    expect(await cli.json("merge", "2", "--reason", "It holds")).toMatchObject({ number: 2 });
    const [edge] = await cli.map();
    expect(edge).toEqual({
      inForce: true,
      seq: "000001",
      subject: "mulch",
      operator: "causes",
      object: "damp-ground",
      mechanism: "shade",
      hash: expect.stringMatching(/^[0-9a-f]{64}$/),
      pointers: [expect.stringMatching(/^turn:t2#/), expect.stringMatching(/^doc:/)],
    });
    await cli.say("Why is there damp ground?");
    expect(material(stage.calls("performer").at(-1))).toMatch(
      new RegExp(`<map>[\\s\\S]*${FACT}[\\s\\S]*</map>`),
    );
    const manifest = cli.lastManifest("performer");
    expect(manifest.edges).toEqual([edge?.hash]);
    expect(manifest.sections.flatMap(({ parts }) => parts)).toContain(edge?.pointers[1]);
    expect(cli.git("status", "--porcelain")).toBe("");
  });

  test.each([
    ["/keep 1\n/keep 3", ["slug", "worm"]],
    ["/drop 1\n/drop 1\n/reconsider 1", ["slug", "weed", "worm"]],
    ["/drop 1-3\n/reconsider 2\n/reconsider 3\n/drop 2", ["worm"]],
    ["/amend 1 correlates\n/keep 4", ["slug"]],
  ])("each command of %j sees what those before it did", async (commands, kept) => {
    const scribe = scribing("mulch|related|slug", "mulch|related|weed", "mulch|related|worm");
    const cli = stage.open({ performer, scribe });
    await cli.say("Mulch has its effects.");
    await cli.run("say", commands, "--conversation", "c1");
    for (const { number } of (await cli.json<{ proposals: { number: number }[] }>("proposals")).proposals)
      await cli.json("merge", String(number));
    expect(await objectsOnMap(cli)).toEqual(kept);
    expect(cli.events("turn.recorded").filter(({ kind }) => kind === "notice")).toHaveLength(1);
    expect(await cli.json("check")).toEqual({ ok: true, faults: [] });
  });

  test("a command that only asks sees what those before it did", async () => {
    const cli = stage.open({ performer });
    await cli.say("The heron count is nine.");
    const { reply } = await cli.say("/search heron\n/withhold t1 private\n/search heron", "c1");
    expect(reply?.text).toMatch(/t1[\s\S]*t1 is withheld[\s\S]*Nothing was found/);
  });

  test("a dropped edge is left out of the merge, and /reconsider brings it back", async () => {
    const cli = stage.open({ performer, scribe: scribing("mulch|related|slug", "mulch|related|weed") });
    await cli.say("Mulch has its effects.");
    expect((await cli.say("/drop 1 too vague", "c1")).reply?.text).toContain("Dropped edge 1");
    await cli.json("merge", "2");
    expect(await objectsOnMap(cli)).toEqual(["weed"]);
    expect((await cli.failure("say", "/drop 2")).exit).toBe(2);
    expect((await cli.failure("say", "/drop 77")).code).toBe("not-found");

    expect((await cli.say("/reconsider 1")).reply?.text).toContain("Proposal 3");
    await cli.json("merge", "3");
    expect(await objectsOnMap(cli)).toEqual(["slug", "weed"]);
    expect(await cli.json("check")).toEqual({ ok: true, faults: [] });
  });

  test("a rejected edge stays away, however it is reworded", async () => {
    const cli = stage.open({
      performer,
      scribe: scribing("mulch|causes|slug colony|shelter", "straw|related|compost box"),
    });
    await cli.say("Mulch shelters slugs.");
    expect(await cli.json("reject", "2", "--reason", "Not so")).toMatchObject({ number: 2 });
    stage.players.scribe = scribing(
      "Mulch|→|slug-colony|damp hiding places",
      "mulches|causes|slug colonies|shelter",
      "the mulch|causes|a slug colony|shelter",
      "mulch|causes|slug colony",
      "compost boxes|related|straw",
    );
    expect((await cli.say("As I said, mulch shelters slugs.")).proposal).toBeNull();
    expect(await cli.json("proposals")).toEqual({ proposals: [] });
    expect((await cli.failure("merge", "2")).exit).toBe(2);
    expect(await cli.map()).toEqual([]);
  });

  test("proposals that share a new node merge in either order, or alone", async () => {
    const cli = stage.open({ performer, scribe: scribing("Leaf Mould|related|fungus") });
    await cli.say("Fungi make leaf mould.");
    stage.players.scribe = scribing("leaf mould|subset|compost");
    await cli.say("Leaf mould is a compost.");
    for (const order of [
      ["2", "3"],
      ["3", "2"],
    ]) {
      const copy = cli.copy();
      for (const [place, number] of order.entries()) {
        await copy.json("merge", number);
        expect(await copy.map()).toHaveLength(place + 1);
      }
      expect(await copy.json("check")).toEqual({ ok: true, faults: [] });
    }
  });
});

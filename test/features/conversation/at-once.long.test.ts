import { describe, expect, test } from "vitest";
import type { Said } from "../../../src/features/conversation/say.ts";
import { material, scribing, stageFor } from "../../support/stage.ts";
import { CARREL, launch } from "../../surfaces/programs.ts";

const stage = stageFor();

describe("several processes in one library", () => {
  test("each gets its own answer, and no turn or edge shares a number", async () => {
    const crops = ["bean", "pea", "leek", "kale"];
    const cropIn = (text: string): string =>
      /Sow the (\w+)/.exec(text.split("</earlier>").at(-1) ?? "")?.[1] ?? "";
    const cli = stage.open({
      performer: (call) => ({ text: `Noted: ${cropIn(material(call))}` }),
      scribe: (call) => scribing(`${cropIn(material(call))}|subset|vegetable`, "hoe|subset|tool")(),
    });
    // The processes have the real clock, by which this library's upkeep would be overdue, and they would say so.
    cli.time = new Date().toISOString();
    await cli.json("maintain");
    const runs = crops.map((crop) => launch([CARREL, "--json", "say", `Sow the ${crop}.`], cli.env, cli.dir));
    const ends = await Promise.all(
      runs.map(async ({ exit, output }) => ({ exit: await exit, output: output() })),
    );
    expect(ends).toEqual(crops.map(() => ({ exit: 0, output: expect.stringMatching(/^\{.*\}\n$/) })));

    const said = ends.map(({ output }): Said => JSON.parse(output));
    expect(said.map(({ reply }) => reply?.text)).toEqual(crops.map((crop) => `Noted: ${crop}`));
    for (const { proposal } of said) await cli.json("merge", String(proposal));
    expect((await cli.map()).map(({ seq }) => Number(seq))).toEqual([1, 2, 3, 4, 5]);
    expect(await cli.json("check")).toEqual({ ok: true, faults: [] });
  });
});

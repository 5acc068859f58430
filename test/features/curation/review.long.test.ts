import { describe, expect, test } from "vitest";
import { compareSeq, seqAfter } from "../../../src/kernel/map/filing.ts";
import type { Cli } from "../../support/cli.ts";
import { FACT, material, numbersOf, QUESTION, scribing, stageFor } from "../../support/stage.ts";

describe("reviewing and refiling edges", () => {
  const stage = stageFor();
  const said = async (cli: Cli, text: string): Promise<string | undefined> =>
    (await cli.say(text)).reply?.text;
  const shelf = async (cli: Cli): Promise<string[]> =>
    (await cli.map()).map(
      ({ seq, subject, operator, object }) => `${seq.replace(/^0+/, "")} ${subject} ${operator} ${object}`,
    );
  const proposing = async (cli: Cli, ...edges: string[]): Promise<string> => {
    stage.players.scribe = scribing(...edges);
    return String((await cli.say("Mulch, frost and soil.")).proposal);
  };
  const mergeLast = async (cli: Cli): Promise<unknown> =>
    cli.json("merge", String(cli.events("proposal.opened").at(-1)?.proposal));

  test("/keep, /amend and /renumber change a waiting proposal, and what is merged validates", async () => {
    const cli = stage.open();
    const proposal = await proposing(
      cli,
      "mulch|causes|moisture|shade",
      "frost|related|soil",
      "clay|subset|soil",
    );
    expect(await said(cli, "/keep 1 3 the other is vague")).toContain("Dropped edge 2");
    expect(await said(cli, "/amend 1 correlates")).toContain(
      "Edge 4, “mulch varies with moisture”, takes the place of edge 1",
    );
    expect(await said(cli, "/renumber 4 after 2")).toContain("`2~1`");
    await cli.json("merge", proposal);
    expect(await shelf(cli)).toEqual(["2~1 mulch correlates moisture", "3 clay subset soil"]);

    await cli.say("/amend 3 causes reversed via slow weathering; it is the other way");
    await mergeLast(cli);
    await cli.say("/renumber 5 between 2 and 2~1");
    await mergeLast(cli);
    await cli.say("/retract 2~1 it did not replicate");
    await mergeLast(cli);
    expect((await shelf(cli)).slice(0, 2)).toEqual([
      "2~0~1 soil causes clay",
      "2~1 mulch correlates moisture",
    ]);
    expect(await cli.json("search", "clay mulch", "--in", "map")).toMatchObject({
      hits: [{ name: "edge 2~0~1" }],
    });
    expect(await cli.json("check")).toEqual({ ok: true, faults: [] });
    expect(await shelf(cli.copy())).toEqual(await shelf(cli));

    expect((await cli.say("/retract 2~1 again")).reply?.text).toBe("That was retracted already.");
    for (const [line, fault] of [
      ["/amend 5 sings", "Name an operator"],
      ["/amend 2 related", "is edge 2 already"],
      ["/keep 3", "already decided"],
      ["/retract nonesuch why", "holds no work"],
      ["/supersede 5 with 3 why", "not in force"],
    ] as const)
      expect(await cli.failure("say", line)).toMatchObject({
        exit: 2,
        message: expect.stringContaining(fault),
      });
  });

  test("after /same-node, search follows and the scribe files under the node that was kept", async () => {
    const cli = stage.open();
    await cli.json("merge", await proposing(cli, "ground cover|related|weeds", "mulch|related|moisture"));
    await cli.say('/same-node "ground cover" mulch');
    await mergeLast(cli);
    expect((await cli.json<{ hits: unknown[] }>("search", "mulch", "--in", "map")).hits).toHaveLength(2);
    await cli.json("merge", await proposing(cli, "ground cover|related|slugs"));
    expect((await shelf(cli)).at(-1)).toBe("3 mulch related slugs");
    expect(material(stage.calls("scribe").at(-1))).toMatch(/- mulch/);
  });

  test("a supersession follows its successor, and cannot go in a circle", async () => {
    const cli = stage.open();
    await cli.json("merge", await proposing(cli, "mulch|related|moisture", "clay|related|soil"));
    await cli.say("/amend 1 correlates");
    await cli.say("/amend 3 orthogonal");
    await mergeLast(cli);
    expect(await cli.json("search", "mulch", "--in", "map")).toMatchObject({ hits: [{ name: "edge 5" }] });
    await cli.say("/amend 2 correlates");
    await cli.say("/drop 7");
    expect(await cli.json("proposals")).toEqual({ proposals: [] });
    await cli.say("/supersede 2 with 5 why");
    expect((await cli.failure("say", "/supersede 5 with 2 why")).message).toContain("in a circle");
  });

  test("a name made personal leaves every file, whatever else was waiting", async () => {
    const cli = stage.open();
    const last = (): string => String(cli.events("proposal.opened").at(-1)?.proposal);
    await cli.json(
      "merge",
      await proposing(cli, "gout|related|tea", "chronic gout|related|port", "frost|causes|limp|gout flares"),
    );
    const waiting: string[] = [];
    for (const line of [
      "/renumber 1 after 2",
      "/same-node gout frost",
      "/node tea alias chai",
      "/node tea alias cha",
      "/personal gout @bob",
    ]) {
      await cli.say(line);
      waiting.unshift(last());
    }
    for (const proposal of [...waiting, await proposing(cli, "tea|related|gout attack")])
      await cli.json("merge", proposal);

    expect(cli.git("grep", "-h", "", "main", "--", "map", "registry", "proposals")).not.toMatch(
      /gout|same-as/i,
    );
    expect(cli.git("grep", "-h", "chai", "main", "--", "registry")).toContain('["cha","chai"]');
    expect((await cli.failure("say", "/draft as mine\nMy gout is worse.")).message).toContain(
      "personal matter",
    );
    expect(await cli.json("check")).toMatchObject({ ok: true });
  });

  test("an edge whose only source is retracted is not recalled, and its source can still be read", async () => {
    const cli = stage.open({
      scribe: (call) => ({
        json: {
          edges: [
            {
              evidence: numbersOf(call, FACT),
              subject: "mulch",
              operator: "related",
              object: "moisture",
              mechanism: null,
            },
          ],
        },
      }),
    });
    await cli.json("merge", String((await cli.say(QUESTION)).proposal));
    await cli.say("/retract mulch.md invented");
    await mergeLast(cli);
    expect(await cli.json("search", "mulch", "--in", "map")).toEqual({ hits: [] });
    expect(await cli.text("map", "read", "1")).toMatch(
      /slows evaporation\.\n> — Mulch in dry summers \(retracted\)/,
    );
  });

  test("there is a position between any two", () => {
    const taken: string[] = [];
    for (let count = 0; count < 9; count++) taken.push(seqAfter("000042", taken) ?? "");
    expect([...taken, "000043", "000042"].sort(compareSeq)).toEqual([
      "000042",
      ...taken.toReversed(),
      "000043",
    ]);
    expect(seqAfter("000042", taken)).toBeNull();
  });
});

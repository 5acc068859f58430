import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import type { ListedRadius } from "../../../src/features/curation/blast-radius.ts";
import type { Neighbourhood, Path } from "../../../src/features/map/explore.ts";
import type { Reading } from "../../../src/features/map/read.ts";
import type { ListedDisagreement, Spans } from "../../../src/features/map/surveys.ts";
import { folder } from "../../base/git/scratch.ts";
import type { Cli } from "../../support/cli.ts";
import { drafts, FACT, numbersOf, stageFor } from "../../support/stage.ts";

const PERSONAL = /migraine|aura/i;
const AWKWARD = 'rock <&"> ]; end';

describe("asking the map", () => {
  const stage = stageFor();
  let cli: Cli;
  let early = "";
  const mergeLast = (): Promise<unknown> =>
    cli.json("merge", String(cli.events("proposal.opened").at(-1)?.proposal));
  const propose = async (person: string, ...edges: string[]): Promise<void> => {
    cli.git("config", "user.name", person);
    stage.players.scribe = (call) => ({
      json: {
        edges: drafts(...edges).map((edge) => Object.assign({}, edge, { evidence: numbersOf(call, FACT) })),
      },
    });
    await cli.say("Mulch, frost and soil.");
  };
  const approve = async (command: string): Promise<void> => {
    await cli.say(command);
    await mergeLast();
  };
  /** Changes a node's file as its owner would, by hand. */
  const edit = (code: string, from: RegExp, to: string): void =>
    cli.amend(cli.git("ls-files", `registry/*/${code}.yml`).trim(), from, to);
  const around = async (...args: string[]): Promise<string[]> =>
    (await cli.json<Neighbourhood>("map", "neighbours", ...args)).neighbours.map(
      ({ direction, edge, to, distance }) => `${direction} ${edge.operator} ${to} ${distance}`,
    );
  const path = (...args: string[]): Promise<Path> => cli.json("map", "path", ...args);
  const disagreements = async (): Promise<ListedDisagreement[]> =>
    (await cli.json<{ disagreements: ListedDisagreement[] }>("map", "disagreements")).disagreements;

  beforeAll(async () => {
    cli = stage.open();
    await propose("Ada", "clay|subset|soil", "soil|subset|ground", "migraine|causes|frost|aura");
    await mergeLast();
    early = cli.git("rev-parse", "main").trim();
    await propose(
      "Bob",
      "frost|correlates|earth",
      "tillage|causes|rock|migraine-relief",
      "tillage|contradicts|clay",
    );
    await mergeLast();
    await propose("Ada", "rock|contradicts|tillage", "migraine|related|tea", "rock|related|frost");
    await cli.say("/drop 7 no");
  });

  test("neighbours follow a symmetric edge either way, and a transitive one onward", async () => {
    expect(await around("clay")).toEqual([
      "out subset soil 1",
      "both contradicts tillage 1",
      "out subset ground 2",
    ]);
    expect(await around("ground")).toEqual(["in subset soil 1", "in subset clay 2"]);
    expect(await around("clay", "--operator", "contradicts")).toEqual(["both contradicts tillage 1"]);
    const drawn = (await cli.say("/map Clay")).reply?.text;
    expect(drawn).toContain("clay is a kind of ground, by way of soil (edge 2)");
    expect(drawn).toMatch(/```mermaid\nflowchart LR\n {2}n0\["clay"\]/);
  });

  test("a path keeps to the arrows, and says what follows from it", async () => {
    expect(await cli.text("map", "path", "clay", "ground")).toContain(
      "It follows that clay is a kind of ground, by edges 1 and 2.",
    );
    expect(await path("tillage", "ground")).toMatchObject({ steps: { length: 3 }, implies: [] });
    expect((await path("ground", "clay")).steps).toBeNull();
    expect(await path("ground", "clay", "--any-direction")).toMatchObject({
      steps: { length: 2 },
      implies: [],
    });
  });

  test("twins are one node from the merge on, and two at an earlier commit", async () => {
    const before = cli.git("rev-parse", "main").trim();
    await approve("/same-node earth ground");
    expect((await path("clay", "frost")).steps?.map(({ to }) => to)).toEqual(["soil", "ground", "frost"]);
    expect((await path("clay", "frost", "--as-of", before)).steps).toBeNull();
    expect(await around("clay", "--as-of", early)).toEqual(["out subset soil 1", "out subset ground 2"]);
    expect(await cli.text("map", "search", "tillage", "--as-of", early)).toContain("No edge");
    expect(await cli.text("map", "search", "tillage")).toContain("Edge 6");
  });

  test.each(
    [
      ["neighbours", "clay", "--as-of", "record"],
      ["neighbours", "clay", "--as-of", "no such commit"],
      ["neighbours", "clay", "--operator", "loves"],
      ["neighbours", "tea"],
      ["read", "9"],
      ["read", "clay"],
      ["read", "--personal", "--as-of", "main"],
      ["blast-radius", "99"],
    ].map((args) => ({ args })),
  )("bad input is refused: $args", async ({ args }) => {
    expect((await cli.failure("map", ...args)).exit).toBe(2);
  });

  test("span ranks by Dewey distance, and counts what it cannot rank", async () => {
    for (const [code, dewey] of Object.entries({ clay: "553.61", soil: "631.4", earth: "100" }))
      edit(code, /$/, `dewey: "${dewey}"\n`);
    const { edges, unranked } = await cli.json<Spans>("map", "span");
    expect(edges.map(({ seq, span }) => [Number(seq), span])).toEqual([
      [2, 531.4],
      [1, 77.79],
    ]);
    expect(unranked).toBe(4);
  });

  test("each export escapes a label in its own way", async () => {
    edit("rock", /^label: .*/m, `label: ${JSON.stringify(AWKWARD)}`);
    const exported = (format: string): Promise<string> => cli.text("map", "export", "--format", format);
    expect(await exported("mermaid")).toContain('["rock #60;#38;#34;#62; #93;#59; end"]');
    expect(await exported("graphml")).toContain(">rock &#60;&#38;&#34;&#62; ]; end</data>");
    expect(JSON.parse(await exported("json-ld"))["@graph"]).toEqual(
      expect.arrayContaining([
        expect.objectContaining({ "skos:prefLabel": AWKWARD }),
        expect.objectContaining({ "skos:prefLabel": "soil", "skos:broader": ["urn:carrel:node:ground"] }),
        expect.objectContaining({ "skos:prefLabel": "ground", "skos:altLabel": ["earth"] }),
      ]),
    );
  });

  test("a disagreement stands until a side's edge is retracted, which stays readable and is not followed", async () => {
    expect(
      (await disagreements()).map(({ sides }) => sides.map(({ node, person }) => `${node} ${person}`).sort()),
    ).toEqual([["clay Ada", "tillage Bob"]]);
    expect((await cli.say("/disagreements")).reply?.text).toContain("clay came from Ada, in edge 1");
    await approve("/retract 1 It is a mineral");
    expect(await disagreements()).toEqual([]);
    expect(await around("clay")).toEqual(["both contradicts tillage 1"]);
    expect(await cli.text("map", "read", "1")).toMatch(
      /Edge 1 \(retracted\): clay is a kind of soil[\s\S]*It is a mineral/,
    );
    expect((await cli.map()).slice(0, 2).map(({ inForce }) => inForce)).toEqual([false, true]);
  });

  test("a node marked by hand is in no answer, even about a commit from before the mark", async () => {
    expect(await cli.text("map", "read", "--as-of", early)).toMatch(PERSONAL);
    edit("migraine", /$/, 'personal: "bob"\n');
    const questions = [
      ["list"],
      ["read"],
      ["search", "frost", "migraine"],
      ["neighbours", "frost"],
      ["neighbours", "migraine"],
      ["path", "migraine", "frost"],
      ...["mermaid", "graphml", "json-ld"].map((format) => ["export", "--format", format]),
    ];
    for (const question of questions) {
      for (const manner of [["--json"], ["--as-of", "main~1"]]) {
        const { stdout, stderr } = await cli.run("map", ...question, ...manner);
        expect(stdout + stderr).toMatch(/frost|no node by/);
        expect(stdout + stderr).not.toMatch(PERSONAL);
      }
    }
    expect((await cli.say("/map frost")).reply?.text).not.toMatch(PERSONAL);
    expect((await cli.failure("map", "blast-radius", "migraine")).message).not.toMatch(PERSONAL);
  });

  test("the blast radius gives a personal edge by its number alone", async () => {
    const radius = await cli.json<ListedRadius>("map", "blast-radius", "mulch.md");
    expect(radius.personal).toEqual(["000003", "000005", "000008"]);
    expect(radius.edges.map(({ seq }) => Number(seq))).toEqual([1, 2, 4, 6, 9]);
    expect(await cli.text("map", "blast-radius", "mulch.md")).toContain(
      "Edge 8: a personal matter (waiting)",
    );
  });

  test("decoding shows nothing unless it is recorded", async () => {
    const { edges } = await cli.json<Reading>("map", "read", "--personal", "--reason", "He asked");
    expect(edges.map(({ seq, status }) => `${Number(seq)} ${status}`)).toEqual([
      "3 in-force",
      "5 in-force",
      "8 waiting",
    ]);
    expect(cli.events("personal.decoded")).toMatchObject([
      { edges: edges.map(({ hash }) => hash), reason: "He asked", actor: { name: "Ada" } },
    ]);
    expect(await cli.text("map", "read", "--personal", "8")).toMatch(/migraine is related to tea\n\n> \w/);

    const home = join(folder(), "home.git");
    cli.git("clone", "--bare", ".", home);
    cli.git("remote", "add", "origin", home);
    cli.git("remote", "set-url", "--push", "origin", join(folder(), "gone.git"));
    expect(await cli.text("map", "list")).toContain("soil");
    const refused = await cli.run("map", "read", "--personal", "3");
    expect(refused).toMatchObject({ code: 1, stdout: "" });
    expect(refused.stderr).not.toMatch(PERSONAL);
  });
});

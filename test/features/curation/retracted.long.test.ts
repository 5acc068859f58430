import { describe, expect, test } from "vitest";
import { Cli, folderOf } from "../../support/cli.ts";
import { FACT, material, NOTES, QUESTION, scribing, stageFor } from "../../support/stage.ts";
import { benchFor } from "../../support/workbench.ts";
import { catalogues, crossrefWork } from "../holdings/identify/catalogues.ts";

const REASON = "The plots never existed";
const PAPER = `---\ntitle: Ninety Years of Northern Tides\nauthors: [Ada Reed, Bo Lund]\nyear: 2019\njournal: Shore\nvolume: 12\npages: 1-9\ndoi: 10.5555/tide.12\n---\n\nThe spring range at the northern gauges has widened by a hand since records began.\n`;

async function mergeLast(cli: Cli): Promise<void> {
  await cli.json("merge", String(cli.events("proposal.opened").at(-1)?.proposal));
}

async function retract(cli: Cli, work: string): Promise<void> {
  await cli.say(`/retract ${work} ${REASON}`);
  await mergeLast(cli);
}

describe("after a source is retracted", () => {
  const stage = stageFor({ ...NOTES, "tides.md": PAPER });
  const scribe: typeof stage.players.scribe = (call) => {
    const { json } = scribing("mulch|related|moisture")() as { json: { edges: object[] } };
    const evidence = [...material(call).matchAll(/^\{(\d+)\} Mulch keeps/gm)].map(([, n]) => Number(n));
    return { json: { edges: json.edges.map((edge) => ({ ...edge, evidence })) } };
  };

  test("its edge, its citation and its score are marked, and it is still listed", async () => {
    const cli = stage.open({ scribe });
    const { conversation } = await cli.say(QUESTION);
    await mergeLast(cli);
    const views = [
      ["map", "list"],
      ["map", "read"],
      ["map", "neighbours", "mulch"],
      ["map", "path", "mulch", "moisture"],
      ["--json", "map", "list"],
      ...["mermaid", "graphml", "json-ld"].map((format) => ["map", "export", "--format", format]),
      ["export", conversation],
      ["export", "bibtex"],
      ["export", "csl-json"],
      ["search", "dry summers", "--in", "store"],
      ["--json", "search", "evaporation", "--in", "transcript"],
      ["findings"],
    ];
    for (const view of views) expect(await cli.text(...view), view.join(" ")).not.toContain("retracted");
    await retract(cli, "mulch.md");
    for (const view of views) expect(await cli.text(...view), view.join(" ")).toContain("retracted");

    expect(await cli.map()).toMatchObject([{ lostEvidence: "retracted", inForce: true }]);
    expect(await cli.text("export", conversation)).toContain("~~100%~~");
    expect(await cli.json("search", "mulch.md", "--in", "store")).toMatchObject({
      hits: [],
      retracted: [{ title: "Mulch in dry summers", date: "2026-01-02", reason: REASON }],
    });
    expect((await cli.say("/holdings")).reply?.text).toContain(`retracted on 2026-01-02: ${REASON}`);
    expect(cli.events("finding.raised").filter(({ kind }) => kind === "evidence-lost")).toHaveLength(1);

    const bench = await benchFor(cli);
    try {
      const work = /\/works\/\w+/.exec(await bench.page("/holdings?flag=retracted"))?.[0] ?? "";
      expect(await bench.page(work)).toMatch(
        /1 of 1 edges.*href="\/map\/edges\/1">[^<]*\(evidence retracted\)/s,
      );
      expect(await bench.page(`/c/${conversation}`)).toContain("<s>100%</s>");
      expect(await bench.page("/map")).toContain("†</b> evidence retracted");
      expect(await bench.page("/map?q=mulch")).toContain("†</b> evidence retracted");
      for (const path of ["/holdings", "/holdings?q=summers", "/map/edges/1"])
        expect(await bench.page(path), path).toContain(REASON);
    } finally {
      await bench.close();
    }

    stage.players = { performer: () => ({ text: "I cannot say." }) };
    await cli.say("Is mulch related to moisture?", conversation);
    const given = material(stage.calls("performer").at(-1));
    expect(given).toContain("has since been retracted");
    expect(given).not.toContain("Edge 1");
    expect(await cli.json("check")).toEqual({ ok: true, faults: [] });
  });

  test("an old reply that gave such an edge by its number is marked", async () => {
    const cli = stage.open({ scribe });
    await cli.say(QUESTION);
    await mergeLast(cli);
    stage.players = { performer: () => ({ text: "Your edge 1 says so." }) };
    const { conversation } = await cli.say("Is mulch related to moisture?");
    expect(await cli.text("export", conversation)).not.toContain("retracted");
    await retract(cli, "mulch.md");
    expect(await cli.text("export", conversation)).toContain("retracted");
  });

  test("a waiting edge that rested on it is merged only after a warning", async () => {
    const cli = stage.open({ scribe });
    const proposal = String((await cli.say(QUESTION)).proposal);
    await retract(cli, "mulch.md");
    expect(await cli.text("proposals", proposal)).toContain("Edge 1 has no evidence left");
    expect((await cli.failure("merge", proposal)).message).toContain("Edge 1 has no evidence left");
    expect(await cli.map()).toEqual([]);
    await cli.json("merge", proposal, "--anyway");
    expect(await cli.map()).toMatchObject([{ lostEvidence: "retracted" }]);
  });

  test("the blast radius has each draft that quotes or cites it, and no other", async () => {
    const cli = stage.open();
    const drafts = {
      quoted: "Some say that “the northern gauges has widened … since records began”.",
      block: "It is said:\n\n> The spring range at the\n> northern gauges has widened",
      dated: "The sea is changing (Reed & Lund, 2019, p. 3).",
      titled: "See Ninety years of northern tides for more.",
      doi: "The sea is changing (https://doi.org/10.5555/TIDE.12).",
      other: `Reed (2004) and Lund (2019) doubt it, as does doi:10.5555/tide.123. "${FACT}".`,
    };
    for (const [name, text] of Object.entries(drafts)) await cli.say(`/draft as ${name}\n${text}`);
    const filed = cli.events("artifact.proposed") as { sources: { cited?: string[] } }[];
    expect(filed.map(({ sources }) => sources.cited?.length)).toEqual([1, 1, 1, 1, 1, 1]);
    const leaning = async (work: string): Promise<string[]> =>
      (await cli.json<{ artifacts: { name: string }[] }>("map", "blast-radius", work)).artifacts
        .map(({ name }) => name)
        .sort();
    expect(await leaning("tides.md")).toEqual(["block", "dated", "doi", "quoted", "titled"]);
    expect(await leaning("mulch.md")).toEqual(["other"]);

    await cli.add(
      { "later.md": "---\ntitle: Doubts\nauthors: [Ada Reed]\nyear: 2004\n---\n\nI doubt it all.\n" },
      "--merge",
    );
    expect(await leaning("later.md")).toEqual(["other"]);
    expect(await cli.json("check")).toEqual({ ok: true, faults: [] });
  });
});

describe("a journal retracts a paper later", () => {
  const crossref = catalogues();
  const update = (type: string, year: number): object => ({
    DOI: `10.5555/${type}`,
    type,
    source: "retraction-watch",
    updated: { "date-parts": [[year, 2, 3]] },
  });

  test("maintain asks again each month, only with look-ups on, and proposes it once", async () => {
    const cli = new Cli(folderOf({}), crossref.env);
    await cli.json("init", ".");
    await cli.add({ "tides.md": PAPER }, "--merge");
    const maintain = async (day: string): Promise<string> => {
      cli.time = `2026-${day}T00:00:00Z`;
      return (await cli.run("maintain")).stdout;
    };
    await maintain("01-03");
    expect(crossref.requests).toEqual([]);

    cli.amend("carrel.yml", "look-ups: false", "look-ups: true");
    crossref.replies = [{ status: 400, body: "" }];
    expect(await maintain("01-04")).toContain("no answer about 1 DOI");
    crossref.replies = [
      crossrefWork({ "updated-by": [update("retraction", 2020), update("reinstatement", 2021)] }),
    ];
    expect(await maintain("01-04")).toContain("No new retraction");
    crossref.replies = [
      crossrefWork({ "updated-by": [update("correction", 2025), update("retraction", 2026)] }),
    ];
    await maintain("01-20");
    expect(crossref.requests).toEqual(Array(2).fill("/works/10.5555%2Ftide.12"));

    expect(await maintain("02-10")).toContain("as retracted: see proposal 2");
    expect(await cli.text("proposals", "2")).toContain("retracted on 2026-02-03");
    const kept = cli.fork(crossref.env);
    await cli.json("merge", "2");
    expect(await cli.text("search", "Reed 2019")).toContain("Crossref reports");
    expect(await cli.json("check")).toEqual({ ok: true, faults: [] });

    kept.time = "2026-04-01T00:00:00Z";
    await kept.json("reject", "2", "--reason", "I study retractions");
    expect((await kept.run("maintain")).stdout).toContain("No new retraction");
    expect(kept.events("retraction.proposed")).toHaveLength(1);
  });
});

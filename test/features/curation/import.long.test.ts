import { beforeAll, describe, expect, test } from "vitest";
import type { MapImport } from "../../../src/features/curation/import/import.ts";
import type { FiledEdge, Pin } from "../../../src/kernel/map/filing.ts";
import type { Renderer } from "../../../src/kernel/map/renderers/renderer.ts";
import { V1 } from "../../../src/kernel/map/renderers/v1.ts";
import { V2 } from "../../../src/kernel/map/renderers/v2.ts";
import { edgeEnd, edgeHash } from "../../../src/kernel/map/tuple.ts";
import { LEGEND } from "../../kernel/map/legend.ts";
import { newestPull } from "../../kernel/proposals/pulls.ts";
import { useScene } from "../../kernel/reconciler/scene.ts";
import { Cli, type Files, folderOf } from "../../support/cli.ts";

const LONG =
  "ice-takes-more-room-than-the-water-from-which-it-froze-and-so-pushes-the-walls-of-each-pore-apart-a-little-further";

const named = (seq: number, meaning: string): string =>
  `${seq} 20200304T050607Z ${meaning}`.replaceAll(" ", "_._");

function edge(seq: number, meaning: string): FiledEdge {
  const [subject = "", operator = "", object = "", mechanism = null] = meaning.split(" ");
  return {
    tuple: { subject, operator, object, mechanism },
    seq: String(seq).padStart(6, "0"),
    filed: "2020-03-04T05:06:07Z",
    pointers: ["turn:t1#0-5", `doc:${"a".repeat(64)}#1-2`],
  };
}

function written(
  renderer: Renderer,
  one: FiledEdge,
  veiled: boolean = false,
  retype = (body: string): string => body,
): Files {
  const { path, body } = renderer.render(one, LEGEND, veiled);
  return { [path]: retype(body) };
}

const pinOf = ({ seq, filed, tuple }: FiledEdge): Pin => ({ seq, filed, hash: edgeHash(tuple, LEGEND) });
const importing = (cli: Cli, files: Files): Promise<MapImport> =>
  cli.json("map", "import", folderOf(files), "--reason", "From my old map");

describe("importing edge files", () => {
  const [old, better] = [edge(20, "frost correlates cracking"), edge(21, `frost causes cracking ${LONG}`)];
  const pins = [pinOf(better), pinOf(old)];
  const GOOD: Files = {
    [named(2, "espresso SUBSET coffee.txt")]: "",
    [named(3, "Caffeine → sleep-latency BECAUSE adenosine-blockade").replaceAll("_._", " _._ ")]:
      "Seen in my diary.\r\n",
    [`${named(4, "cafe\u0301 rt talk shared-tables")} (1).md`]: "",
    [named(5, "talk Related café because shared-tables.txt")]: "",
    [named(6, "espresso related coffee.txt")]: "",
    [named(7, "2 supersedes 6.txt")]: "",
    ...written(V2, old, false, (body) => `\ufeff${body.replaceAll("\n", "\r\n")}`),
    ...written(V2, better, false, (body) => body.replace(/@.*\n/g, "")),
    ...written(V2, {
      ...edge(22, `${edgeEnd(pinOf(better).hash)} supersedes ${edgeEnd(pinOf(old).hash)}`),
      pins,
    }),
    ...written(V2, edge(23, "咖啡因 correlates 失眠"), false, () => ""),
    ...written(V1, edge(24, `thaw causes flooding ${LONG}`)),
    ...written(V2, edge(25, "migraine correlates coffee"), true),
    ...written(V1, edge(26, "divorce causes migraine worry"), true),
  };
  const BAD: [Files, string][] = [
    [{ "notes.txt": "" }, "does not begin"],
    [{ [named(30, "tea LOVES milk.txt")]: "" }, "not in the legend"],
    [{ [named(31, "tea RT Tea.txt")]: "" }, "to itself"],
    [{ [named(32, "tea RT milk.docx")]: "" }, "extension"],
    [{ [named(33, "tea RT milk.txt")]: Buffer.from([0, 1, 2, 3, 0, 0, 4]) }, "not text"],
    [{ [named(34, "2 SUPERSEDES 99.txt")]: "" }, "not among these files"],
    [{ [named(35, "6 SUPERSEDES 2.txt")]: "" }, "in a ring"],
    [{ [named(36, "2 SUPERSEDES 31.txt")]: "" }, "was refused"],
    [written(V2, edge(37, `rain causes mud ${LONG}`), false, () => ""), "was cut"],
    [written(V2, edge(38, "rain related mud"), false, (body) => body.replace("mud", "sun")), "the same edge"],
    [written(V2, edge(39, "espresso related talk"), true), "/personal"],
  ];
  let cli: Cli;
  let first: MapImport;
  beforeAll(async () => {
    cli = await Cli.holding();
    first = await importing(cli, Object.assign({}, GOOD, ...BAD.map(([files]) => files)));
  });

  test("each bad file is named with its reason", () => {
    const expected = BAD.map(([files, note]) =>
      expect.objectContaining({
        name: Object.keys(files)[0]?.split("/").at(-1),
        note: expect.stringContaining(note),
      }),
    );
    const refused = first.files.filter(({ outcome }) => outcome === "refused");
    expect(refused).toEqual(expect.arrayContaining(expected));
    expect(refused).toHaveLength(BAD.length);
  });

  test("a repeat adds nothing, and names the proposal that waits", async () => {
    const before = cli.git("rev-parse", "record");
    const again = await importing(cli, GOOD);
    expect(new Set(again.files.map(({ outcome }) => outcome))).toEqual(new Set(["duplicate"]));
    expect([again.proposal, cli.git("rev-parse", "record")]).toEqual([first.proposal, before]);
  });

  test("the rest merge, point to their files, supersede as they did, and stay personal", async () => {
    expect(await cli.map()).toEqual([]);
    await cli.json("merge", String(first.proposal));
    expect(await cli.json("check")).toEqual({ ok: true, faults: [] });
    const graph = await cli.json<{ text: string }>("map", "export", "--format", "json-ld");
    const edges = await cli.map();
    const meanings = edges.map(({ subject, operator, object, mechanism }) =>
      [subject, operator, object, mechanism ?? []].flat().join(" "),
    );
    expect(meanings).toEqual(
      expect.arrayContaining([
        "espresso subset coffee",
        "caffeine causes sleep-latency adenosine-blockade",
        "café related talk shared-tables",
        `frost causes cracking ${LONG}`,
        "咖啡因 correlates 失眠",
        `thaw causes flooding ${LONG}`,
      ]),
    );
    expect(await cli.json("map", "path", "cracking", "frost")).toMatchObject({ steps: null });
    expect(await cli.json("map", "path", "coffee", "espresso")).toMatchObject({ steps: null });
    const { pointers = [] } = edges.find(({ subject }) => subject === "caffeine") ?? {};
    expect(await cli.text("show", ...pointers)).toBe(`${Object.keys(GOOD)[1]}\n\nSeen in my diary.\r\n`);
    expect(edges.flatMap((one) => one.pointers).filter((pointer) => pointer.startsWith("doc:"))).toEqual([]);
    const onMain = cli.git("log", "-p", "main", "--", "map", "registry", "proposals");
    expect(onMain + graph.text + meanings.join()).not.toMatch(/migraine|divorce|worry/);
    expect(await cli.text("map", "read", "--personal", "--reason", "to see")).toContain("divorce");
  });

  test("numbers such as 003-1 and names that end in SUPERSEDES are taken, and keep their times", async () => {
    const fresh = await Cli.holding();
    const names = [
      "003 _._ 2019-05-01T10-30-00Z _._ salt _._ RT _._ thirst",
      "003-1 _._ 2019-05-02 _._ sugar _._ RT _._ thirst",
      "004 _._ 20190503T1015 _._ salt _._ CAUSES _._ thirst _._ BECAUSE _._ osmosis _._ SUPERSEDES _._ 003",
      "005 _._ 2019-05-04 _._ sugar _._ CORRELATES _._ decay",
      "006 _._ 2019 spring _._ decay _._ SUPERSEDES _._ 003-1",
      "007 _._ 2019-05-06 _._ wind _._ RT _._ waves _._ SUPERSEDES _._ 099",
    ];
    const files = Object.fromEntries(names.map((name) => [`${name}.txt`, ""]));
    const made = await importing(fresh, files);
    expect(made.files.map(({ outcome }) => outcome)).toEqual(names.map(() => "proposed"));
    expect(made.files.at(-1)?.note).toContain("supersedes nothing");
    await fresh.json("merge", String(made.proposal));
    const edges = (await fresh.map()).filter(({ operator }) => operator !== "supersedes");
    expect(edges.map(({ originalTime, inForce }) => [originalTime, inForce])).toEqual([
      ["2019-05-01T10:30:00Z", false],
      ["2019-05-02", false],
      ["2019-05-03T10:15:00", true],
      ["2019-05-04", true],
      ["2019-05-06", true],
    ]);
    expect(await fresh.text("map", "list")).toContain(`dated 2019 spring, imported ${fresh.time}`);
    expect((await importing(fresh, files)).proposal).toBeNull();
    expect(await fresh.json("check")).toEqual({ ok: true, faults: [] });
  });

  test("what was rejected does not return in other words", async () => {
    const { proposal } = await importing(cli, { [named(1, "moon CAUSES madness BECAUSE tides")]: "" });
    await cli.json("reject", String(proposal), "--reason", "No");
    const { code, stdout } = await cli.run(
      "map",
      "import",
      folderOf({ [named(1, "moon CAUSES madness BECAUSE light")]: "" }),
      "--reason",
      "Again",
    );
    expect([code, stdout]).toEqual([2, expect.stringContaining("it was rejected here")]);
  });
});

describe("with a forge", () => {
  const scene = useScene();

  test("only an administrator there can import, and the pull request passes its checks", async () => {
    await scene.attend();
    const dir = await scene.hosted.clone();
    const as = (token: string): Cli => new Cli(dir, { GITHUB_SERVER_URL: scene.github.url, GH_TOKEN: token });
    const files = {
      [named(1, "tea RT milk.txt")]: "",
      [named(2, "tea SUBSET milk.txt")]: "",
      [named(3, "2 SUPERSEDES 1.txt")]: "",
      ...written(V2, edge(4, "migraine correlates tea"), true),
    };
    expect(
      await as(scene.bob.token).failure("map", "import", folderOf(files), "--reason", "Mine"),
    ).toMatchObject({ code: "not-allowed", message: expect.stringContaining("bob is not one") });
    expect(await importing(as(scene.ada.token), files)).toMatchObject({
      url: expect.stringContaining("/ada/library/pull/"),
    });
    await scene.attend({ sweep: true });
    const pull = newestPull(scene);
    expect(scene.checksOn(pull)).toMatchObject({ scribe: "success", governance: "success" });
    expect(`${pull.title} ${pull.body}`).not.toMatch(/migraine|6d69677261696e65/);
  });
});

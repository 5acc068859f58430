import { beforeAll, describe, expect, test } from "vitest";
import { Search } from "../../../src/kernel/search/search.ts";
import { Cli, fileOf } from "../../support/cli.ts";
import { opened, propose } from "../../support/mapped-library.ts";

interface Found {
  pointer: string;
  name: string;
  score: number;
}
type Line = [id: string, actor: string, text: string, at?: string];

let empty: Cli;
beforeAll(async () => {
  empty = await Cli.holding();
});

async function hits(cli: Cli, query: string, ...options: string[]): Promise<Found[]> {
  return (await cli.json<{ hits: Found[] }>("search", query, ...options)).hits;
}

async function names(cli: Cli, query: string, ...options: string[]): Promise<string[]> {
  return (await hits(cli, query, ...options)).map(({ name }) => name);
}

/** The letter that begins an id names its conversation. */
async function told(lines: Line[], cli: Cli = empty.fork()): Promise<Cli> {
  const rows = lines.map(([id, actor, text, at = "2025-03-01T10:00:00Z"]) =>
    JSON.stringify({ id, conversation: id[0], actor, at, text }),
  );
  await cli.json("import", fileOf("turns.jsonl", rows.join("\n")));
  return cli;
}

describe("turns", () => {
  const KILN: Line[] = [
    ["a1", "Ines", "The bus was late."],
    ["b1", "Omar", "How hot does the kiln get?"],
    ["a2", "Ines", "The train was late."],
    ["b2", "Ines", "Twelve hundred degrees, at the very most."],
    ["b3", "Omar", "Goodness."],
  ];

  test("an answer is found by the words of its question, in its own conversation", async () => {
    const found = await names(await told(KILN), "Ines kiln");
    expect(found.slice(0, 2).sort()).toEqual(["b1", "b2"]);
  });

  test("a neighbour alone makes no hit, and words that nobody said make none", async () => {
    const cli = await told(KILN);
    expect(await names(cli, "kiln")).toEqual(["b1"]);
    expect(await names(cli, "When did the zeppelin land?")).toEqual([]);
  });

  test("the speaker, the date and words of time choose among like turns", async () => {
    const cli = await told([
      ["a1", "Ines", "Glazed the bowl.", "2025-03-01T10:00:00Z"],
      ["b1", "Omar", "Glazed the bowl.", "2025-03-01T10:00:00Z"],
      ["c1", "Ines", "Glazed the bowl.", "2025-06-02T10:00:00Z"],
      ["d1", "Ines", "Glazed the bowl.", "2025-06-21T10:00:00Z"],
      ["e1", "Ines", "Glazed the bowl two days ago.", "2025-09-01T10:00:00Z"],
      ["f1", "Ines", "Bought clay."],
    ]);
    for (const [query, first] of [
      ["What did Omar glaze?", "b1"],
      ["bowl in June 2025", "c1"],
      ["bowl on 20 June, 2025", "d1"],
      ["bowl June 21st", "d1"],
      ["bowl 2025-06-21", "d1"],
      ["bowl 2025年6月21日", "d1"],
      ["When was the bowl glazed?", "e1"],
      ["What did she buy?", "f1"],
    ])
      expect([query, (await names(cli, query))[0]]).toEqual([query, first]);
    expect(await names(cli, "clay on 39 June 2025, or 2025-19-01")).toContain("f1");
  });

  test.each<[string, string, Line, Line]>([
    [
      "tells, over one that asks",
      "bowl",
      ["a1", "Ines", "Glazed the bowl?"],
      ["b1", "Ines", "Glazed the bowl."],
    ],
    ["names something", "bowl", ["a1", "Ines", "A bowl from clay."], ["b1", "Ines", "A bowl from Kyoto."]],
    ["is by the first person named", "Omar and Ines", ["a1", "Ines", "Glazed."], ["b1", "Omar", "Glazed."]],
  ])("of two like turns, the one comes first that %s", async (_, query, worse, better) => {
    expect(await names(await told([worse, better]), query)).toEqual(["b1", "a1"]);
  });

  test("a turn counts for more in the conversation of the best match, however far from it", async () => {
    const filler = (talk: string): Line[] =>
      Array.from({ length: 15 }, (_, i) => [`${talk}-${i}`, "Omar", "Hm."]);
    const cli = await told([
      ["a1", "Ines", "The bus was late."],
      ["b1", "Ines", "The celadon bowl cracked."],
      ...filler("a"),
      ...filler("b"),
      ["a2", "Ines", "Another bowl."],
      ["b2", "Ines", "Another bowl."],
    ]);
    expect(await names(cli, "celadon bowl")).toEqual(["b1", "b2", "a2"]);
  });

  test("what a withheld turn said has no effect on any score", async () => {
    const results: Found[][] = [];
    for (const secret of ["Was the kiln stolen, the kiln?", "Nothing much."]) {
      const cli = await told(KILN.with(1, ["b1", "Omar", secret]));
      await hits(cli, "kiln");
      await cli.say("/withhold t2 private");
      expect(await names(cli, "kiln stolen")).toEqual([]);
      results.push(await hits(cli, "Ines kiln degrees"));
    }
    expect(results[0]).toHaveLength(3);
    expect(results[0]).toEqual(results[1]);
  });

  test("a personal name raises no neighbour", async () => {
    const cli = await told(KILN);
    await cli.json("merge", await propose(cli, "kiln causes heat"));
    await cli.say("/personal kiln @ines");
    const scoreOfAnswer = async (query: string): Promise<number | undefined> =>
      (await hits(cli, query, "--in", "transcript")).find(({ name }) => name === "b2")?.score;
    expect(await scoreOfAnswer("degrees kiln")).toBe(await scoreOfAnswer("degrees"));
    expect(await scoreOfAnswer("degrees hot")).toBeGreaterThan((await scoreOfAnswer("degrees")) ?? 0);
  });

  test("a decision is found, though it was a command when the index first met it", async () => {
    const cli = empty.fork();
    await opened(cli, async (library) => {
      const actor = { kind: "person", name: "Ines", id: null } as const;
      const heading = { subject: "Decide", actor, reason: "To try it" };
      const found = (): string[] =>
        new Search(library).find("stoneware", "transcript", 5).map(({ id }) => id);
      await library.append(heading, (draft) => {
        const opening = { title: "Clay", template: "default", version: 1, overrides: {} };
        const conversation = draft.conversation(opening, actor);
        draft.turn({ conversation, kind: "command", text: "/decide Stoneware.", actor });
      });
      expect(found()).toEqual([]);
      await library.append(heading, (draft) =>
        draft.add({ type: "sitting.decided", sitting: 1, words: "turn:t1#8-18", actor }),
      );
      expect(found()).toEqual(["t1"]);
    });
  });
});

test("an index that was kept up through changes scores exactly as a rebuilt one", async () => {
  const cli = empty.fork();
  const changes: (() => Promise<unknown>)[] = [
    () => cli.add({ "kiln.md": "# Kilns\n\nA kiln holds heat.\n" }, "--merge"),
    () => cli.add({ "clay.md": "# Clay\n\nHeat turns clay to stone.\n" }, "--merge"),
    () =>
      told(
        [
          ["a1", "Ines", "The kiln is cold."],
          ["a2", "Omar", "No heat?"],
          ["a3", "Ines", "No clay."],
        ],
        cli,
      ),
    () => told([["a1", "Ines", "The kiln has lost its heat."]], cli),
    async () => cli.json("merge", await propose(cli, "kiln causes heat", "heat causes cracks clay-shrinks")),
    async () => cli.amend(cli.git("ls-files", "registry/*/kiln.yml").trim(), "[]", '["clay oven"]'),
    async () =>
      cli.amend(cli.git("grep", "-l", "Kilns", "--", "manifest/works").trim(), "Kilns", "Heat in kilns"),
    () => cli.say("/withhold t2 private"),
    async () => {
      cli.git("rm", cli.git("grep", "-l", "clay-shrinks", "--", "map").trim());
      cli.git("commit", "-m", "Take an edge out", "-m", "Reason: to try it");
    },
  ];
  for (const change of changes) {
    await change();
    await hits(cli, "kiln");
  }
  const rebuilt = cli.copy();
  for (const [scope, count] of Object.entries({ store: 2, transcript: 2, map: 1 })) {
    const kept = await hits(cli, "kiln heat clay", "--in", scope);
    expect(kept).toHaveLength(count);
    expect(kept).toEqual(await hits(rebuilt, "kiln heat clay", "--in", scope));
  }
});

describe("holdings", () => {
  test("each script is searchable, however it is normalised", async () => {
    const cli = empty.fork();
    await cli.add(
      {
        "zh.md": "绿茶含有咖啡因，会影响睡眠。",
        "ja.md": "ねこは窓のそばでパンを食べた。東京の猫です。",
        "ko.md": "카페인은 수면을 방해한다. 물을 마신다.".normalize("NFD"),
        "fr.md": "Une crème brûlée.".normalize("NFD"),
        "vi.md": "Tiếng Việt ở Đà Nẵng.",
      },
      "--merge",
    );
    const queries = {
      "zh.md": ["茶", "睡眠", "咖啡因有什么影响？"],
      "ja.md": ["猫", "東京", "ねこ", "ね", "パン", "ﾊﾟﾝ", "パンとは何ですか", "ねこはどこ"],
      "ko.md": ["수면", "물", "카페인이"],
      "fr.md": ["brûlée", "CREME"],
      "vi.md": ["Việt", "da nang"],
    };
    for (const [name, asked] of Object.entries(queries))
      for (const query of asked.flatMap((one) => [one.normalize("NFC"), one.normalize("NFD")]))
        expect([query, await names(cli, query)]).toEqual([query, [name]]);
    expect(await names(cli, "月亮")).toEqual([]);
  });

  test("a query finds a node's other names, whole, unless the node is personal", async () => {
    const cli = await told([["a1", "Ines", "He had a heart attack."]]);
    await cli.add(
      {
        "plain.md": "Aspirin after heart attacks.",
        "formal.md": "Statins and infarction.",
        "zh.md": "吸烟导致心肌梗死。",
        "apart.md": "An attack on the heart of the city.",
      },
      "--merge",
    );
    await cli.json("merge", await propose(cli, "smoking causes infarction"));
    const inStore = async (query: string): Promise<string[]> =>
      (await names(cli, query, "--in", "store")).sort();
    expect(await inStore("infarction")).toEqual(["formal.md"]);
    cli.amend(cli.git("ls-files", "registry/*/infarction.yml").trim(), "[]", '["heart attack", "心肌梗死"]');

    expect(await inStore("What causes infarctions?")).toEqual(["formal.md", "plain.md", "zh.md"]);
    expect(await inStore("什么是心肌梗死")).toEqual(["formal.md", "plain.md", "zh.md"]);
    expect(await inStore("heart attack")).toContain("formal.md");
    expect(await inStore("heart")).toEqual(["apart.md", "plain.md"]);
    expect(await names(cli, "infarction", "--in", "transcript")).toEqual(["a1"]);

    await cli.say("/personal infarction @ines");
    expect(await inStore("infarction")).toEqual(["formal.md"]);
  });

  test("the offline librarian answers from a source that uses another of a node's names", async () => {
    const cli = empty.fork();
    await cli.add({ "owls.md": "# Owls\n\nMoonlight shortens the hunts of barn owls in winter." }, "--merge");
    await cli.json("merge", await propose(cli, "moonlight causes hunting"));
    cli.amend(cli.git("ls-files", "registry/*/moonlight.yml").trim(), "[]", '["lunar glow", "月光"]');
    for (const question of ["What about lunar glow?", "What about 月光?"])
      expect((await cli.say(question)).reply?.text).toContain("shortens the hunts of barn owls");
  });

  test("one long source does not fill a short list", async () => {
    const cli = empty.fork();
    const paragraph = `The glaze ran, and the glaze set. ${"Nothing else was seen that day. ".repeat(22)}`;
    await cli.add(
      {
        "long.md": `# Diary\n\n${Array(6).fill(paragraph).join("\n\n")}`,
        "short.md": `# Note\n\n${paragraph}`,
      },
      "--merge",
    );
    expect(await names(cli, "glaze", "--limit", "2")).toEqual(["long.md", "short.md"]);
  });
});

import { beforeAll, describe, expect, test } from "vitest";
import { Cli } from "../../support/cli.ts";
import { benchFor } from "../../support/workbench.ts";
import { call, connected } from "../../surfaces/mcp/client.ts";
import { ABSTRACT, LONG, PAPERS } from "./library.ts";

type Read = { work: string; text: string; pointer: string; next: string | null };
type Held = { total: number; works: { files: string[] }[]; undated: number };

let cli: Cli;
beforeAll(async () => {
  cli = await Cli.holding(PAPERS);
});
const read = (...args: string[]): Promise<Read> => cli.json("read", ...args);

describe("read", () => {
  test.each([
    "Vale 2021",
    "Vale et al. (2021)",
    "vale2021",
    "price wool",
    "the wool prices trial",
    "https://doi.org/10.5555/WOOL.1",
    "wool.md",
    "“Wool, frost and price”",
  ])("finds a work as %s", async (name) =>
    expect((await read(name)).work).toContain("Wool, frost and price"),
  );

  test("lists the works when several fit, and says when none does", async () => {
    const { exit, message } = await cli.failure("read", "frost");
    expect(exit).toBe(2);
    for (const name of ["wool.md", "salt.md", "undated.md"]) expect(message).toContain(name);
    expect((await cli.failure("read", "Vale 1999")).message).toContain("holds no work");
    expect((await cli.failure("read", "wool tariffs")).message).toContain(
      "nearest by name: Vale and Reed (2021)",
    );
  });

  test("gives a table, at a pointer to those very bytes", async () => {
    const { text, pointer, next } = await read("wool.md", "--table", "1");
    expect(text).toBe("Table 1. Prices\n\n| year | price |\n| --- | --- |\n| 1890 | 12 |");
    expect([await cli.text("show", pointer), next]).toEqual([text, null]);
    expect((await cli.failure("read", "wool.md", "--table", "2")).message).toContain("Its tables are 1.");
  });

  test("goes by the printed page", async () => {
    const { text } = await read("tides", "--page", "521");
    expect(text).toContain("The ebb left");
    expect(text).not.toContain("The tide rose");
    expect((await cli.failure("read", "tides", "--page", "2")).message).toContain("from 520 to 521");
    expect((await cli.failure("read", "wool.md", "--page", "1")).message).toContain("no page numbers");
  });

  test("gives a long work in parts, with nothing lost or repeated", async () => {
    const parts: string[] = [];
    for (let next: string | null = "Moss 2015"; next; ) {
      const part: Read = await read(next);
      parts.push(part.text);
      next = part.next;
    }
    expect(parts.length).toBeGreaterThan(1);
    expect(parts.join("\n\n").trim()).toBe(LONG.join("\n\n"));
    expect(await cli.text("read", "Moss 2015")).toMatch(/To read on: `carrel read "doc:\w{12}#\d+-\d+"`/);
  });

  test("ends an abstract before the publisher's notices", async () => {
    expect((await read("wool.md", "--section", "abstract")).text).toBe(`## Abstract\n\n${ABSTRACT}`);
  });

  test("has an outline", async () => {
    expect(await cli.json("read", "wool.md", "--outline")).toMatchObject({
      sections: [{ title: "Abstract" }, { title: "Results" }],
      tables: [{ number: "1", caption: "Table 1. Prices" }],
      figures: [],
    });
  });

  test("is the same in a conversation, for an assistant and in the workbench", async () => {
    const copy = cli.fork();
    for (const command of [
      "/read Vale 2021 table 1",
      "/read Vale 2021 —table 1",
      "/read wool.md section Results",
    ])
      expect((await copy.say(command)).reply?.text).toContain("| 1890 | 12 |");
    await connected(copy, async (client) => {
      expect(await call(client, "read", { work: "tides", page: 521 })).toEqual(
        await read("tides", "--page", "521"),
      );
      expect(JSON.stringify(await call(client, "read", { work: "wool.md" }))).not.toContain("hidden remark");
    });
    const bench = await benchFor(copy);
    const pages = [
      await bench.page("/read?work=Vale+2021&table=1&page="),
      await bench.page("/read?work=%3Cb%3Ex"),
    ];
    await bench.close();
    expect(pages[0]).toContain("<td>1890</td>");
    expect(pages[1]).toContain("holds no work <code>&#x3C;b>x</code>");
  });

  test("marks a retracted work for her, and keeps it from an assistant", async () => {
    const copy = cli.fork();
    await copy.say("/retract wool.md The data were invented");
    await copy.json("merge", "2");
    expect((await copy.json<Read>("read", "wool.md")).work).toContain("(retracted)");
    await connected(copy, async (client) => {
      const answer = JSON.stringify(await client.callTool({ name: "read", arguments: { work: "wool.md" } }));
      expect(answer).toContain("was retracted");
      expect(answer).not.toContain("Fleeces");
    });
  });
});

test.each([
  [[], "flock.md salt.md tides.pdf undated.md wool.md", 0],
  [["frost"], "salt.md undated.md wool.md", 0],
  [["--since", "2021"], "salt.md wool.md", 2],
  [["--until", "2015"], "flock.md", 2],
  [["--author", "Vale, N."], "salt.md wool.md", 0],
  [["--author", "Tom Vale"], "", 0],
  [["salt", "--kind", "papers"], "salt.md", 0],
])("holdings %j", async (args, files, undated) => {
  const held = await cli.json<Held>("holdings", ...args);
  expect(
    held.works
      .flatMap((work) => work.files)
      .sort()
      .join(" "),
  ).toBe(files);
  expect([held.total, held.undated]).toEqual([held.works.length, undated]);
});

test("search keeps inside the works that are named", async () => {
  const found = async (...args: string[]): Promise<string[]> =>
    (await cli.json<{ hits: { name: string }[] }>("search", "frost", ...args)).hits.map(({ name }) => name);
  expect(await found("--work", "Reed, 2021")).toEqual(["salt.md"]);
  expect(new Set(await found("--work", "Reed 2021, undated.md"))).toEqual(new Set(["salt.md", "undated.md"]));
  expect((await cli.failure("search", "frost", "--work", "Nobody 1900")).exit).toBe(2);
});

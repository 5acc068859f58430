import { readFileSync } from "node:fs";
import { unzipSync } from "fflate";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { crossref, useWeb } from "../../features/holdings/fetch/web.ts";
import { type Cli, fileOf } from "../../support/cli.ts";
import { type ModelServer, startModelServer } from "../../support/model-server.ts";
import { type Bench, benchFor } from "../../support/workbench.ts";
import { CHAPTER, readingAndRuling, writingLibrary } from "../../support/writing-library.ts";

const KEY = `sk-ant-api03-${"Ab3x".repeat(23)}`;
const web = useWeb();
let server: ModelServer;
let held: Cli;
let bench: Bench;

beforeAll(async () => {
  [server, held] = await Promise.all([startModelServer(readingAndRuling), writingLibrary()]);
});
afterEach(() => {
  server.calls.length = 0;
  return bench.close();
});
afterAll(() => server.close());

async function open(env: Record<string, string> = server.env("anthropic")): Promise<Cli> {
  const cli = held.fork(env);
  bench = await benchFor(cli, 0, { network: web.network });
  return cli;
}

type Fields = Parameters<Bench["post"]>[1];
const posted = async (path: string, fields: Fields): Promise<string> =>
  (await bench.post(path, fields)).text();
const fieldIn = (page: string, name: string): string =>
  new RegExp(`${name}"? ?(?:value)?="([^"]+)"`).exec(page)?.[1] ?? "";

/** The page once its run has ended. */
async function settled(path: string): Promise<string> {
  await bench.page(`${path}/progress`);
  return bench.page(path);
}

async function twice(path: string, fields: Fields): Promise<void> {
  const answers = await Promise.all([bench.post(path, fields), bench.post(path, fields)]);
  expect(answers.map(({ status }) => status)).toEqual([200, 200]);
}

test("a table is paid for once, and only as estimated; a correction is recorded once", async () => {
  const cli = await open();
  const form = { questions: "sample", rows: "named", named: "Ash 2022", name: "trials" };
  for (const [field, value] of Object.entries({ questions: "?", rows: "", named: "Nobody 1999", name: "!" }))
    expect(await posted("/tables", { ...form, [field]: value })).toContain(`data-field="${field}"`);
  const quote = fieldIn(await posted("/tables", form), 'name="quote');
  await bench.post("/tables/fill", { ...form, rows: "all", quote });
  expect(await settled("/tables/trials")).toContain("nothing was spent");
  expect(server.calls).toHaveLength(0);

  await Promise.all([
    twice("/tables/fill", { ...form, quote }),
    cli.json("tabulate", "sample", "--works", "Ash 2022", "--name", "trials", "--yes"),
  ]);
  await settled("/tables/trials");
  await bench.post("/tables/fill", { ...form, quote });
  const table = await settled("/tables/trials");
  expect(table).toMatch(/href="\/passage\?at=doc[^>]+>24 adults<.*1 of 1 rows/s);
  expect([server.calls.length, cli.events("table.changed").length]).toEqual([1, 2]);

  const cell = { work: fieldIn(table, 'name="work'), column: "sample", value: "=25 <b>" };
  await twice("/tables/trials/cell", cell);
  expect(await bench.page("/tables/trials/csv")).toContain(`"'=25 <b> (corrected by`);
  expect(await bench.page("/tables/trials")).not.toContain("<b>");
  await twice("/tables/trials/cell", { ...cell, undo: "yes" });
  expect(await bench.page("/tables/trials/markdown")).toContain("| 24 adults |");
  expect([cli.events("table.changed").length, cli.events("artifact.proposed").length]).toEqual([4, 4]);
  expect(
    await posted("/tables", { questions: "dose", rows: "more", named: "Birk 2022", name: "trials" }),
  ).toMatch(/2 rows and 1 column.*will lose the column “sample”/s);
});

test("an uploaded manuscript is checked with its bibliography, once, after she has seen the cost", async () => {
  const cli = await open();
  const text = "Bark tea helps \\<b>everyone to sleep [@tea].";
  const bib = "@article{tea, title={A trial of bark tea for sleep}}";
  const form = new FormData();
  form.append("files", new File([text], "a.md"));
  form.append("files", new File([bib], "a.bib"));
  const path = new URL((await bench.post("/manuscript", form)).url).pathname;
  const told = await settled(path);
  expect(told).toContain("takes 1 call");
  expect(server.calls).toHaveLength(0);

  const file = fileOf("a.md", text.replace("[@tea]", "(Ash 2022)"));
  await twice(path, { quote: fieldIn(told, 'name="quote') });
  const report = await settled(path);
  expect(report).toMatch(/1\. Overstated.*href="\/passage\?at=doc.*1 of 1 sentences/s);
  expect(report).not.toContain("<b>everyone");
  expect(await bench.page(`${path}/report`)).toContain("**1. Overstated:**");
  const saved = await bench.page(`${path}/report`);
  await bench.close();
  bench = await benchFor(cli);
  expect(await bench.page("/manuscript")).toMatch(new RegExp(`href="${path}">a\\.md</a>.*checked`));
  expect(await bench.page(path)).toMatch(/was made on.*1\. Overstated.*href="\/passage\?at=doc/s);
  expect(await bench.page(`${path}/report`)).toBe(saved);
  await bench.post(path, { quote: "" });
  expect(await settled(path)).toContain("1. Overstated");
  expect(server.calls).toHaveLength(1);
  await Promise.all([1, 2].map(() => cli.json("verify", "--file", file, "--yes")));
  expect(server.calls).toHaveLength(2);

  expect(await posted("/manuscript", new FormData())).toContain('data-field="files"');
  expect(await bench.page("/manuscript/gone")).toMatch(/Proposals <span.*not paid for twice.*Go to your/s);
});

test("a draft is exported with its warnings, and not at all once it is withheld", async () => {
  const cli = await open({});
  const bytesIn = (page: string): Buffer => Buffer.from(fieldIn(page, "data-bytes"), "base64");
  const exported = (fields: Fields): Promise<string> => posted("/drafts/chapter/export?v=1", fields);
  const word = await exported({ format: "docx", style: "chicago" });
  expect(word).toMatch(/chapter-v1\.docx.*2 warnings.*nobody1999/s);
  expect(Buffer.from(unzipSync(bytesIn(word))["word/document.xml"] ?? []).toString()).toContain("Ash 2022");
  const files = unzipSync(bytesIn(await exported({ format: "latex", style: "" })));
  expect(Object.keys(files).sort()).toEqual(["chapter-v1.bib", "chapter-v1.tex"]);
  for (const format of ["markdown", "html", "bibtex"])
    expect(bytesIn(await exported({ format, style: "apa" })).toString()).toContain("bark tea");
  for (const [style, expected] of [
    [readFileSync("styles/vancouver.csl", "utf8"), "mine.csl"],
    ["<p/>", 'data-field="csl"'],
  ] as const) {
    const form = new FormData();
    for (const [name, value] of Object.entries({
      format: "pandoc",
      style: "own",
      csl: new File([style], "mine.csl"),
    }))
      form.append(name, value);
    expect(await exported(form)).toContain(expected);
  }
  expect(await exported({ format: "docx", style: "styles/apa.csl" })).toContain('data-field="style"');
  expect(await bench.page("/drafts/chapter/statement")).not.toContain("carrel check");
  expect(await bench.page("/drafts/chapter/statement.md")).toContain("How to verify the record");
  expect(await bench.page("/exports")).toMatch(/action="\/holdings\/export".*value="ris"/s);
  expect(await bench.page("/holdings/export?format=ris&tag=")).toContain("Birch sap");
  expect(await bench.page("/exports/map?format=graphml")).toContain("<graphml");

  const check = new URL((await bench.post("/manuscript", { draft: "chapter v1" })).url).pathname;
  const words = CHAPTER.slice(0, 25);
  expect(await settled(check)).toContain(words);
  await cli.say("/withhold t1 private", "c1");
  for (const path of ["/drafts/chapter", "/drafts/chapter/statement", check, `${check}/report`])
    expect(await bench.page(path)).not.toContain(words);
  expect(await exported({ format: "markdown" })).toContain("withdrawn");
  expect(await bench.page("/manuscript")).not.toContain(check);
  expect(await bench.page("/passage?at=turn:t1")).not.toContain(words);
});

test("a table that was asked for in a turn is withheld with it, even after she has gone on with it and added to it", async () => {
  const cli = await open();
  const { conversation } = await cli.say("/tabulate dose --works all --name doses --yes");
  for (const change of [{}, { questions: "dose\nsample" }]) {
    const form = { name: "doses", rows: "same", ...change };
    await bench.post("/tables/fill", {
      ...form,
      quote: fieldIn(await posted("/tables", form), 'name="quote'),
    });
    expect(await settled("/tables/doses")).toContain(">2 mg<");
  }
  await cli.say("/withhold t3 private", conversation);
  for (const path of ["/tables", "/tables/doses", "/tables/doses/csv", "/tables/doses/markdown"])
    expect(await bench.page(path), path).not.toMatch(/2 mg|· dose/);
});

test("a personal matter is veiled in the catalogue, a table and a check, and the veil is never saved", async () => {
  const cli = await open();
  const work = /href="(\/works\/\w+)">A trial/.exec(await bench.page("/holdings"))?.[1] ?? "";
  await bench.post(`${work}/tag`, { tag: "adults" });
  await bench.post(`${work}/correct`, { abstract: "On adults." });
  await cli.json("tabulate", "sample; adults", "--works", "all", "--name", "trials", "--yes");
  await cli.say("/personal adults @ines");
  await cli.json("say", "Do adults sleep?", "--model", "offline");
  const text = `Bark tea helps adults to sleep, says ${KEY} (Ash 2022).`;
  const check = new URL((await bench.post("/manuscript", { text })).url).pathname;
  await bench.post(check, { quote: fieldIn(await settled(check), 'name="quote') });
  await settled(check);
  const tables = ["/tables", "/tables/trials", "/tables/trials/csv", "/tables/trials/markdown"];
  const holdings = ["/holdings", "/holdings?tag=adults", "/holdings?q=sample", "/holdings/shelves", work];
  for (const path of [...tables, ...holdings, check, `${check}/report`]) {
    const words = (await bench.page(path)).replace(/<[^>]*>/g, " ");
    expect(words, path).toContain("(personal)");
    expect(words.match(/.{0,40}(adults|sk-ant).{0,40}/g), path).toBeNull();
  }
  const turn = `/passage?at=turn:${cli.events("turn.recorded").at(-2)?.turn}`;
  expect(await bench.page(turn)).toContain("cannot show that passage");
  // As with `carrel show`, a source that she opens is shown as it is.
  expect(await bench.page(work.replace("works", "read"))).toContain("24 adults");

  expect(await posted("/tables", { name: "trials", rows: "same" })).toMatch(
    /2 columns\.<\/p>\s*<p>Nothing is left/,
  );
  expect(await posted(`${work}/correct`, { abstract: "All on (personal)." })).toContain(
    'data-field="abstract"',
  );
  await bench.post(`${work}/correct`, { abstract: "On (personal)." });
  await bench.post(`${work}/note`, { note: `Ask with ${KEY}.` });
  const exported = await bench.page("/holdings/export?format=csl-json");
  expect([exported.includes("On adults."), exported.includes(KEY)]).toEqual([true, false]);
});

test("a work on the frontier is proposed once, and only by its identifier", async () => {
  const cli = await open(web.env);
  await bench.page("/frontier");
  await bench.page("/frontier/ranking/progress");
  expect(await bench.page("/frontier")).toMatch(/Turn on look-ups.*Straw mulch.*2 of 2 works/s);
  cli.amend("carrel.yml", "look-ups: false", "look-ups: true");
  web.pages = crossref("10.5555/straw", "Straw mulch slows evaporation from sandy soil");
  const before = cli.events("proposal.opened").length;
  await twice("/frontier", { identifier: "10.5555/straw" });
  expect(await posted("/frontier", { identifier: "10.5555/straw" })).toMatch(/Straw mulch.*waits already/s);
  expect(cli.events("proposal.opened")).toHaveLength(before + 1);
  expect((await bench.post("/frontier", { identifier: "notes.md" })).status).toBe(400);
});

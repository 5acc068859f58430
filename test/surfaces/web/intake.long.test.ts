import { readFileSync } from "node:fs";
import { join } from "node:path";
import { zipSync } from "fflate";
import { afterEach, beforeAll, expect, test } from "vitest";
import { crossref, crossrefItem, json, useWeb } from "../../features/holdings/fetch/web.ts";
import { Cli, type Files } from "../../support/cli.ts";
import { type Bench, benchFor } from "../../support/workbench.ts";

const web = useWeb();
const note = (title: string): string => `# ${title}\n\nThe gauge was read twice a day, for ${title}.\n`;
const JUNK = Buffer.from([0, 1, 2, 3, 0, 255]);
let founded: Cli;
let cli: Cli;
let bench: Bench;

beforeAll(async () => {
  founded = await Cli.holding();
});
afterEach(() => bench.close());

async function open(): Promise<void> {
  cli = founded.fork(web.env);
  cli.network = web.network;
  bench = await benchFor(cli, 0, { network: web.network });
}

async function posted(path: string, fields: Record<string, string> | FormData): Promise<string> {
  return (await bench.post(path, fields)).text();
}

function upload(files: Files): Promise<string> {
  const form = new FormData();
  for (const [name, content] of Object.entries(files))
    form.append("files", new File([Buffer.from(content)], name));
  return posted("/holdings", form);
}

async function titles(): Promise<string[]> {
  return (await cli.json<{ proposals: { title: string }[] }>("proposals")).proposals.map(
    ({ title }) => title,
  );
}

test("uploads that come together each have their own report, and a repeat proposes nothing", async () => {
  await open();
  const tides = { "a.md": note("Tides") };
  const [one, other, again] = await Promise.all([
    upload(tides),
    upload({ "b.md": Buffer.from(`${note("Winds")}Le café était très bon.`, "latin1") }),
    upload(tides),
  ]);
  expect(other).toContain("shelved: Winds; Encoding guessed");
  expect(other).not.toContain("a.md");
  expect(
    [one, again]
      .map((page) => /shelved: Tides|duplicate: it waits already in proposal/.exec(page)?.[0])
      .sort(),
  ).toEqual(["duplicate: it waits already in proposal", "shelved: Tides"]);
  for (const page of [one, again]) expect(page).toContain("Review proposal");
  expect((await titles()).sort()).toEqual([
    "Add 1 file to the holdings: Tides",
    "Add 1 file to the holdings: Winds",
  ]);

  await upload({ "copy.md": note("Tides") });
  const grown = "Add 1 file to the holdings and note 1 duplicate: Tides";
  const number = String((await titles()).indexOf(grown) + 1);
  await cli.json("merge", number);
  expect(cli.git("log", "-1", "--format=%s", "main")).toContain(grown);
  expect(await upload(tides)).toContain("duplicate: held already");
});

test("files in quarantine are not promised to be searchable, in the report or the title", async () => {
  await open();
  const page = await upload({ "a.bin": JUNK });
  expect(page).toContain("1 file: 1 quarantined.");
  expect(page).toContain("none can be searched");
  expect(page).not.toContain("can be searched once");
  expect(await upload({ "a.bin": JUNK })).toContain("in proposal 1, in quarantine");
  const mixed = await upload({ "b.bin": Buffer.concat([JUNK, JUNK]), "c.md": note("It fixes #3 for @ada") });
  expect(mixed).toContain("1 file can be searched once");
  expect(await titles()).toEqual([
    "Quarantine 1 file: a.bin",
    "Add 1 file to the holdings and quarantine 1 file: It fixes 3 for ada; b.bin",
  ]);
  expect(await upload({ "Notes/.DS_Store": JUNK })).toContain("There is no file to add.");
});

test("a folder keeps its shape: a catalogue finds its files, LaTeX is joined, and a ZIP is the same", async () => {
  await open();
  const entry = (key: string, file: string): string =>
    `@article{${key}, title={On ${key}}, author={Reed, Ada}, year=2019, file={${file}}}\n`;
  const files = {
    "Export/all.bib":
      entry("tides", "files/1/text.md") + entry("winds", "files/2/text.md") + entry("reefs", "gone.pdf"),
    "Export/files/1/text.md": note("On tides"),
    "Export/files/2/text.md": note("On winds"),
  };
  const page = await upload(files);
  expect(page).toContain("3 entries: 3 new. 1 has no text");
  expect(page).toContain("Its file “gone.pdf” was not found.");
  expect((await titles())[0]).toMatch(/^Add 3 entries and 2 files to the holdings: “On /);
  const zip = zipSync(
    Object.fromEntries(Object.entries(files).map(([path, text]) => [path, Buffer.from(text)])),
  );
  const zipped = await upload({ "Export.zip": Buffer.from(zip) });
  expect(zipped).toContain("3 entries: 3 unchanged.");
  expect(zipped).toContain("Review proposal 1");
  expect(await titles()).toHaveLength(1);

  const paper = await upload({
    "Estuaries/main.tex":
      "\\documentclass{article}\\title{Silt}\\begin{document}\\maketitle\\input{parts/one}\\end{document}",
    "Estuaries/parts/one.tex": "Silt settles where the river slows.",
  });
  expect(paper).toContain("main.tex.zip");
  expect(paper).toContain("“Estuaries” is offered as a tag for 1 work.");
});

test("nothing is sent until she switches look-ups on; then she finds and adds works, once", async () => {
  await open();
  expect(await posted("/holdings/add", { identifiers: "10.5555/a" })).toContain("Look-ups are off");
  expect(await posted("/holdings/find", { words: "tides" })).toContain("Look-ups are off");
  expect(web.requests).toEqual([]);
  const switchOn = () => posted("/holdings/look-ups", { to: "on" });
  for (const page of await Promise.all([switchOn(), switchOn()])) expect(page).toContain("Look-ups are on");
  expect(cli.git("log", "--format=%s", "main").match(/Switch look-ups on/g)).toHaveLength(1);
  expect(readFileSync(join(cli.dir, "carrel.yml"), "utf8")).toContain("\nlook-ups: true\n");

  const mistaken = await posted("/holdings/add", { identifiers: `10.5555/a ${join(cli.dir, "carrel.yml")}` });
  expect(mistaken).toContain('data-field="identifiers"');
  expect(web.requests).toEqual([]);

  const message = { "total-results": 1200, items: [crossrefItem("10.5555/a", "Tides")] };
  web.pages = { ...crossref("10.5555/a", "Tides"), "/crossref/works?query": json({ status: "ok", message }) };
  const found = await posted("/holdings/find", { words: "tides", most: "40" });
  for (const words of [
    "1 of 1,200 results from Crossref",
    "OpenAlex gave no answer",
    "Show more",
    'value="10.5555/a"',
  ])
    expect(found).toContain(words);
  expect(web.requests.some(({ url }) => url.includes("rows=40"))).toBe(true);

  const add = () => posted("/holdings/add", { identifiers: "doi: 10.5555/a\n10.5555/none" });
  for (const page of await Promise.all([add(), add()])) {
    expect(page).toContain("Review proposal 1");
    expect(page).toMatch(/10.5555\/none<\/code>: Not added/);
  }
  expect(await titles()).toEqual(["Add 1 entry to the holdings: “Tides”"]);
  expect(await posted("/holdings/find", { words: "tides" })).toContain("It waits in");
  await cli.json("check");
});

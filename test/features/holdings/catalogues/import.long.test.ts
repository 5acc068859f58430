import { existsSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { zipSync } from "fflate";
import { beforeAll, expect, test } from "vitest";
import type { Added } from "../../../../src/features/holdings/add.ts";
import { Cli, fileOf, folderOf } from "../../../support/cli.ts";
import { pdfOf } from "../../../support/pdf.ts";
import { PROSE } from "../extract/reading.ts";
import { ZOTERO_BIB, ZOTERO_RDF } from "./exports.ts";

const paper = (title: string, author: string, line = ""): Buffer =>
  pdfOf([`# ${title}\n\n${author}\n\n${line}\n\n## Abstract\n\n${PROSE}`], { info: { Author: author } });
const EXPORT = {
  "My Library.bib": ZOTERO_BIB,
  "files/11/Quill; 2019.pdf": paper("Proof copy", "Anon Typesetter"),
};
const outcomes = ({ entries = [] }: Added): string[] => entries.map(({ outcome }) => outcome);
const works = async (cli: Cli) =>
  (await cli.json<{ works: { title: string; kind: string; tags: string[]; files: string[] }[] }>("holdings"))
    .works;
const item = async (cli: Cli, key: string) =>
  (await cli.json<{ id: string }[]>("export", "csl-json")).find(({ id }) => id === key);
const everything = (cli: Cli): string => cli.git("log", "--all", "-p", "--text");

let empty: Cli;
let imported: Cli;
beforeAll(async () => {
  empty = await Cli.holding();
  imported = empty.fork();
  await imported.add(EXPORT, "--merge", "--no-tags");
});

test("an export comes in with its file, tags and note, and a work without text is never evidence", async () => {
  const cli = imported.fork();
  expect(await works(cli)).toMatchObject([
    { title: "Wool prices in an Upland parish", tags: ["price history", "wool"], files: ["Quill; 2019.pdf"] },
    { title: "The salt road over the northern hills", files: [] },
    { title: "Note on “Wool prices in an Upland parish”", kind: "note" },
  ]);
  expect(await item(cli, "brandt_salt_1987")).toMatchObject({ publisher: "Upland Press" });
  expect(await cli.text("holdings")).toContain("Upland Press · book · no text");
  expect(await cli.text("search", "zymurgical")).not.toContain("Packhorses");
  expect((await cli.failure("read", "Brandt 1987")).message).toContain("has no text of");
  const text = fileOf("paper.md", "Packhorses carried salt over the hills [@brandt_salt_1987].\n");
  expect((await cli.run("verify", "--file", text)).stdout).toContain("has no text to check against");
  expect((await cli.run("check")).code).toBe(0);
});

test("importing again adds only what changed, and undoes nothing that she has done since", async () => {
  const cli = imported.fork();
  await cli.say('/correct "Brandt 1987" title "The salt way" as on its cover');
  await cli.text("merge", "2");
  await cli.text("untag", "wool", "Wool prices in an Upland parish", "--merge");
  const again = await cli.add(EXPORT, "--no-tags");
  expect([again.proposal, ...outcomes(again)]).toEqual([null, "unchanged", "unchanged"]);
  const changed = { ...EXPORT, "My Library.bib": ZOTERO_BIB.replace("Upland Press", "Fell Press") };
  expect(outcomes(await cli.add(changed, "--merge", "--no-tags"))).toEqual(["unchanged", "joined"]);
  expect(await item(cli, "brandt_salt_1987")).toMatchObject({
    title: "The salt way",
    publisher: "Fell Press",
  });
  expect((await works(cli))[0]?.tags).toEqual(["price history"]);
});

test("entries join held works by DOI and by file, never by title alone, and a later file joins its entry", async () => {
  const cli = imported.fork();
  const scan = paper("Untidy scan of a report", "Olaf Berg");
  await cli.add(
    { "a.pdf": paper("Peat", "Nora Vale", "doi:10.5555/peat.7"), "b.pdf": scan },
    "--merge",
    "--no-tags",
  );
  const bib = `@article{vale, title = {Peat and water}, doi = {10.5555/PEAT.7}}
@report{berg, title = {Drains}, file = {b.pdf}}
@book{brandt_salt_1987, title = {Another book altogether}, author = {Brandt, Ivo}, year = 1987}
@book{other, title = {The salt road over the northern hills}, author = {Okoro, Lena}, year = 1987}`;
  const added = await cli.add({ "more.bib": bib, "b.pdf": scan }, "--merge", "--no-tags");
  expect(outcomes(added)).toEqual(["joined", "joined", "new", "new"]);
  expect(added.entries?.[2]?.marks[0]).toContain("Its key belongs to");
  expect(await item(cli, "berg")).toMatchObject({ title: "Drains" });
  const later = await cli.add(
    { "c.pdf": paper("The salt road over the northern hills", "Ivo Brandt") },
    "--merge",
    "--no-tags",
  );
  expect(later.files[0]?.flags).toContain("joins-entry");
  expect(await cli.text("read", "Brandt salt road")).toContain("northern hills");
  expect((await cli.run("check")).code).toBe(0);
});

test("a zipped Zotero folder waits as one proposal, can be refused and added again, and is merged by adding it again", async () => {
  const cli = empty.fork();
  const zip = fileOf(
    "export.zip",
    Buffer.from(
      zipSync({ "x/x.rdf": Buffer.from(ZOTERO_RDF), "x/files/2/Full Text.pdf": paper("Peat", "Nora Vale") }),
    ),
  );
  expect(await cli.text("add", zip)).toContain("1 entry: 1 new.");
  await cli.text("reject", "1", "--reason", "Not yet");
  expect((await cli.json<Added>("add", zip)).proposal).toBe(2);
  expect(await cli.json<Added>("add", zip, "--merge")).toMatchObject({ proposal: 2, merged: true });
  expect((await works(cli))[0]).toMatchObject({ tags: ["Bogs", "peat", "Thesis"], files: ["Full Text.pdf"] });
  expect(await cli.text("search", "cores")).toContain("Note on");
});

test("a catalogue brings in no private file, and no path of the machine", async () => {
  const cli = empty.fork();
  const home = folderOf({
    ".ssh/id.txt": "private words",
    "tax.pdf": paper("Tax return", "Mara Quill", "private words"),
    "Zotero/storage/ABCD2345/own.pdf": paper("Her own paper", "Mara Quill"),
  });
  const paths = [
    join(home, ".ssh/id.txt"),
    join(home, "tax.pdf"),
    "files/1/link.pdf",
    ".env",
    join(home, "Zotero/storage/ABCD2345/own.pdf"),
  ];
  const bib = paths.map((path, at) => `@misc{k${at}, title = {Work ${at}}, file = {${path}}}`).join("\n");
  const folder = folderOf({ "theirs.bib": bib, ".env": "private words" });
  mkdirSync(join(folder, "files/1"), { recursive: true });
  symlinkSync(join(home, "tax.pdf"), join(folder, "files/1/link.pdf"));
  const added = await cli.json<Added>("add", folder, "--merge", "--no-tags");
  expect(added.files.map(({ name }) => name)).toEqual(["own.pdf"]);
  expect(added.entries?.map(({ marks }) => marks.length)).toEqual([1, 1, 1, 1, 0]);
  expect(everything(cli)).not.toMatch(new RegExp(`private words|${home}`));

  const uploaded = empty.fork();
  writeFileSync(join(uploaded.dir, "store/inbox/theirs.bib"), bib);
  await uploaded.text("crawl");
  await uploaded.text("merge", "1");
  expect((await works(uploaded)).map(({ files }) => files)).toEqual([[], [], [], [], []]);
  expect(everything(uploaded)).not.toContain(home);
  expect(existsSync(join(uploaded.dir, "store/inbox/theirs.bib"))).toBe(true);
});

test("one entry is dropped with its file, note and tag, and the rest are merged", async () => {
  const cli = empty.fork();
  const bib = `@book{peat, title = {Peat soils}, annote = {Too old.}, file = {peat.pdf}}
    @book{loam, title = {Loam soils}, annote = {Good.}}`;
  const files = { "Soil/a.bib": bib, "Soil/peat.pdf": paper("Peat soils", "Ana Vale") };
  await cli.add(files);
  expect((await cli.failure("say", "/drop entry soils")).message).toContain("2 entries fit");
  expect((await cli.say("/drop entry peat Not mine")).reply?.text).toContain("with 2 files");
  expect((await cli.say('/drop entry "Peat soils"')).reply?.text).toContain("already");
  await cli.text("merge", "1");
  const titles = async (): Promise<string> => (await works(cli)).map(({ title }) => title).join();
  expect(await titles()).toContain("Loam soils");
  expect(cli.git("log", "main", "-p", "--text", "--", "manifest", "store")).not.toMatch(/Peat|Too old/);
  expect((await cli.run("check")).code).toBe(0);
  await cli.add(files, "--merge");
  expect(await titles()).toContain("Peat soils");
});

test("a ZIP in the inbox is not kept if it names her folders or holds a key", async () => {
  const cli = empty.fork();
  const key = `sk-ant-api03-${"aB3x".repeat(12)}`;
  const zips = {
    "paths.zip": { "a.bib": "@book{a, title = {Peat}, file = {/home/ines/Zotero/peat.pdf}}" },
    "key.zip": { "n.md": `# Moss\n\nThe key is ${key}.\n` },
    "plain.zip": { "b.bib": "@book{b, title = {Loam}}" },
  };
  for (const [name, files] of Object.entries(zips)) {
    const members = Object.entries(files).map(([path, text]) => [path, new Uint8Array(Buffer.from(text))]);
    writeFileSync(join(cli.dir, "store/inbox", name), zipSync(Object.fromEntries(members), { level: 0 }));
  }
  await cli.text("crawl");
  await cli.text("merge", "1");
  expect((await works(cli)).map(({ title }) => title).sort()).toEqual(["Loam", "Moss", "Peat"]);
  expect(everything(cli)).not.toMatch(new RegExp(`/home/ines|${key}`));
  const isLeft = (name: string): boolean => existsSync(join(cli.dir, "store/inbox", name));
  expect(Object.keys(zips).filter(isLeft)).toEqual(["paths.zip", "key.zip"]);
  expect((await cli.run("check")).code).toBe(0);
});

test("a committed catalogue leaves the inbox, and a LaTeX document's references are not imported", async () => {
  const cli = empty.fork();
  writeFileSync(join(cli.dir, "store/inbox/a.bib"), ZOTERO_BIB);
  cli.git("add", ".");
  cli.git("commit", "-m", "Upload");
  await cli.text("crawl");
  await cli.text("merge", "1");
  expect(cli.git("ls-files", "store/inbox")).not.toContain("a.bib");
  expect(await works(cli)).toHaveLength(3);
  expect((await cli.run("check")).code).toBe(0);
  const tex = "\\documentclass{article}\\title{Frost}\\begin{document}Frost came.\\end{document}";
  const { catalogues } = await cli.add({ "main.tex": tex, "refs.bib": "@book{a, title = {Cited}}" });
  expect(catalogues?.[0]).toMatchObject({
    entries: 0,
    faults: [{ problem: expect.stringContaining("add it by itself") }],
  });
});

test("notes go out only when she asks, and come back unchanged, and an edited one supersedes the old", async () => {
  const cli = empty.fork();
  const bib = (annote: string) => ({
    "a.bib": `@book{vale, title = {Peat}, annote = {${annote}}, comment = {Ask Berg}}`,
  });
  await cli.add(bib("Only 5\\% of the cores are dated.\n\n{@}berg (2019) has more."), "--merge");
  const first = "Only 5% of the cores are dated.\n\n@berg (2019) has more.";
  for (const format of ["bibtex", "ris", "csl-json"]) {
    const { stdout, stderr } = await cli.run("export", format);
    expect(stdout).not.toMatch(/cores|Ask Berg/);
    expect(stderr).toContain("Your notes on 1 work were left out");
  }
  expect(await cli.json("export", "csl-json", "--notes")).toMatchObject([
    { annote: expect.stringContaining(first) },
  ]);
  for (const [format, name] of [
    ["bibtex", "b.bib"],
    ["csl-json", "b.json"],
  ] as const) {
    const again = await cli.add({ [name]: await cli.text("export", format, "--notes") });
    expect([again.proposal, ...outcomes(again)]).toEqual([null, "unchanged"]);
  }
  const edited = await cli.add(bib("Only 8\\% of the cores are dated. Berg (2019) has more."), "--merge");
  expect(edited.files).toMatchObject([{ flags: ["reading-note", "edited-note"] }]);
  const text = await cli.text("export", "bibtex", "--notes");
  expect([/Only 8/.test(text), /Ask Berg/.test(text), /Only 5/.test(text)]).toEqual([true, true, false]);
  expect(await cli.text("search", "cores")).not.toContain("Only 5");
  expect((await cli.run("check")).code).toBe(0);
  expect((await cli.failure("export", "bibtex", "--style", "apa")).message).toContain("--style is only");
});

test("letters with no title and a note on no work come in, and a key in other capitals takes none away", async () => {
  const cli = empty.fork();
  const letter = (id: string, day: number) => ({
    id,
    type: "personal_communication",
    genre: "Letter",
    author: [{ family: "Vale", given: "Nora" }],
    issued: { "date-parts": [[1901, 3, day]] },
  });
  const memo =
    '<bib:Memo rdf:about="#n"><rdf:value>&lt;h1&gt;Plan&lt;/h1&gt;&lt;p&gt;Visit the bog.&lt;/p&gt;</rdf:value><dc:subject>todo</dc:subject></bib:Memo>';
  const files = {
    "a.json": JSON.stringify([letter("first", 1), letter("second", 2)]),
    "b.rdf": ZOTERO_RDF.replace("</rdf:RDF>", `${memo}</rdf:RDF>`),
  };
  expect(outcomes(await cli.add(files, "--merge", "--no-tags"))).toEqual(["new", "new", "new", "new"]);
  expect((await cli.add(files, "--no-tags")).proposal).toBeNull();
  expect(await item(cli, "first")).toEqual({ ...letter("first", 1), "citation-key": "first" });
  expect(await works(cli)).toContainEqual(
    expect.objectContaining({ title: "Plan", kind: "note", tags: ["todo"] }),
  );
  expect(await cli.text("holdings")).toContain("Untitled letter");
  const rival = await cli.add({ "c.bib": "@book{FIRST, title = {Drains}}" }, "--merge");
  expect(rival.entries?.[0]?.marks[0]).toContain("Its key belongs to");
  expect(await item(cli, "first")).toMatchObject({ genre: "Letter" });
  expect((await cli.run("check")).code).toBe(0);
});

test("a second entry of one work fills in the first", async () => {
  const cli = imported.fork();
  const entry = "title = {Peat and water}, author = {Vale, Nora}, year = 2001";
  const bib = { "a.bib": `@book{bare, ${entry}}\n@book{full, ${entry}, publisher = {Fell Press}}` };
  await cli.add(bib, "--merge");
  expect(await item(cli, "bare")).toMatchObject({ publisher: "Fell Press" });
  expect((await cli.add(bib)).proposal).toBeNull();
});

import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { PassThrough } from "node:stream";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import type { Actor } from "../../../../src/base/core/actor.ts";
import { Cataloguer } from "../../../../src/features/holdings/identify/cataloguer.ts";
import type { Identity } from "../../../../src/features/holdings/identify/titles.ts";
import { runtimeOn } from "../../../../src/features.ts";
import { foundLibrary } from "../../../../src/kernel/library/found.ts";
import type { Library } from "../../../../src/kernel/library/library.ts";
import { sessionIn } from "../../../../src/kernel/operations/session.ts";
import { runCli } from "../../../../src/surfaces/cli/program.ts";
import { folder } from "../../../base/git/scratch.ts";
import { Cli, folderOf } from "../../../support/cli.ts";
import { type ModelServer, startModelServer } from "../../../support/model-server.ts";
import { pdfOf } from "../../../support/pdf.ts";
import { PROSE, read } from "../extract/reading.ts";
import { arxivPaper, catalogues, crossrefWork } from "./catalogues.ts";

const TITLE = "Ninety Years of Northern Tides";
const BODY = `${PROSE}\n\n`.repeat(5);
const paper = (line = "", info: Record<string, string> = {}): Buffer =>
  pdfOf([`# ${TITLE}\n\n## Abstract\n\n${BODY}${line}`], { info });
const book = (imprint: string): Buffer => pdfOf(["# A Book of Tides", imprint, ...Array(40).fill(PROSE)]);
const UNTITLED = pdfOf([BODY]);

const server = catalogues();
let [usual, agreed]: Library[] = [];
let actor: Actor;
let models: ModelServer;

beforeAll(async () => {
  const found = (lookUps: boolean): Promise<Library> =>
    foundLibrary(folder(), runtimeOn({ env: { CARREL_HOME: folder() }, now: () => new Date() }), { lookUps });
  [usual, agreed] = [await found(false), await found(true)];
  ({ actor } = await sessionIn(usual));
  models = await startModelServer(() => ({
    json: { title: "Tide Tables", authors: ["Ada Reed"], year: 1931 },
  }));
});
afterAll(() => Promise.all([usual?.close(), agreed?.close(), models.close()]));

/** On a machine with no calibre and no key, unless `env` gives one. */
function cataloguer(library: Library | undefined, env: Record<string, string> = {}): Cataloguer {
  if (!library) throw new Error("The library was not founded.");
  library.machine.env = { ...server.env, PATH: folder(), ...env };
  return new Cataloguer(library, actor);
}

async function identify(name: string, content: Buffer | string, by = cataloguer(usual)): Promise<Identity> {
  return by.identify(name, await read(name, content));
}

describe("the ladder", () => {
  test.each([
    [
      "2101.00010v2.pdf",
      "DOI: 10.5555/tide.12",
      { identifiedBy: "name", arxiv: "2101.00010", doi: "10.5555/tide.12" },
    ],
    ["[2101.00010] Tides.pdf", "", { identifiedBy: "name", arxiv: "2101.00010", species: "preprint" }],
    ["tide.2019.12.pdf", "DOI: 10.5555/tide.2019.12", { identifiedBy: "name", species: "paper" }],
    ["journal.pone.0000001.pdf", "", { identifiedBy: "name", doi: "10.1371/journal.pone.0000001" }],
    [
      "10.5555_tide.12.pdf",
      "DOI: 10.5555/other.1",
      { identifiedBy: "text", doi: "10.5555/other.1", flags: ["name-conflict"] },
    ],
    ["10.5555_tide.12-final.pdf", "DOI: 10.5555/tide.12", { identifiedBy: "name", doi: "10.5555/tide.12" }],
    ["10.5555_tide.12-smith.pdf", "DOI: 10.5555/tide.12", { identifiedBy: "text", doi: "10.5555/tide.12" }],
    ["Tides 9780306406157.pdf", "", { identifiedBy: "title", isbn: null, species: "paper" }],
  ])("%s with %j gives %j, and reads the title", async (name, line, expected) => {
    expect(await identify(name, paper(line))).toMatchObject({ title: TITLE, ...expected });
    expect(server.requests).toEqual([]);
  });

  test("names the metadata only when the text has nothing", async () => {
    const info = { doi: "10.5555/tide.12" };
    expect((await identify("a.pdf", paper("", info))).identifiedBy).toBe("metadata");
    expect((await identify("a.pdf", paper("DOI: 10.5555/tide.12", info))).identifiedBy).toBe("text");
  });

  test("ends in nothing for a PDF with no identifier and no title", async () => {
    expect(await identify("a.pdf", UNTITLED)).toMatchObject({ identifiedBy: null, title: null, flags: [] });
  });

  test.each([
    ["Loam drains well.\n\nClay does not.", "Loam drains well"],
    [PROSE, "The tide tables of the estuary were kept by three harbour masters in turn, and…"],
    ["https://example.org/tides", "to read"],
  ])("titles the note %j", async (text, title) => {
    expect(await identify("to_read.txt", text)).toMatchObject({
      title,
      identifiedBy: "title",
      species: "note",
    });
  });

  test.each([
    ["a.pdf", "# Tide Gauges\n\nINTERNATIONAL STANDARD", "standard"],
    ["a.pdf", "# Harbours Act 1964", "regulation"],
    ["a.pdf", "# Harbour Dues\n\nCOUNCIL REGULATION (EU) 2020/1", "regulation"],
    ["a.pdf", "# Silt in the Estuary\n\nTechnical Report 12", "report"],
    ["a.pdf", "# Silt in the Estuary\n\nDOI: 10.1101/2020.01.01.123456", "preprint"],
    ["a.md", "# Harbours Act 1964", "note"],
    ["a.md", "---\nspecies: report\n---\n# Silt", "report"],
  ])("%s that opens %j is a %s", async (name, opening, species) => {
    const text = `${opening}\n\n${BODY}`;
    expect((await identify(name, name === "a.pdf" ? pdfOf([text]) : text)).species).toBe(species);
  });
});

describe("with look-ups on", () => {
  test("Crossref describes a paper and reports its retraction", async () => {
    server.replies = [crossrefWork({ "updated-by": [{ type: "retraction" }] })];
    expect(await identify("a.pdf", paper("DOI: 10.5555/tide.12"), cataloguer(agreed))).toMatchObject({
      authors: ["Ada Reed", "The Shore Group"],
      year: 2019,
      identifiedBy: "text",
      describedBy: "crossref",
      flags: ["retracted"],
    });
  });

  test("arXiv stands in when Crossref fails, and the failure is flagged", async () => {
    server.replies = [{ status: 403, body: "" }, arxivPaper()];
    const identity = await identify("2101.00010.pdf", paper("DOI: 10.5555/tide.12"), cataloguer(agreed));
    expect(identity).toMatchObject({ year: 2021, describedBy: "arxiv", flags: ["look-up-failed"] });
  });

  test("a listing of some other work is flagged, and not believed", async () => {
    server.replies = [crossrefWork({ title: ["Volcanic Glass"], subtitle: [] })];
    const identity = await identify("a.pdf", paper("DOI: 10.5555/tide.12"), cataloguer(agreed));
    expect(identity).toMatchObject({ title: TITLE, describedBy: "file", flags: ["title-mismatch"] });
  });
});

describe("calibre", () => {
  const LISTED = `echo '<dc:title>A Book of Tides</dc:title><dc:creator opf:role="aut">Ada Reed</dc:creator><dc:date>1999-05-01</dc:date><dc:identifier opf:scheme="ISBN">9780306406157</dc:identifier>'`;
  const WITH_ISBN = book("ISBN 0-306-40615-2");

  function installed(script: string): { PATH: string } {
    const PATH = folderOf({ "fetch-ebook-metadata": `#!/bin/sh\necho "$@" > "$0.asked"\n${script}\n` });
    chmodSync(join(PATH, "fetch-ebook-metadata"), 0o755);
    return { PATH };
  }

  test("describes a book by its ISBN, but only with look-ups on", async () => {
    const env = installed(LISTED);
    const asked = (): string => readFileSync(join(env.PATH, "fetch-ebook-metadata.asked"), "utf8");
    expect((await identify("a.pdf", WITH_ISBN, cataloguer(usual, env))).describedBy).toBe("file");
    expect(asked).toThrow("ENOENT");
    const identity = await identify("a.pdf", WITH_ISBN, cataloguer(agreed, env));
    expect(identity).toMatchObject({
      authors: ["Ada Reed"],
      year: 1999,
      describedBy: "calibre",
      species: "book",
    });
    expect(asked()).toContain("--isbn=9780306406157");
  });

  test("knows a book by its title if the file names the author, and gives it no edition's ISBN", async () => {
    const by = cataloguer(agreed, installed(LISTED));
    expect(await identify("a.pdf", book("Written by Ada Reed."), by)).toMatchObject({
      identifiedBy: "calibre",
      isbn: null,
    });
    expect((await identify("a.pdf", book("Written by Bo Lund."), by)).identifiedBy).toBe("title");
  });

  test.each([
    [null, []],
    ["echo 'No results found' >&2; exit 1", []],
    ["echo Traceback >&2; exit 1", ["look-up-failed"]],
  ])("as %j leaves the book as it was read", async (script, flags) => {
    const by = cataloguer(agreed, script ? installed(script) : {});
    expect(await identify("a.pdf", WITH_ISBN, by)).toMatchObject({ title: "A Book of Tides", flags });
  });
});

describe("a model", () => {
  test("suggests a description for what nothing else identified, on the record", async () => {
    const by = cataloguer(usual, models.env("anthropic"));
    await identify("a.pdf", paper("DOI: 10.5555/tide.12"), by);
    await identify("a.md", "Loam drains well.", by);
    expect(models.calls).toEqual([]);

    const suggested = { authors: ["Ada Reed"], identifiedBy: "model", flags: ["suggested"], doi: null };
    expect(await identify("a.pdf", UNTITLED, by)).toMatchObject({
      title: "Tide Tables",
      year: 1931,
      ...suggested,
    });
    expect(await identify("a.pdf", paper(), by)).toMatchObject({ title: TITLE, ...suggested });
    await usual?.append({ subject: "Record calls", actor, reason: "To see them" }, by.takeCalls());
    const cli = new Cli(join(usual?.repository.gitDir ?? "", ".."));
    expect(cli.events("call.made")).toMatchObject([{ role: "librarian" }, { role: "librarian" }]);
    expect(await cli.json("check")).toEqual({ ok: true, faults: [] });
  });

  test("that keeps failing is left alone, and the files are flagged", async () => {
    models.script = () => ({ refuse: true });
    models.calls.length = 0;
    const by = cataloguer(usual, models.env("anthropic"));
    for (let file = 0; file < 5; file++)
      expect(await identify("a.pdf", UNTITLED, by)).toMatchObject({
        identifiedBy: null,
        flags: ["suggestion-failed"],
      });
    // The first model declines once, and the next in its list three times.
    expect(models.calls).toHaveLength(4);
  });
});

test.each([
  [[], "y\n", true],
  [[], "\n", false],
  [["--look-ups"], "", true],
])("carrel init %j, answered %j on a terminal, sets look-ups to %j", async (flags, answer, lookUps) => {
  const cli = new Cli();
  const stdin = Object.assign(new PassThrough().end(answer), { isTTY: true });
  const streams = { stdin, stdout: new PassThrough(), stderr: new PassThrough() };
  expect(
    await runCli(["init", ".", ...flags], streams, { env: cli.env, now: () => new Date() }, cli.dir),
  ).toBe(0);
  expect(String(streams.stderr.read()).includes("Switch look-ups on?")).toBe(flags.length === 0);
  expect(cli.git("show", "main:carrel.yml")).toContain(`\nlook-ups: ${lookUps}\n`);
});

import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { strFromU8, unzipSync } from "fflate";
import { beforeAll, expect, test } from "vitest";
import { folder } from "../../base/git/scratch.ts";
import { type Cli, fileOf, folderOf } from "../../support/cli.ts";
import { pdfOf } from "../../support/pdf.ts";
import { consulting, numbersOf, stageFor } from "../../support/stage.ts";
import { type Keys, PLAYERS, SHELF, writeManuscript } from "./manuscript.ts";

const stage = stageFor(SHELF);
let cli: Cli;
let keys: Keys;

beforeAll(async () => {
  cli = stage.open(PLAYERS);
  keys = await writeManuscript(cli);
});

const read = (name: string): string => readFileSync(join(cli.dir, name), "utf8");

test("a reply's citations have printed pages, are not doubled, and list only what is cited", async () => {
  const { stdout, stderr } = await cli.run("export", "c1", "--format", "pandoc");
  expect(stdout).toContain(
    `Vale [-@${keys.vale}, pp. 418–419] found that straw helps (unsigned text: Mulch in dry summers).`,
  );
  expect(stdout).toContain("Nobody says so (no such source).");
  expect(stdout.match(/^ {2}- id: .*/gm)).toEqual([`  - id: ${keys.vale}`]);
  expect(stderr).toContain("not in the reference list");

  await cli.say("/draft t2 as reply");
  expect(await cli.text("export", "reply", "--format", "pandoc")).toContain(
    `Vale [-@${keys.vale}, pp. 418–419]`,
  );
});

test("a draft's own list of references is not read for citations, and she is told that there are two", async () => {
  const own = cli.fork();
  const entry = "Stone, A., & Marsh, B. (2010). Another thing.";
  await own.say(`/draft as listed\n## Sources\n\nIt helps (Vale, 2021).\n\n## References\n\n${entry}`);
  const { stdout, stderr } = await own.run("export", "listed", "--format", "pandoc");
  expect(stdout).toContain(`[@${keys.vale}]`);
  expect(stdout).toContain("(2010)");
  expect(stderr).toContain("has its own list of references");
  expect(stderr).not.toContain("matches no single work");
});

test("a draft cites by key or by author and year, and says what it could not cite", async () => {
  const { stdout, stderr } = await cli.run("export", "paper-v1", "--format", "pandoc");
  expect(stdout).toContain(
    `[see @${keys.vale}, pp. 417–418; @${keys.reed}]. Reed and Moss [-@${keys.reed}, p. 2]`,
  );
  expect(stdout).toContain(`[@${keys.lowe}, retracted], or did not \\[\\@nobody2020, p. 1\\]`);
  expect(stdout).toContain(`read [@${keys.reed}, p. 7]`);
  expect(stderr).toMatch(/was retracted.*@nobody2020/s);
  for (const format of ["markdown", "html"])
    expect(await cli.text("export", "paper", "--format", format)).toMatch(
      /helps \(Vale 2021, p\. 419\).*References.*Straw on dry/s,
    );
});

test("Word goes to a file, never to the terminal, and a note style makes footnotes", async () => {
  const style = join(import.meta.dirname, "../../../styles/chicago-fullnote-bibliography.csl");
  expect(await cli.text("export", "paper", "--format", "docx", "--style", style)).toContain("paper-v1.docx");
  const parts = unzipSync(readFileSync(join(cli.dir, "paper-v1.docx")));
  expect(strFromU8(parts["word/footnotes.xml"] ?? new Uint8Array())).toMatch(/Ada Vale.*419/);
  expect(await cli.failure("export", "paper", "--format", "docx", "--output", "-")).toMatchObject({
    code: "usage",
  });
});

test("a file of hers is never written over, and then nothing is written", async () => {
  writeFileSync(join(cli.dir, "mine.bib"), "hers");
  expect((await cli.failure("export", "paper", "--output", "mine.tex")).message).toContain(
    "mine.bib exists already",
  );
  expect([read("mine.bib"), existsSync(join(cli.dir, "mine.tex"))]).toEqual(["hers", false]);
  const { stderr } = await cli.run("export", "paper", "--output", "my paper.tex");
  expect(stderr).toMatch(/no font for 中 文.*xelatex/s);
  expect(read("my paper.tex")).toContain(`\\citep[p.~419]{${keys.vale}}`);
  expect(read("my-paper.bib").match(/^@/gm)).toHaveLength(3);
});

test.each([
  ["harvard", "There is no style"],
  ["absent.csl", "cannot be read"],
  ["<html>", "is not a CSL style"],
  [
    '<style><info><link rel="independent-parent" href="http://www.zotero.org/styles/apa"/></info></style>',
    "dependent style",
  ],
  [
    '<style class="in-text" version="1.0"><citation><layout><text macro="gone"/></layout></citation></style>',
    "gone",
  ],
  [
    '<style class="in-text" version="1.0"><macro name="a"><text macro="a"/></macro><citation><layout><text macro="a"/></layout></citation></style>',
    "its macros never end",
  ],
])("the style %s is refused in words", async (given, message) => {
  const style = given.startsWith("<") ? fileOf("journal.csl", given) : given;
  const failure = await cli.failure("export", "paper", "--output", "no.docx", "--style", style);
  expect(failure).toMatchObject({ exit: 2, message: expect.stringContaining(message) });
});

/** All the words of an export, and of the files beside it. */
async function wordsIn(subject: string, format: string, ...options: string[]): Promise<string> {
  const dir = folder();
  await cli.text("export", subject, "--format", format, "--output", join(dir, "out"), ...options);
  const files = readdirSync(dir).map((name) => readFileSync(join(dir, name)));
  const parts = format === "docx" ? files.flatMap((file) => Object.values(unzipSync(file))) : files;
  return parts.map((part) => strFromU8(part)).join("\n");
}

test("in LaTeX the list follows the style, and a work without text is cited like any other", async () => {
  const bib = "@book{oak_1990, author={{Soil Office}}, title={Oaks}, year=1990, publisher={Field Press}}";
  await cli.json("add", fileOf("mine.bib", bib), "--merge");
  await cli.say("/draft as oaks\nOaks are slow [@oak_1990, p. 4].");
  const { proposals } = await cli.json<{ proposals: { number: number }[] }>("proposals");
  await cli.json("merge", String(Math.max(...proposals.map(({ number }) => number))));
  expect(await wordsIn("oaks", "latex", "--style", "apa")).toMatch(
    /\\citep\[p\.~4\]\{oak_1990\}.*\\bibitem\[\{Soil Office\}\(1990\)\].*\(1990\)\. \\textit\{Oaks\}.*@book\{oak_1990/s,
  );
  expect(await wordsIn("oaks", "latex", "--style", "chicago")).toMatch(/\\citep\[4\].*Soil Office\. 1990\./s);
  expect(await wordsIn("oaks", "docx")).toContain("(Soil Office, 1990, p. 4)");
});

test("withheld and personal words stay out of every format", async () => {
  const formats = ["docx", "latex", "pandoc"];
  const refused = async (draft: string): Promise<void> => {
    for (const format of formats)
      expect(await cli.failure("export", draft, "--format", format)).toMatchObject({ code: "not-allowed" });
  };
  await cli.say("Nested is what my doctor called it.", "c1");
  await cli.say('/personal Nested "Reader"');
  await refused("paper");
  expect(await cli.text("export", "paper", "--format", "pandoc", "--personal")).toContain("Nested");
  await cli.say("/withhold t2 private", "c1");
  for (const format of formats) expect(await wordsIn("c1", format)).not.toMatch(/straw|vale\b|doctor/i);
  await refused("reply-v1");

  cli.amend("artifacts/oaks/draft-1.md", "slow", "Nested");
  await refused("oaks");
  cli.amend(
    "artifacts/oaks/draft-1.md",
    "Nested",
    "slow. Vale (2021) found that straw helps. Nobody says so",
  );
  await refused("oaks");
});

test("a turn is cited in words, and a sheet whose printed page is unknown is marked", async () => {
  const other = stage.open({
    performer: consulting("quince frost", "Quinces bear frost [S1]."),
    librarian: (call) => ({ json: { evidence: numbersOf(call, "bore the frost"), report: "They do." } }),
  });
  const pdf = pdfOf([
    "# Quinces in winter\n\nEvery quince that we planted bore the frost of that long winter.",
  ]);
  const bib =
    "@article{q, author={Ann Moss}, title={Quinces in winter}, year=2001, pages={417--425}, file={q.pdf}}";
  await other.json("add", join(folderOf({ "q.pdf": pdf, "q.bib": bib }), "q.bib"), "--merge");
  const { conversation } = await other.say("My own quince stands in the yard. Does it mind frost?");
  stage.players.performer = ({ messages }) =>
    messages.at(-1)?.role === "tool"
      ? { text: `It is outside ${/\[S\d+\]/.exec(messages.at(-1)?.text ?? "")}.` }
      : { tool: { name: "search", input: { query: "stands in the yard", in: "transcript" } } };
  const later = await other.say("Where is my tree?");
  const sheet = await other.run("export", conversation, "--format", "pandoc");
  expect(sheet.stdout).toContain("frost [@q, PDF sheet 1].");
  expect(sheet.stderr).toContain("printed page of Moss");
  const turn = await other.run("export", later.conversation, "--format", "pandoc");
  expect(turn.stdout).toContain("It is outside (in conversation: ");
  expect(turn.stdout).not.toContain("references:");
  expect(turn.stderr).toContain("not in the reference list");
});

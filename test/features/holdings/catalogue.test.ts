import { beforeAll, describe, expect, test } from "vitest";
import { Cli } from "../../support/cli.ts";

type Item = { id: string; title: string; DOI?: string };

const paper = (title: string, doi: string): string =>
  `---\ntitle: '${title}'\nauthor: Ann van Loam\nyear: 2013\ndoi: ${doi}\n---\n\nOn ${title}.\n`;

let cli: Cli;
const exported = (): Promise<Item[]> => cli.json("export", "csl-json");

beforeAll(async () => {
  cli = await Cli.holding();
  await cli.add({
    "a.md": paper("Loam", "10.1234/Loam.7"),
    "b.md": paper("Loam, a draft", "10.1234/loam.7"),
  });
  await cli.add({ "c.md": paper("Loam again", "10.1234/LOAM.7"), "empty.txt": "" });
  await cli.json("merge", "2");
  await cli.json("merge", "1");
}, 60_000);

describe("the catalogue", () => {
  test("has one work for one DOI, though its proposals merge out of order", async () => {
    expect(await exported()).toMatchObject([{ title: "Loam", DOI: "10.1234/loam.7" }]);
    expect(cli.git("ls-files", "store/masters").split("\n")).toEqual(
      Array(3).fill(expect.stringMatching(/^store\/masters\/050-papers\/\w\w\/van-loam-2013-loam-/)),
    );
  });

  test("is corrected by proposal, keeps its keys, and escapes BibTeX", async () => {
    const [before] = await exported();
    expect(await cli.failure("say", "/correct a.md isbn 9780306406158 A slip")).toMatchObject({
      exit: 2,
      message: expect.stringContaining("not a valid ISBN"),
    });
    await cli.say('/correct a.md title "50% loam & {clay" Misread');
    expect(await exported()).toEqual([before]);
    await cli.json("merge", "3");
    expect(await cli.text("export", "bibtex")).toContain(
      `@article{${before?.id},\n  author = {van Loam, Ann},\n  title = {{50\\% loam \\& \\textbraceleft{}clay}},`,
    );
  });

  test("takes a file out of quarantine by proposal, and stays sound", async () => {
    await cli.say('/release empty.txt as "Lost diary" It stands for the paper one');
    await cli.json("merge", "4");
    expect((await exported()).map(({ title }) => title)).toContain("Lost diary");
    expect(await cli.text("say", "/holdings")).not.toContain("In quarantine");
    expect(await cli.json("check")).toEqual({ ok: true, faults: [] });
  });
});

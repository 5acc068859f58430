import { expect, test } from "vitest";
import type { CslItem } from "../../../src/base/citations/csl.ts";
import { Cli } from "../../support/cli.ts";
import { arxivPaper, catalogues, crossrefWork } from "../holdings/identify/catalogues.ts";
import { AWKWARD, OTHER_SCRIPTS } from "./awkward.ts";

const services = catalogues();
const TITLE = "Ninety Years of Northern Tides";
const DETAILS = {
  "container-title": ["Shore"],
  volume: "12",
  issue: "3",
  page: "419-430",
  publisher: "Quay",
};
const note = (fields: string): string =>
  `---\n${fields}\nspecies: paper\n---\n\nThe tide turns twice a day.\n`;
const exported = (cli: Cli, ...options: string[]): Promise<CslItem[]> =>
  cli.json("export", "csl-json", ...options);

test("maintain offers what works lack once, in one proposal, and her corrections stand", async () => {
  const cli = (await Cli.holding()).fork(services.env);
  await cli.add(
    {
      "tides.md": note(`title: ${TITLE}\nauthor: Ada Reed\nyear: 2019\ndoi: 10.5555/tide.12`),
      "salt.md": note("title: Salt\nauthor: Smith JA, Okoro LB\njournal: Brine\nvolume: 4\npages: 1-9"),
    },
    "--merge",
  );
  const [tides, salt] = await exported(cli);
  expect(salt).toMatchObject({
    id: expect.stringMatching(/^smith-/),
    "container-title": "Brine",
    page: "1-9",
  });
  expect(await cli.text("maintain")).not.toContain("catalogue check");
  expect(services.requests).toEqual([]);

  cli.amend("carrel.yml", "look-ups: false", "look-ups: true");
  await cli.say("/correct tides.md pages 7-8 As printed");
  services.replies = [crossrefWork(DETAILS)];
  const said = await cli.text("maintain");
  expect(said).toContain("Details were found for 1 work");
  services.requests = [];
  await cli.text("maintain");
  expect(services.requests).toEqual([]);
  const refusing = cli.fork(services.env);
  await refusing.text("reject", "3", "--reason", "Not wanted");
  expect(await refusing.text("maintain")).not.toContain("Details were found");
  await cli.json("merge", "3");
  await cli.json("merge", "2");
  expect((await exported(cli))[0]).toMatchObject({ id: tides?.id, title: TITLE, volume: "12", page: "7-8" });

  await cli.say("/correct tides.md key Reed:tides Mine");
  await cli.say("/correct tides.md issue none It has none");
  await cli.say('/correct tides.md editors "Tom Vale; {Open Shore}" On the cover');
  for (const [words, problem] of [
    ["key reed:TIDES", "gives that key to another work"],
    ["key a%b", "not a valid key"],
    ["date 2019-02-30", "not a valid date"],
    ["journal Sea Salt", "in quotes"],
  ])
    expect((await cli.failure("say", `/correct salt.md ${words} Why`)).message).toContain(problem);
  for (const proposal of ["6", "5", "4"]) await cli.json("merge", proposal);
  await cli.say("/draft as tides\nIt turns [@Reed:tides, p. 7].");
  const bibtex = await cli.text("export", "bibtex", "--draft", "tides");
  expect(bibtex.match(/^@.*/gm)).toEqual(["@article{Reed:tides,"]);
  expect(bibtex).toContain("editor = {Vale, Tom and {Open Shore}}");
  expect(bibtex).not.toContain("number");
  expect(await cli.text("say", "/holdings")).toContain("Shore, 12, 7–8");

  services.replies = [arxivPaper()];
  await cli.add({ "early.md": note(`title: ${TITLE}\narxiv: 2101.00010`) }, "--merge");
  expect(await cli.text("export", "bibtex")).toContain("abstract = {Water is withdrawn twice a day.}");
  expect(await cli.json("check")).toEqual({ ok: true, faults: [] });
});

test("a round trip loses no field or key, and an export can be kept to a tag", async () => {
  const empty = await Cli.holding();
  const through = async (name: string, text: string): Promise<Cli> => {
    const cli = empty.fork();
    await cli.add({ [name]: text }, "--merge");
    return cli;
  };
  const items = [...AWKWARD, OTHER_SCRIPTS].sort((a, b) => a.id.localeCompare(b.id));
  const first = await through("a.json", JSON.stringify(items));
  const [json, bibtex] = [await first.text("export", "csl-json"), await first.text("export", "bibtex")];
  expect(JSON.parse(json)).toMatchObject(items.map(({ keyword: _keyword, ...item }) => item));
  expect(await exported(first, "--tag", "Wool")).toMatchObject([{ id: "signs:2019", keyword: "salt, wool" }]);
  expect(await first.failure("export", "bibtex", "--tag", "flax")).toMatchObject({ code: "not-found" });
  expect(await exported(await through("b.json", json))).toEqual(JSON.parse(json));
  const again = await (await through("c.bib", bibtex)).text("export", "bibtex");
  expect(again.split("\n").sort()).toEqual(bibtex.split("\n").sort());
});

import { beforeAll, expect, test } from "vitest";
import type { Citers, Frontier } from "../../../src/features/frontier/ranking.ts";
import { Cli } from "../../support/cli.ts";
import { propose } from "../../support/mapped-library.ts";

const note = (title: string, author: string, body: string): string =>
  `---\ntitle: ${title}\nauthor: ${author}\nyear: 2022\n---\n\n${body}\n`;
const ASH = `Straw keeps beds moist [1]. Birch grows fast [2]. Quillpox spreads in vetch [3].

## References

1. Vale NJ, Reed T. Straw mulch slows evaporation from sandy soil. Soil Res. 2021;12:101-9. doi:10.1234/straw1
2. Birk B. How fast birch grows on old fields. Tree Res. 2022;3:1-9.
3. Moss K. Quillpox in winter vetch. Soil Res. 2018;4:1-9.`;
const BIRCH = `However, Vale and Reed (2021) found less loss of water.

## References

Vale, N. J., & Reed, T. (2021). Straw mulch slows evaporation from sandy soil. Soil Research, 12, 101–109.`;
let cli: Cli;

beforeAll(async () => {
  cli = await Cli.holding({
    "ash.md": note("Ash trees in dry summers of the north", "Ann Ash", ASH),
    "ash-v2.md": note("Ash trees in dry summers of the north", "Ann Ash", `It was revised. ${ASH}`),
    "birch.md": note("How fast birch grows on old fields", "Bo Birk", BIRCH),
    "plain.md": "# Seeds to buy\n\nBeans and peas.\n",
  });
});

async function mergeLast(): Promise<void> {
  const { proposals } = await cli.json<{ proposals: { number: number }[] }>("proposals");
  await cli.json("merge", String(Math.max(...proposals.map(({ number }) => number))));
}

test("what she lacks is ranked by the works that cite it, and two versions count once", async () => {
  const { lacking, read } = await cli.json<Frontier>("frontier");
  expect(lacking.map(({ command, citing }) => [command, citing])).toEqual([
    ["/add 10.1234/straw1", 2],
    ["/find moss Quillpox in winter vetch", 1],
  ]);
  expect(lacking[0]?.citedBy.flatMap(({ sentences }) => sentences.map(({ text }) => text)).sort()).toEqual([
    "However, Vale and Reed (2021) found less loss of water.",
    "Straw keeps beds moist [1].",
  ]);
  expect(read).toMatchObject({ works: 3, withList: 2, withoutList: 1 });
  const { reply } = await cli.say("/frontier --limit 1");
  expect(reply?.text).toMatch(/1 of 2 works.*1 work had no readable reference list.*Cited by 2 of 2 works/s);
  expect(await cli.failure("frontier", "--limit", "0")).toMatchObject({ code: "usage" });
  expect(await cli.failure("frontier", "Nobody 1999")).toMatchObject({ code: "not-found" });
});

test("a held work shows who cites it, and once retracted it neither counts nor is lacking", async () => {
  const { citedBy } = await cli.json<Citers>("frontier", "Birk 2022");
  expect(citedBy).toMatchObject([{ sentences: [{ text: "Birch grows fast [2]." }] }]);
  await cli.say("/retract birch.md It was invented");
  await mergeLast();
  const { lacking, read } = await cli.json<Frontier>("frontier");
  expect([lacking.map(({ citing }) => citing), read.retracted]).toEqual([[1, 1], 1]);
  expect(await cli.text("frontier", "Birk 2022")).toMatch(/cited by 1 of.*It was retracted/s);
});

test("a personal matter is not named", async () => {
  await propose(cli, "quillpox causes trouble");
  await mergeLast();
  await cli.say('/personal quillpox "Reader"');
  const shown = (await cli.text("frontier")) + (await cli.text("frontier", "--json"));
  expect(shown).toContain("winter vetch");
  expect(shown).not.toMatch(/quillpox/i);
});

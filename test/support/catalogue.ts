import { Cli } from "./cli.ts";

const BIB = `
@article{mulch, author = {van Gogh, Ada and {Open Shore}}, title = {The mulch trials}, year = 2019, journal = {Soil},
  pages = {4--19}, doi = {10.5555/mulch}, keywords = {Soil}, file = {mulch.md}, annote = {Weak on clay.}}
@book{eboue, author = {Éboué, Félix}, title = {“Zinc” in orchards}, year = 1999, keywords = {soil}}
@article{orsted, author = {Ørsted, Hans}, title = {Étude 10}, year = 2021, file = {hedges.md}}
@article{vandyke, author = {Van Dyke, Jo}, title = {Etude 9}}
@report{anon, title = {A barley census}, year = 2005}
@book{edited, editor = {d'Alembert, Jean}, title = {Heart of oak}, year = 2005, doi = {10.5555/oak}}
`;
const HEDGES = Array.from(
  { length: 130 },
  (_, row) => `## Row ${row}\n\n${`The hedge of row ${row} gave shade all day. `.repeat(18)}`,
);

/** Six works from a catalogue, of which two have a text, and a seventh that came a day later. */
export async function cataloguedLibrary(): Promise<Cli> {
  const cli = await Cli.holding();
  const files = {
    "library.bib": BIB,
    "mulch.md":
      "# The mulch trials\n\nStraw mulch slows evaporation from the soil. It gives the roots shade.\n",
    "hedges.md": `# Étude 10\n\n${HEDGES.join("\n\n")}\n`,
  };
  await cli.add(files, "--merge");
  cli.time = new Date(Date.parse(cli.time) + 86_400_000).toISOString();
  await cli.add(
    { "cafe.txt": Buffer.from("Un café à Noël\n\nLe café était très bon, et la crème aussi.\n", "latin1") },
    "--merge",
  );
  return cli;
}

/** The address of each work's page, by its citation key. */
export async function workPages(cli: Cli): Promise<Record<string, string>> {
  const { works } = await cli.json<{ works: { id: string; title: string }[] }>("holdings");
  const items = await cli.json<{ id: string; title: string }[]>("export", "csl-json");
  return Object.fromEntries(
    items.map(({ id, title }) => [id, `/works/${works.find((work) => work.title === title)?.id}`]),
  );
}

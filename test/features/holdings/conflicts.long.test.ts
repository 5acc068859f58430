import { expect, test } from "vitest";
import { Cli } from "../../support/cli.ts";
import { pdfOf } from "../../support/pdf.ts";

const PROSE = "Tides rise twice a day along this coast, and the range is greatest at the head of the bay.";
const note = (title: string, doi: string): string =>
  `---\ntitle: ${title}\ndoi: ${doi}\n---\n\n${title}: ${PROSE}\n`;

test("a name yields to the file, and no correction gives two works one DOI", async () => {
  const cli = await Cli.holding();
  const { files } = await cli.add(
    {
      "10.1234_wrong.1.pdf": pdfOf([`# Tides of Fundy\n\nhttps://doi.org/10.1234/right.2\n\n${PROSE}`]),
      "10.1234_tide.13-annotated.md": "# Neaps\n\nSmall tides.\n",
      "202401.150930.pdf": pdfOf([`# Springs and neaps\n\n${PROSE}`]),
      "a.md": note("Bores", "10.1234/bore"),
      "b.md": note("Eddies", "10.1234/bore"),
    },
    "--merge",
  );
  expect(files).toMatchObject([
    { doi: "10.1234/tide.13" },
    { doi: "10.1234/right.2", flags: ["name-conflict"] },
    { doi: null },
    { flags: [] },
    { flags: ["same-work", "other-title"] },
  ]);
  expect(await cli.text("search", "Eddies", "--in", "store")).toContain("Bores (version in b.md)");

  expect((await cli.failure("say", "/correct b.md doi 10.1234/eddy its own")).message).toContain(
    "belongs to them all",
  );
  await cli.say("/correct Neaps doi 10.1234/new from the journal");
  expect((await cli.failure("say", "/correct Bores doi 10.1234/new too")).message).toContain(
    "one DOI is one work",
  );
});

import { expect, test } from "vitest";
import { Cli } from "../../support/cli.ts";

test("a page that was taken for a paywall can be released, and is then found", async () => {
  const cli = await Cli.holding();
  const { files } = await cli.add(
    { "tides.pdf": "<html><h1>Tides of Fundy</h1><p>This is a preview of subscription content.</p></html>" },
    "--merge",
  );
  expect(files).toMatchObject([{ outcome: "quarantined", flags: ["paywall", "misnamed"] }]);
  await cli.say("/release tides.pdf it is the notice that I study");
  await cli.json("merge", "2");
  expect(await cli.json("search", "Fundy", "--in", "store")).toMatchObject({ hits: [{ name: "tides.pdf" }] });
  expect(await cli.json("check")).toMatchObject({ ok: true });
});

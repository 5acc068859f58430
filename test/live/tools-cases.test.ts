import { test } from "vitest";
import { CASES, expectReadRightly, needsOcr } from "../features/holdings/cases.ts";
import { Cli } from "../support/cli.ts";

test.each(CASES.filter(needsOcr))("is read as it is printed, with the real ocrmypdf: $kind", async (row) => {
  await expectReadRightly((await Cli.holding()).copy({ PATH: process.env.PATH ?? "" }), row);
});

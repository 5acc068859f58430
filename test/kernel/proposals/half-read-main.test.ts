import { expect, test } from "vitest";
import { branchOf, caseAt } from "../../../src/kernel/proposals/contents.ts";
import { settleMain } from "../../../src/kernel/proposals/landings.ts";
import { Cli } from "../../support/cli.ts";
import { opened } from "../library/scratch.ts";

test("a merge is not recorded from an index that has read its case file, and not yet the rest", async () => {
  const cli = await Cli.holding();
  const number = Number((await cli.add({ "peas.md": "# Peas\n\nPeas climb.\n" })).proposal);
  const library = await opened(cli.dir);
  const landed = await caseAt(library.repository, library.home.tip(branchOf(number)) ?? "", number);
  if (!landed) throw new Error("The proposal has no case file.");
  library.main.landed.put(number, landed);

  await settleMain(library, null);
  expect([...cli.events("proposal.merged"), ...cli.events("items.dropped")]).toEqual([]);
});

import { beforeAll, test } from "vitest";
import { Cli } from "../../support/cli.ts";
import { CASES, expectReadRightly, needsOcr } from "./cases.ts";

let empty: Cli;
beforeAll(async () => {
  empty = await Cli.holding();
});

test.each(CASES.filter((row) => !needsOcr(row)))("is read as it is printed: $kind", (row) =>
  expectReadRightly(empty.fork(), row),
);

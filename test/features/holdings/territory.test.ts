import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { PassThrough } from "node:stream";
import { expect, test } from "vitest";
import { nodeFile, nodePath } from "../../../src/kernel/map/node.ts";
import { runCli } from "../../../src/surfaces/cli/program.ts";
import { Cli, folderOf } from "../../support/cli.ts";

test("once the registry has some size, a file that touches none of it is flagged, and shelved all the same", async () => {
  const cli = await Cli.holding();
  for (const code of ["tide", ...Array.from({ length: 19 }, (_, number) => `plant${number}`)]) {
    const path = join(cli.dir, nodePath(code));
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, nodeFile({ code, label: code, aliases: [] }));
  }
  cli.git("add", "registry");
  cli.git("commit", "-m", "Add nodes");
  const notes = folderOf({ "near.md": "# Coasts\n\nTides rise.\n", "far.md": "# Yaks\n\nYaks graze.\n" });

  const [stdout, stderr] = [
    new PassThrough(),
    Object.assign(new PassThrough(), { isTTY: true, columns: 80 }),
  ];
  await runCli(
    ["add", notes],
    { stdin: new PassThrough(), stdout, stderr },
    { env: cli.env, now: () => new Date() },
    cli.dir,
  );
  expect(String(stdout.read())).toMatch(
    /shelved +far\.md: Yaks \(new-territory\)\nshelved +near\.md: Coasts\n/,
  );
  expect(String(stderr.read())).toMatch(/\[[#-]{20}\] Reading 1 of 2/);
  expect(await cli.text("proposals", "1")).toMatch(/^[\s\S]{0,200}2 files[\s\S]*new-territory/);
});

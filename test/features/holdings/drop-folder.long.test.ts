import { appendFileSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { DropWatcher } from "../../../src/features/holdings/intake/drop-folder.ts";
import { runtimeOn } from "../../../src/features.ts";
import { openLibrary } from "../../../src/kernel/library/locate.ts";
import { Cli, folderOf } from "../../support/cli.ts";

test("the drop folder is remembered, and a file is taken once, when it has stopped changing", async () => {
  const cli = await Cli.holding();
  const drop = folderOf({ "yaks.md": "# Yaks\n\nYaks thrive.\n", "eels.md": "", "eels.md.part": "# Ee" });
  expect(await cli.failure("watch", "--once")).toMatchObject({
    exit: 2,
    message: expect.stringContaining("carrel watch FOLDER"),
  });
  expect((await cli.failure("watch", "store")).message).toContain("overlaps");
  expect(await cli.json("watch", drop, "--once", "--merge")).toMatchObject({
    batches: [{ merged: true, files: [{ name: "yaks.md", outcome: "shelved" }] }],
  });
  expect(cli.git("config", "carrel.dropFolder")).toContain(drop);
  expect(readdirSync(drop)).toHaveLength(3);

  const library = await openLibrary(cli.dir, runtimeOn({ env: cli.env, now: () => new Date() }));
  const watcher = new DropWatcher(library, drop);
  const look = (): string[] => watcher.look().map(({ name }) => name);
  rmSync(join(drop, "eels.md.part"));
  const looks = [look()];
  appendFileSync(join(drop, "eels.md"), "# Eels\n");
  looks.push(look(), look());
  await library.close();
  expect(looks).toEqual([[], [], ["eels.md"]]);
});

import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { sha256 } from "../../src/base/core/hash.ts";
import { folder, herGit } from "../base/git/scratch.ts";
import { commitAll, crawled, pathOf, put } from "../features/custody/damage.ts";
import { Cli } from "../support/cli.ts";
import { NOTES } from "../support/stage.ts";

test("a clone fetches a large file from its home only when that file is due, and does not keep it", async () => {
  const origin = await Cli.holding(NOTES);
  const text = String(NOTES["mulch.md"]);
  const hash = sha256(text);
  const object = `lfs/objects/${hash.slice(0, 2)}/${hash.slice(2, 4)}/${hash}`;
  const pointer = `version https://git-lfs.github.com/spec/v1\noid sha256:${hash}\nsize ${text.length}\n`;
  put(origin, pathOf(origin, "masters", "mulch"), pointer);
  commitAll(origin);
  const [home, cli] = [new Cli(), new Cli()];
  herGit(folder(), "clone", "--bare", origin.dir, home.dir);
  put(home, object, text);
  herGit(cli.dir, "clone", pathToFileURL(home.dir).href, ".");
  expect(await crawled(cli)).toMatchObject({ exit: 0, hashed: 4 });
  expect(existsSync(join(cli.dir, ".git", object))).toBe(false);

  rmSync(join(home.dir, object));
  cli.time = "2026-01-03T01:00:00Z";
  expect(await cli.text("maintain")).toContain("Hashed 0 of 4 files");
  expect(await crawled(cli)).toMatchObject({ exit: 1, damage: [{ kind: "missing", sha256: hash }] });
  put(home, object, text.toUpperCase());
  expect(await crawled(cli)).toMatchObject({ exit: 1, damage: [{ kind: "altered", sha256: hash }] });
});

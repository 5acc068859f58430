import { randomBytes } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { sha256 } from "../../src/base/core/hash.ts";
import { LIMITS } from "../../src/base/core/limits.ts";
import { folder, herGit } from "../base/git/scratch.ts";
import { Cli } from "../support/cli.ts";
import { pdfOf } from "../support/pdf.ts";

const PAPER = pdfOf([
  "# Yaks at altitude\n\nYaks thrive in the thin air of the plateau, where few other grazers can live.",
]);
const LARGE = Buffer.concat([
  PAPER,
  Buffer.from(`\n%${randomBytes(LIMITS.plainGitBytes / 2).toString("hex")}\n`),
  PAPER.subarray(PAPER.lastIndexOf("startxref")),
]);
const HASH = sha256(LARGE);
const object = (gitDir: string): string =>
  join(gitDir, "lfs/objects", HASH.slice(0, 2), HASH.slice(2, 4), HASH);

test("a master over 25 MiB goes to Git LFS, is whole in her folder, and is checked", async () => {
  const cli = await Cli.holding();
  expect(await cli.add({ "yaks.pdf": LARGE }, "--merge")).toMatchObject({ files: [{ sha256: HASH }] });
  const path = cli.git("lfs", "ls-files", "--name-only").trim();
  expect(cli.git("show", `main:${path}`)).toContain(`oid sha256:${HASH}`);
  expect(sha256(readFileSync(join(cli.dir, path)))).toBe(HASH);
  expect(cli.git("status", "--porcelain").trim()).toBe("");
  expect(await cli.json("check")).toEqual({ ok: true, faults: [] });

  writeFileSync(object(join(cli.dir, ".git")), "rot");
  expect((await cli.run("check")).stdout).toContain("master-hash");
});

test("in a clone, the large file reaches the home", async () => {
  const [home, clone] = [folder(), new Cli()];
  herGit(home, "clone", "--bare", "--quiet", (await Cli.holding()).dir, ".");
  clone.git("clone", "--quiet", pathToFileURL(home).href, ".");
  await clone.add({ "yaks.pdf": LARGE }, "--merge");
  expect(sha256(readFileSync(object(home)))).toBe(HASH);
  expect(await clone.json("check")).toEqual({ ok: true, faults: [] });
});

test("a large file reaches the backup from a clone that never had it, and the drill notices when it rots there", async () => {
  const [home, backup, adder, clone] = [folder(), folder(), new Cli(), new Cli()];
  herGit(home, "clone", "--bare", "--quiet", (await Cli.holding()).dir, ".");
  herGit(home, "config", "uploadpack.allowFilter", "true");
  adder.git("clone", "--quiet", pathToFileURL(home).href, ".");
  await adder.add({ "yaks.pdf": LARGE }, "--merge");
  clone.git("clone", "--quiet", "--bare", "--filter=blob:none", pathToFileURL(home).href, ".");
  await clone.json("mirror", "--backup", backup);
  expect(sha256(readFileSync(object(backup)))).toBe(HASH);

  writeFileSync(object(backup), "rot");
  const failed = await clone.run("--json", "drill");
  expect(failed.code).toBe(1);
  expect(JSON.parse(failed.stdout)).toMatchObject({ restored: { lost: [HASH] } });

  await clone.json("mirror");
  const restored = new Cli();
  await clone.json("drill", "--into", restored.dir);
  const path = restored.git("lfs", "ls-files", "--name-only").trim();
  expect(sha256(readFileSync(join(restored.dir, path)))).toBe(HASH);
}, 180_000);

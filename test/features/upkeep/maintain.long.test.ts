import { cpSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { CRAWL_CHORE } from "../../../src/features/custody/crawl/chore.ts";
import { inSlice, sliceFrom } from "../../../src/features/custody/crawl/crawl.ts";
import { PREFIXES } from "../../../src/features/custody/crawl/record.ts";
import type { Examination } from "../../../src/features/hosting/doctor/doctor.ts";
import { syncingService } from "../../../src/features/hosting/doctor/upkeep-checks.ts";
import { type Maintained, maintain } from "../../../src/features/upkeep/maintain.ts";
import { runtimeOn } from "../../../src/features.ts";
import { openLibrary } from "../../../src/kernel/library/locate.ts";
import { localWorker, sessionIn } from "../../../src/kernel/operations/session.ts";
import type { Chore } from "../../../src/kernel/reconciler/duties.ts";
import { folder } from "../../base/git/scratch.ts";
import { Cli } from "../../support/cli.ts";
import { NOTES } from "../../support/stage.ts";
import { commitAll, pathOf, put } from "../custody/damage.ts";

let library: Cli;

beforeAll(async () => {
  library = await Cli.holding(NOTES);
});

async function crawlChore(cli: Cli, ...options: string[]): Promise<unknown> {
  const { chores }: Maintained = JSON.parse((await cli.run("--json", "maintain", ...options)).stdout);
  return chores.find(({ name }) => name === "crawl");
}

/** A runner with an index of its own. */
async function runChores(cli: Cli, chores: Chore[]): Promise<string[]> {
  const opened = await openLibrary(
    cli.dir,
    runtimeOn({
      env: { CARREL_HOME: folder() },
      now: () => new Date(cli.time),
    }),
  );
  try {
    return (await maintain(localWorker(await sessionIn(opened)), { chores })).chores.map(
      ({ outcome }) => outcome,
    );
  } finally {
    await opened.close();
  }
}

test.each([1, 7, 30])("%i slices in a row hold every hash, wherever they start", (crawls) => {
  const slices = [sliceFrom(65_000, crawls)];
  for (let last = slices[0]; last && slices.length < crawls; last = slices.at(-1))
    slices.push(sliceFrom((last.from + last.width) % PREFIXES, crawls));
  const prefixes = Array.from({ length: PREFIXES }, (_, prefix) => prefix.toString(16).padStart(4, "0"));
  expect(prefixes.filter((prefix) => !slices.some((slice) => inSlice(slice, prefix)))).toEqual([]);
});

test("the crawl is done once a day, and a cycle of nights hashes each file once", async () => {
  const cli = library.copy();
  cli.amend("carrel.yml", "crawl-cycle: 30", "crawl-cycle: 2");
  const record = cli.git("rev-parse", "record");
  expect(await crawlChore(cli, "--dry-run")).toMatchObject({ outcome: "due", last: null });
  expect(cli.git("rev-parse", "record")).toBe(record);
  expect(await crawlChore(cli)).toMatchObject({ outcome: "done", due: "2026-01-03T00:00:00Z" });
  expect(await crawlChore(cli)).toMatchObject({ outcome: "not-due" });
  for (const day of ["03", "09"]) {
    cli.time = `2026-01-${day}T01:00:00Z`;
    await crawlChore(cli);
  }
  const [first, ...nights] = cli.events("crawl.finished");
  expect(first).toMatchObject({ slice: null, hashed: 4 });
  expect(nights).toMatchObject([{ slice: { from: 0 } }, { slice: { from: 0x8000 } }]);
  expect(nights.reduce((sum, { hashed }) => sum + Number(hashed), 0)).toBe(4);
});

test("a nightly crawl hashes what changed, though it is outside the slice", async () => {
  const cli = library.copy();
  await crawlChore(cli);
  put(cli, pathOf(cli, "masters", "mulch"), "Mulch does nothing.");
  commitAll(cli);
  cli.time = "2026-01-03T01:00:00Z";
  expect(await crawlChore(cli)).toMatchObject({
    outcome: "failed",
    summary: "Hashed 1 of 4 files: 1 altered.",
  });
});

test("a chore that breaks stops no other, and is free to be tried again", async () => {
  const cli = library.copy();
  const broken: Chore = {
    name: "broken",
    command: "",
    schedule: () => ({ last: null, due: cli.time }),
    run: () => Promise.reject(new Error("The disk is full.")),
  };
  expect(await runChores(cli, [broken, CRAWL_CHORE])).toEqual(["failed", "done"]);
  expect(await runChores(cli, [broken, CRAWL_CHORE])).toEqual(["failed", "not-due"]);
});

test("of two runners that start together, one crawls", async () => {
  const cli = library.copy();
  await Promise.all([runChores(cli, [CRAWL_CHORE]), runChores(cli, [CRAWL_CHORE])]);
  expect(cli.events("crawl.finished")).toHaveLength(1);
});

test("doctor tells of an overdue crawl, and of a synced folder behind a link", async () => {
  const root = folder();
  mkdirSync(join(root, "Dropbox"));
  cpSync(library.dir, join(root, "Dropbox", "library"), { recursive: true });
  symlinkSync(join(root, "Dropbox", "library"), join(root, "link"));
  const cli = new Cli(join(root, "link"));
  const said = async (check: string): Promise<unknown> =>
    (await cli.json<Examination>("doctor")).checks.find((one) => one.check === check);
  expect(await said("folder")).toMatchObject({
    status: "warning",
    message: expect.stringContaining("Dropbox"),
  });
  expect(await said("upkeep")).toMatchObject({ status: "ok" });
  cli.time = "2026-01-09T00:00:00Z";
  expect(await said("upkeep")).toMatchObject({
    status: "warning",
    message: expect.stringContaining("The crawl is overdue since 2026-01-02"),
  });
});

test.each([
  ["/Users/a/Library/CloudStorage/GoogleDrive-a@example.org/Meine Ablage/lib", "Google Drive"],
  ["/Users/a/Library/CloudStorage/OneDrive-University/lib", "OneDrive"],
  ["/Users/a/Library/Mobile Documents/com~apple~CloudDocs/lib", "iCloud"],
  ["G:\\My Drive\\lib", "Google Drive"],
  ["C:\\Users\\a\\iCloudDrive\\lib", "iCloud"],
  ["C:\\Users\\a\\OneDrive - University\\lib", "OneDrive"],
  ["/home/a/Dropbox (Personal)/lib", "Dropbox"],
  ["/run/user/1000/gvfs/google-drive:host=example.org,user=a/lib", "Google Drive"],
  ["/home/a/drive-train/lib", null],
  ["/home/a/dropbox-study/onedrive-notes", null],
  ["/Volumes/Drive/Library/lib", null],
])("%s is synced by %s", (path, service) => {
  expect(syncingService(path)).toBe(service);
});

import { renameSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import type { Findings } from "../../../src/features/findings/list.ts";
import type { Maintained } from "../../../src/features/upkeep/maintain.ts";
import { runtimeOn } from "../../../src/features.ts";
import { openLibrary } from "../../../src/kernel/library/locate.ts";
import { folder } from "../../base/git/scratch.ts";
import { Cli } from "../../support/cli.ts";
import { NOTES, QUESTION } from "../../support/stage.ts";

const TOLD = /The backup is overdue: it was last done on 2026-01-02.*carrel mirror --backup ADDRESS/s;
const [TODAY, FUTURE] = ["2026-01-02T03:04:05Z", "2036-01-02T03:04:05Z"];
let original: Cli;

beforeAll(async () => {
  original = await Cli.holding(NOTES);
});

async function backedUp(time = TODAY): Promise<{ cli: Cli; backup: string }> {
  const [cli, backup] = [Object.assign(original.copy(), { time }), folder()];
  await cli.json("mirror", "--backup", backup);
  return { cli, backup };
}

function renamed(cli: Cli): Cli {
  const dir = join(folder(), "renamed");
  renameSync(cli.dir, dir);
  return Object.assign(new Cli(dir), { env: cli.env });
}

async function outcomes(cli: Cli, ...options: string[]): Promise<Record<string, string>> {
  const { chores }: Maintained = JSON.parse((await cli.run("--json", "maintain", ...options)).stdout);
  return Object.fromEntries(chores.map(({ name, outcome }) => [name, outcome]));
}

async function lapses(cli: Cli): Promise<string[]> {
  const { findings } = await cli.json<Findings>("findings");
  return findings.flatMap(({ kind, status }) => (kind === "backup-overdue" ? status : []));
}

test.each([
  ["the folder is renamed", renamed],
  ["CARREL_HOME changes", (cli: Cli) => new Cli(cli.dir)],
])("when %s, she is told everywhere until she names the backup again", async (_, lose) => {
  const { cli: before, backup } = await backedUp();
  const cli = lose(before);
  expect(await cli.text("doctor")).toMatch(TOLD);
  expect(await cli.text("maintain", "--dry-run")).toMatch(TOLD);
  expect(await cli.text("findings")).toMatch(TOLD);
  expect(await cli.run("maintain")).toMatchObject({ code: 1, stdout: expect.stringMatching(TOLD) });
  expect(await cli.text("say", QUESTION)).toMatch(TOLD);
  expect(await cli.run("say", QUESTION)).toMatchObject({
    stdout: expect.not.stringMatching(TOLD),
    stderr: expect.stringMatching(TOLD),
  });

  expect(await cli.run("mirror", "--backup", backup)).toMatchObject({
    code: 0,
    stderr: expect.not.stringMatching(TOLD),
  });
  expect(await lapses(cli)).toEqual(["fixed"]);
  expect(await outcomes(cli)).toMatchObject({ backup: "not-due" });
});

test("a backup that she ends on purpose is not overdue, wherever the folder goes", async () => {
  const cli = new Cli((await backedUp()).cli.dir);
  expect(await lapses(cli)).toEqual(["open"]);
  await cli.json("mirror", "--forget", "backup");
  const later = Object.assign(renamed(cli), { time: "2026-03-01T00:00:00Z" });
  expect(await lapses(later)).toEqual(["fixed"]);
  expect(await outcomes(later)).not.toHaveProperty("backup");
});

test("a backup that another machine keeps is overdue after three days, and one of her own after seven", async () => {
  const elsewhere = original.copy({ CARREL_BACKUP: folder() });
  await elsewhere.json("mirror");
  const on = (day: string, cli: Cli): Promise<string[]> =>
    lapses(Object.assign(cli, { time: `2026-01-${day}T12:00:00Z` }));
  expect([await on("04", new Cli(elsewhere.dir)), await on("05", new Cli(elsewhere.dir))]).toEqual([
    [],
    ["open"],
  ]);
  const { cli } = await backedUp();
  expect([await on("08", cli), await on("09", cli)]).toEqual([[], ["open"]]);
});

test("chores that were done while the clock ran ahead are due at once, and then keep their days", async () => {
  const { cli } = await backedUp(FUTURE);
  await outcomes(cli);
  cli.time = TODAY;
  expect(await cli.text("doctor")).toMatch(
    /The crawl is overdue.*2036-01-02.*The backup is overdue.*The drill is overdue/s,
  );
  expect(await lapses(cli)).toEqual(["open"]);
  expect(await outcomes(cli)).toMatchObject({ crawl: "done", backup: "done", drill: "done" });
  expect(await outcomes(cli)).toMatchObject({ crawl: "not-due", backup: "not-due", drill: "not-due" });
  expect(await lapses(cli)).toEqual(["fixed"]);
});

test("nor does a founding, a failure or a claim that is dated ahead hold a chore up", async () => {
  const [cli, backup] = [Object.assign(new Cli(), { time: FUTURE }), folder()];
  await cli.json("init", ".");
  cli.time = TODAY;
  await cli.json("mirror", "--backup", backup);
  renameSync(backup, `${backup}-unplugged`);
  cli.time = FUTURE;
  expect(await cli.run("mirror")).toMatchObject({ code: 1 });
  const library = await openLibrary(cli.dir, runtimeOn({ env: cli.env, now: () => new Date(FUTURE) }));
  await library.append(
    { subject: "Begin the crawl", actor: { kind: "code", name: "carrel", id: null }, reason: "It is due" },
    (draft) =>
      draft.add({ type: "chore.claimed", chore: "crawl", last: null, worker: "dead", until: FUTURE }),
  );
  await library.close();
  cli.time = "2026-01-03T03:00:00Z";
  expect(await outcomes(cli, "--dry-run")).toMatchObject({ crawl: "due", backup: "due" });
});

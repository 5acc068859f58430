import { readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { sha256 } from "../../../src/base/core/hash.ts";
import { MIGRATION_CHORES } from "../../../src/features/migration/chores.ts";
import type { Migrated } from "../../../src/features/migration/migrate.ts";
import { maintain } from "../../../src/features/upkeep/maintain.ts";
import { readSealList } from "../../../src/kernel/library/seal.ts";
import { localWorker, sessionIn } from "../../../src/kernel/operations/session.ts";
import { runChecks } from "../../../src/kernel/proposals/checks/checks.ts";
import { write } from "../../base/git/scratch.ts";
import { Cli } from "../../support/cli.ts";
import { opened, propose } from "../../support/mapped-library.ts";

const WHOLE = { ok: true, faults: [] };
const LIST = "seals/render-v2/SHA256SUMS";

describe("a migration, from its proposal to the seal and back", () => {
  let cli: Cli;
  let early = "";
  const migrate = (...args: string[]): Promise<Migrated> =>
    cli.json("migrate", ...args, "--reason", "To try it");
  const mergeLast = (): Promise<unknown> =>
    cli.json("merge", String(cli.events("proposal.opened").at(-1)?.proposal));
  const files = (folder: string, ref: string = "main"): string[] =>
    cli.git("ls-tree", "-r", "--name-only", ref, folder).split("\n").filter(Boolean);
  const nightly = (day: string): Promise<string[]> => {
    cli.time = `${day}T03:04:05Z`;
    return opened(cli, async (library) => {
      const { chores } = await maintain(localWorker(await sessionIn(library)), { chores: MIGRATION_CHORES });
      return chores.map(({ outcome }) => outcome);
    });
  };
  /** What the checks say of a branch with these changes on top. */
  const objections = (branch: string, changes: Record<string, string | null>): Promise<string> =>
    opened(cli, async (library) => {
      const head = await write(library.repository, library.home.tip(branch), changes);
      const failed = (await runChecks(library, head, true)).filter(({ passed }) => !passed);
      return failed.flatMap(({ remarks }) => remarks).join("\n");
    });

  beforeAll(async () => {
    cli = await Cli.holding();
    await cli.json("merge", await propose(cli, "peat causes damp sponginess", "lumbago related damp"));
  });

  test("it needs a reason and a known format; asked twice it is proposed once; rejected, it changes nothing", async () => {
    expect(await cli.failure("migrate", "json")).toMatchObject({ exit: 2, code: "usage" });
    expect(await cli.failure("migrate", "xml")).toMatchObject({ exit: 2, code: "not-found" });
    const main = cli.git("rev-parse", "main");
    const { waiting } = await migrate("json");
    cli.git("branch", "-D", `proposal/${waiting?.proposal}`);
    expect(await migrate("json")).toMatchObject({ waiting, beside: null });
    expect(files("map/json", `proposal/${waiting?.proposal}`)).toHaveLength(2);
    await cli.json("reject", String(waiting?.proposal), "--reason", "Not now");
    expect(await cli.json("migrate")).toMatchObject({ current: "render/v2", beside: null, waiting: null });
    expect(cli.git("rev-parse", "main")).toBe(main);
  });

  test("abandoned after it began, it leaves the map's files as they were", async () => {
    const before = cli.git("ls-tree", "main", "map", "formats.yml");
    await migrate("v1");
    await mergeLast();
    expect(files("map")).toHaveLength(4);
    await migrate("--abandon");
    await mergeLast();
    expect(cli.git("ls-tree", "main", "map", "formats.yml")).toBe(before);
  });

  test("its proposal fails the checks when it is tampered with, and takes in an edge that is merged meanwhile", async () => {
    const number = String((await migrate("json", "--comparisons", "2")).waiting?.proposal);
    const branch = `proposal/${number}`;
    const [[copy = ""], [original = ""]] = [files("map/json", branch), files("map/00")];
    for (const changes of [
      { [copy]: null },
      { [copy]: cli.git("show", `${branch}:${copy}`).replace("#0-5", "#0-4") },
      { [original]: null },
      { "formats.yml": "current: render/json\nsealed: [render/v2]\n" },
    ])
      expect(await objections(branch, changes)).toContain("not as this migration writes it");
    expect(await objections("main", { "formats.yml": "current: render/json\n" })).toContain(
      "Only `carrel migrate`",
    );

    await cli.json("merge", await propose(cli, "moss related peat"));
    early = await propose(cli, "frost causes heave");
    await cli.json("merge", number);
    expect(files("map/json")).toHaveLength(3);
  });

  test("side by side, an older proposal and a renumbering write both formats", async () => {
    await cli.json("merge", early);
    await cli.say("/renumber 4 after 1");
    await mergeLast();
    for (const folder of ["map/00", "map/json"])
      expect(files(folder).map((path) => /\/0+([\d~]+)_/.exec(path)?.[1])).toEqual(["1", "1~1", "2", "3"]);
    expect(await cli.json("check")).toEqual(WHOLE);
    expect(await nightly("2026-01-03")).toEqual(["done"]);
    expect(await nightly("2026-01-03")).toEqual(["not-due"]);
  });

  test("a difference is a finding, starts the count again, and can be mended", async () => {
    cli.git("rm", files("map/json")[0] ?? "");
    cli.git("commit", "-m", "Lose a file");
    const { code, stdout } = await cli.run("--json", "migrate", "json");
    expect([code, JSON.parse(stdout)]).toMatchObject([
      1,
      { beside: { clean: 0 }, waiting: { step: "mend" } },
    ]);
    expect(cli.events("finding.raised")).toMatchObject([
      { kind: "formats-differ", message: expect.stringContaining("Edge 1 has no file") },
    ]);
    await mergeLast();
    expect(await migrate("json")).toMatchObject({ beside: { clean: 1 }, waiting: null });
  });

  test("the seal is proposed after the set number, not again once refused, and takes effect by its merge", async () => {
    await nightly("2026-01-05");
    const { waiting } = await cli.json<Migrated>("migrate");
    expect(waiting?.step).toBe("seal");
    expect(await objections(`proposal/${waiting?.proposal}`, { [LIST]: "" })).toContain(
      "not as this migration writes it",
    );
    await cli.json("reject", String(waiting?.proposal), "--reason", "Not yet");
    await nightly("2026-01-06");
    expect(await cli.json("migrate")).toMatchObject({ current: "render/v2", waiting: null });

    early = await propose(cli, "clay subset soil");
    const before = await cli.map();
    await migrate("json");
    await mergeLast();
    expect(await cli.json("migrate")).toMatchObject({
      current: "render/json",
      beside: null,
      sealed: ["render/v2"],
    });
    expect(await cli.map()).toEqual(before);
    const hashes = files("map/00").map((path) => [path, sha256(readFileSync(join(cli.dir, path)))]);
    expect([...readSealList(cli.git("show", `main:${LIST}`))]).toEqual(hashes);
    expect(JSON.parse(cli.git("show", "main:seals/render-v2/SEALED.json"))).toMatchObject({
      successor: "render/json",
    });
  });

  test("sealed files take no new edge and no change, but for the veiling of what becomes personal", async () => {
    await cli.json("merge", early);
    expect([files("map/00").length, files("map/json").length]).toEqual([4, 5]);
    expect(await objections("main", { [files("map/00")[0] ?? ""]: null })).toContain("is sealed");
    await cli.say("/personal lumbago @ada");
    await mergeLast();
    expect(cli.git("grep", "-h", "", "main", "--", "map", "seals")).not.toContain("lumbago");
    expect(await cli.json("check")).toEqual(WHOLE);
    expect(await nightly("2026-01-07")).toEqual([]);

    const exposed = cli.copy();
    exposed.git("checkout", "main~1", "--", "map/00", "seals");
    exposed.git("commit", "-m", "Put the old files back");
    expect((await exposed.run("check")).stdout).toContain("edge-unveiled");
    await opened(exposed, async (library) =>
      maintain(localWorker(await sessionIn(library)), { chores: MIGRATION_CHORES }),
    );
    expect(exposed.events("finding.raised").at(-1)).toMatchObject({ kind: "sealed-in-plain" });
  });

  test("going back lifts the seal; abandoning that seals again; a rebuilt index agrees", async () => {
    await migrate("v2");
    await mergeLast();
    expect([files("map/00").length, files("seals").length]).toEqual([5, 0]);
    await cli.say("/personal frost @ada");
    await mergeLast();
    expect(cli.git("grep", "-h", "", "main", "--", "map")).not.toContain("frost");
    await migrate("--abandon");
    await mergeLast();
    expect(await cli.json("migrate")).toMatchObject({
      current: "render/json",
      beside: null,
      sealed: ["render/v2"],
    });
    expect(await cli.json("check")).toEqual(WHOLE);

    const tables = (of: Cli): Promise<unknown> =>
      opened(of, async ({ main }) =>
        [main.map, main.sideFiles, main.sealLists, main.strays].map((table) => table.startingWith("")),
      );
    expect(await tables(cli.copy())).toEqual(await tables(cli));
  });
});

import { expect, test } from "vitest";
import { sha256 } from "../../../src/base/core/hash.ts";
import type { Migrated } from "../../../src/features/migration/migrate.ts";
import { Cli } from "../../support/cli.ts";
import { propose } from "../../support/mapped-library.ts";

const EDGES = 10_000;
const NODES = 500;
const OPERATORS = ["related", "causes", "correlates", "subset", "contradicts"];
const MECHANISMS = ["way", "途径", `a-${"very-".repeat(10)}long-way`];

test("a library of 10,000 edges migrates from v2 to JSON and back, with equal hashes", async () => {
  const cli = await Cli.holding();
  const edges = Array.from({ length: EDGES }, (_, place) => {
    const object = (place + 1 + Math.floor(place / NODES) * 7) % NODES;
    return `node-${place % NODES} ${OPERATORS[place % OPERATORS.length]} node-${object} ${MECHANISMS[place % MECHANISMS.length]}`;
  });
  await cli.json("merge", await propose(cli, ...edges));
  const before = await cli.map();
  expect(new Set(before.map(({ hash }) => hash)).size).toBe(EDGES);
  const files = cli.git("rev-parse", "main:map/00", "main:map/01");

  for (const [format, old] of [
    ["render/json", "render/v2"],
    ["render/v2", "render/json"],
  ] as const) {
    for (const step of ["begin", "seal"]) {
      const { waiting } = await cli.json<Migrated>(
        "migrate",
        format,
        "--comparisons",
        "1",
        "--reason",
        "To try it",
      );
      expect(waiting?.step).toBe(step);
      await cli.json("merge", String(waiting?.proposal));
    }
    expect(await cli.json("migrate")).toMatchObject({
      current: format,
      beside: null,
      sealed: [old],
      edges: EDGES,
    });
    expect(await cli.map()).toEqual(before);
  }

  expect(cli.git("rev-parse", "main:map/00", "main:map/01")).toBe(files);
  expect(await cli.json("check")).toEqual({ ok: true, faults: [] });
  const hashes = sha256(
    before
      .map(({ hash }) => `${hash}\n`)
      .sort()
      .join(""),
  );
  const entries = cli.git("log", "--format=%H", "-S", "migration.proposed", "record").split("\n");
  expect(entries).toHaveLength(4);
  for (const commit of entries) {
    const entry = cli.git("show", "--format=", commit);
    expect(entry).toContain(hashes);
    expect(entry.length).toBeLessThan(4000);
  }
}, 1_200_000);

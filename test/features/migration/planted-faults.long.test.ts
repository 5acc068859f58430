import { readdirSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { conform } from "../../../src/features/migration/conformance/conform.ts";
import { readGolden } from "../../../src/features/migration/conformance/golden.ts";
import { migrate } from "../../../src/features/migration/migrate.ts";
import { announceNewer } from "../../../src/features/migration/notices.ts";
import { UpgradeTables } from "../../../src/features/upgrade/record.ts";
import type { FiledEdge } from "../../../src/kernel/map/filing.ts";
import { JSON_RENDERER as SOUND } from "../../../src/kernel/map/renderers/json.ts";
import type { Renderer } from "../../../src/kernel/map/renderers/renderer.ts";
import { sessionIn } from "../../../src/kernel/operations/session.ts";
import { Cli } from "../../support/cli.ts";
import { opened, propose } from "../../support/mapped-library.ts";

/** Sound but for edges about peat, of which the golden pairs have none. */
function writing(alter: (edge: FiledEdge) => FiledEdge): Renderer {
  return {
    ...SOUND,
    render: (edge, legend, veiled) =>
      SOUND.render(edge.tuple.subject === "peat" ? alter(edge) : edge, legend, veiled),
  };
}

const UNSEEN_BY_PAIRS: [string, Renderer, string, RegExp][] = [
  [
    "drops a mechanism",
    writing((edge) => ({ ...edge, tuple: { ...edge.tuple, mechanism: null } })),
    "hashes",
    /Edge 1 has no file with its structural hash/,
  ],
  [
    "changes a time",
    writing((edge) => ({ ...edge, filed: "2001-01-01T00:00:00Z" })),
    "hashes",
    /another time/,
  ],
  ["changes a number", writing((edge) => ({ ...edge, seq: `${edge.seq}~1` })), "hashes", /another number/],
  [
    "moves a pointer",
    writing((edge) => ({ ...edge, pointers: ["turn:t1#0-4"] })),
    "hashes",
    /other pointers/,
  ],
  [
    "turns a symmetric edge round, which keeps its hash",
    writing(({ tuple, ...edge }) => ({
      ...edge,
      tuple:
        tuple.operator === "related" ? { ...tuple, subject: tuple.object, object: tuple.subject } : tuple,
    })),
    "queries",
    /the list of all edges/,
  ],
  [
    "throws",
    writing(() => {
      throw new Error("No room for peat.");
    }),
    "rendering",
    /No room for peat/,
  ],
  [
    "forgets a veil",
    {
      ...SOUND,
      render: (edge, legend, veiled) =>
        SOUND.render(edge, legend, veiled && edge.tuple.subject !== "lumbago"),
    },
    "rendering",
    /Edge 3 is personal, and would be in plain text/,
  ],
];

function rewriting(
  alter: (file: { path: string; body: string }) => { path: string; body: string },
): Renderer {
  return { ...SOUND, render: (edge, legend, veiled) => alter(SOUND.render(edge, legend, veiled)) };
}

const PADDED = rewriting(({ path, body }) => ({ path, body: `${body}\n` }));

describe("a renderer with a planted fault", () => {
  let cli: Cli;
  beforeAll(async () => {
    cli = await Cli.holding({ "peat.md": "# Peat\n\nPeat holds water.\n" });
    await cli.json(
      "merge",
      await propose(cli, "peat causes damp sponginess", "peat related moss", "lumbago related damp"),
    );
    await cli.say("/personal lumbago @ada");
    await cli.json("merge", String(cli.events("proposal.opened").at(-1)?.proposal));
  });

  async function expectStopped(to: Renderer, stage: string, message: RegExp): Promise<void> {
    const refs = cli.git("for-each-ref", "refs/heads");
    const run = opened(cli, async (library) =>
      migrate(await sessionIn(library), { to, reason: "To try it" }),
    );
    await expect(run).rejects.toMatchObject({ stage, message: expect.stringMatching(message) });
    await expect(run).rejects.not.toThrow(/lumbago/);
    expect(cli.git("for-each-ref", "refs/heads")).toBe(refs);
    expect(readdirSync(join(cli.env.CARREL_HOME ?? "", "migrations"))).toEqual([]);
  }

  test.each(UNSEEN_BY_PAIRS)(
    "that %s passes the golden pairs, and is stopped",
    async (_, to, stage, message) => {
      expect(await opened(cli, async (library) => conform(to, await readGolden(library)))).toMatchObject({
        ok: true,
      });
      await expectStopped(to, stage, message);
    },
  );

  test.each([
    [
      "gives two edges one name",
      rewriting(({ body }) => ({ path: "map/json/edge.json", body })),
      "rendering",
      /overwrite/,
    ],
    [
      "writes outside the map",
      rewriting(({ body }) => ({ path: "carrel.yml", body })),
      "rendering",
      /outside/,
    ],
    ["reads itself back, but is not the format", PADDED, "conformance", /golden pairs/],
  ])("that %s is stopped", (_, to, stage, message) => expectStopped(to, stage, message));

  test("is not recommended, and a sound one is, once", async () => {
    for (const renderer of [PADDED, SOUND, SOUND]) {
      await opened(cli, (library) => {
        // Only a library that is older than the renderer is told of it.
        const { founding } = library.state.of(UpgradeTables);
        founding.set({ ...founding.get(), version: "0.1.0" });
        return announceNewer(library, [renderer]);
      });
      const told = cli.events("finding.raised").filter(({ kind }) => kind === "newer-renderer");
      expect(told).toHaveLength(renderer === SOUND ? 1 : 0);
    }
  });

  test("a sound renderer is stopped too, when the crawl finds damage", async () => {
    cli.amend(cli.git("ls-files", "store/masters/*.md"), "water", "wine");
    await cli.json("proposals");
    await expectStopped(SOUND, "crawl", /was altered/);
  });
});

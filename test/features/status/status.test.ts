import { join } from "node:path";
import { expect, test } from "vitest";
import { openLibrary } from "../../../src/index.ts";
import { folder } from "../../base/git/scratch.ts";
import { Cli } from "../../support/cli.ts";
import { consulting, FACT, material, QUESTION, scribing, stageFor } from "../../support/stage.ts";
import { benchFor } from "../../support/workbench.ts";
import { call, connected } from "../../surfaces/mcp/client.ts";

const stage = stageFor();

test("a library in which nothing waits says so", async () => {
  const cli = stage.open();
  expect(await cli.json("status")).toEqual({
    proposals: [],
    findings: { open: 0, new: 0 },
    upkeep: { overdue: [], advice: null },
    backup: { last: null, overdue: false, advice: null },
    today: { calls: 0, tokens: 0, cost: null, unpriced: [], currency: null },
  });
  expect(await cli.text("status")).toMatch(
    /No proposal.*No finding.*No backup has been made.*No provider.s model/s,
  );
});

test("it counts proposals, findings, an overdue backup, and only today's spending", async () => {
  const cli = stage.open({
    performer: consulting("mulch soil", `${FACT} [S1]. Mulch cures all pests [S9].`),
    scribe: scribing("mulch|causes|soil moisture|slower evaporation"),
  });
  await cli.json("mirror", "--backup", join(folder(), "backup.git"));
  await cli.say(QUESTION);
  const { total } = await cli.json<{ total: { calls: number; input: number; output: number } }>("usage");
  const { findings } = await cli.json<{ findings: unknown[] }>("findings", "--peek");
  expect(findings).not.toEqual([]);
  expect(await cli.json("status")).toMatchObject({
    proposals: [{ number: 2, kind: "edges", pull: null }],
    findings: { open: findings.length, new: findings.length },
    backup: { last: cli.time, overdue: false },
    today: { calls: total.calls, tokens: total.input + total.output },
  });

  cli.time = "2026-01-20T00:00:00Z";
  expect(await cli.json("status")).toMatchObject({
    backup: { overdue: true },
    today: { calls: 0, tokens: 0 },
  });
  expect(await cli.text("status")).toMatch(/overdue: it was last done on 2026-01-02\. Run .?carrel mirror/);
});

test("its one declaration reaches every surface", async () => {
  const WAITS = "1 proposal waits for a decision: 2 (holdings).";
  const waiting = { proposals: [{ number: 2, kind: "holdings", pull: null }] };
  const cli = stage.open({
    performer: ({ messages }) =>
      messages.at(-1)?.role === "tool" ? { text: "One waits." } : { tool: { name: "status", input: {} } },
  });
  await cli.add({ "peat.md": "# Peat\n\nPeat is acid.\n" });

  expect(await cli.text("status")).toContain(WAITS);
  expect(await new Cli().text("--help")).toMatch(/^ +status +says what waits/m);
  expect((await cli.say("/status")).reply?.text).toContain(WAITS);
  expect((await cli.say("/help")).reply?.text).toContain("`/status`");
  expect(await (await openLibrary(cli.dir, { env: cli.env })).run("status", {})).toMatchObject(waiting);
  await connected(cli, async (client) => expect(await call(client, "status", {})).toMatchObject(waiting));
  await cli.say("What waits for me?");
  expect(material(stage.calls("performer").at(-1))).toContain(WAITS);

  const bench = await benchFor(cli);
  const [home, page] = [await bench.page("/"), await bench.page("/status")];
  await bench.close();
  expect(home).toContain('href="/status"');
  expect(page).toContain(WAITS);
});

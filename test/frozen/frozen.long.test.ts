import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { sha256 } from "../../src/base/core/hash.ts";
import type { Cli } from "../support/cli.ts";
import { EVENT_TYPES } from "../support/features.ts";
import { eventTypesIn, type Frozen, LIBRARIES, thaw } from "./thaw.ts";

const FROZEN = readdirSync(LIBRARIES)
  .filter((name) => name.endsWith(".json"))
  .map((name) => {
    const version = name.replace(/\.json$/, "");
    const frozen: Frozen = JSON.parse(readFileSync(join(LIBRARIES, name), "utf8"));
    return { version, bundle: join(LIBRARIES, `${version}.bundle`), ...frozen };
  });

test("every type of event is in a frozen library, and none that was frozen has been forgotten", () => {
  expect(FROZEN.map(({ version }) => version)).toContain("0.1.0");
  expect(new Set(FROZEN.flatMap(({ events }) => events))).toEqual(new Set(EVENT_TYPES));
});

describe.each(FROZEN)("the library that version $version made", (frozen) => {
  let cli: Cli;
  beforeAll(() => {
    cli = thaw(frozen.bundle);
    cli.time = frozen.time;
  });

  test("is unchanged, and holds every type of event that its version knew", () => {
    expect(sha256(readFileSync(frozen.bundle))).toBe(frozen.sha256);
    expect(eventTypesIn(cli)).toEqual(frozen.events);
  });

  test("passes check", async () => {
    expect(await cli.json("check")).toEqual({ ok: true, faults: [] });
  });

  test.each(frozen.answers)("gives the same answer to $args", async ({ args, answer }) => {
    if (typeof answer === "string") expect(await cli.text(...args)).toBe(answer);
    else expect(await cli.json(...args)).toMatchObject(answer);
  });

  test("takes one more turn, and is still sound", async () => {
    const before = cli.git("rev-parse", "record");
    const { reply } = await cli.say("How does clover fix nitrogen?");
    expect(await cli.text("show", reply?.citations[0] ?? "")).toContain("bacteria in its roots");
    expect(cli.git("merge-base", before, "record")).toBe(before);
    expect(await cli.json("check")).toEqual({ ok: true, faults: [] });
    const { calls, matched } = await cli.json<{ calls: number; matched: number }>("replay");
    expect([calls, matched]).toEqual(Array(2).fill(cli.events("call.made").length));
  });
});

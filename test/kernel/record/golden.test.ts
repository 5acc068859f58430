import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { packagePath } from "../../../src/base/core/package-files.ts";
import { FEATURES } from "../../../src/features.ts";
import { sealEntry } from "../../../src/kernel/record/entry.ts";
import { eventCanonicalForm, eventHash, type NewEvent } from "../../../src/kernel/record/event.ts";
import { EVENT_TYPES } from "../../support/features.ts";
import { HEADING, NOW } from "../library/scratch.ts";

const { pairs }: { pairs: { name: string; event: NewEvent; canonical: string; hash: string }[] } = JSON.parse(
  readFileSync(packagePath("library-skeleton/tests/golden/events.json"), "utf8"),
);

describe("golden events", () => {
  test.each(pairs)("$name", ({ event, canonical, hash }) => {
    expect(eventCanonicalForm(event)).toBe(canonical);
    expect(eventHash({ ...event, hash })).toBe(hash);
  });

  test("are stored with those hashes", () => {
    const known = pairs.filter(({ event }) => EVENT_TYPES.has(event.type));
    const entry = sealEntry(FEATURES, { ...HEADING, events: known.map(({ event }) => event) }, null, NOW);
    expect(JSON.parse(entry.toString()).events).toEqual(known.map(({ event, hash }) => ({ ...event, hash })));
  });
});

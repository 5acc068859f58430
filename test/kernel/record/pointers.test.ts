import { isUtf8 } from "node:buffer";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parsePointer, pointerTo, readPointer } from "../../../src/base/core/pointer.ts";
import { Sqlite } from "../../../src/base/external/sqlite.ts";
import { Resolver } from "../../../src/features/custody/resolver.ts";
import { Texts } from "../../../src/kernel/record/texts.ts";
import { folder } from "../../base/git/scratch.ts";
import { seeded } from "../../support/seeded.ts";

const SEEDED = seeded(20260102, 300);
const span = (max: number): fc.Arbitrary<{ start: number; end: number }> =>
  fc.tuple(fc.nat(max), fc.nat(max)).map(([a, b]) => ({ start: Math.min(a, b), end: Math.max(a, b) }));

describe("a pointer", () => {
  test("reads back as it was written", () => {
    const target = fc.oneof(
      fc.record({ kind: fc.constant("turn" as const), id: fc.nat().map((number) => `t${number + 1}`) }),
      fc.record({
        kind: fc.constantFrom("doc" as const, "blob" as const),
        id: fc.stringMatching(/^[0-9a-f]{64}$/),
      }),
    );
    fc.assert(
      fc.property(target, fc.option(span(2 ** 31 - 1)), ({ kind, id }, range) => {
        expect(readPointer(pointerTo(kind, id, range))).toEqual({ kind, id, span: range });
      }),
      SEEDED,
    );
  });

  test.each(["", "turn:1", "turn:t0", "turn:t1#5-4", "turn:t1#5", "turn:t1\n", "doc:abc", "file:t1"])(
    "is not %j",
    (text) => {
      expect(() => parsePointer(text)).toThrow("is not a pointer");
    },
  );

  test("resolves to whole characters or to nothing, alike in the index and in git", async () => {
    const database = Sqlite.open(join(folder(), "texts.sqlite"), 1);
    const texts = new Texts(database);
    const text = fc.string({ unit: fc.constantFrom(..."a \0\r\né咖🌙"), maxLength: 12 });
    await fc.assert(
      fc.asyncProperty(text, span(20), async (said, { start, end }) => {
        const bytes = Buffer.from(said);
        texts.put("turn", "t1", bytes);
        const fromGit = new Resolver({ paths: [], has: () => true, read: async () => bytes }, null);
        const whole = end <= bytes.length && [start, end].every((at) => isUtf8(bytes.subarray(0, at)));
        const expected = whole ? bytes.toString("hex", start, end) : undefined;
        const pointer = pointerTo("turn", "t1", { start, end });
        expect(texts.bytes(pointer)?.toString("hex")).toBe(expected);
        expect((await fromGit.bytes(pointer, null))?.toString("hex")).toBe(expected);
      }),
      SEEDED,
    );
    database.close();
  });
});

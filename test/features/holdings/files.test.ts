import { writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { pointerTo, readPointer } from "../../../src/base/core/pointer.ts";
import { readEdgeFile } from "../../../src/features/curation/import/reading.ts";
import { readLines } from "../../../src/features/history/import/json-lines.ts";
import type { Arrival } from "../../../src/features/holdings/intake/gather.ts";
import { FiledEdge } from "../../../src/kernel/map/filing.ts";
import { RENDERERS } from "../../../src/kernel/map/renderers/renderers.ts";
import { V1 } from "../../../src/kernel/map/renderers/v1.ts";
import { V2 } from "../../../src/kernel/map/renderers/v2.ts";
import { folder } from "../../base/git/scratch.ts";
import { LEGEND } from "../../kernel/map/legend.ts";
import { mangled, noise, unlessRefused } from "../../support/mangled.ts";
import { seeded } from "../../support/seeded.ts";

const SEEDED = seeded(10, 200);
const EDGE: FiledEdge = {
  tuple: { subject: "café", operator: "causes", object: "失眠", mechanism: "slow-decay" },
  seq: "000042~1",
  filed: "2026-01-02T03:04:05Z",
  pointers: ["turn:t1#0-9", `doc:${"a".repeat(64)}`],
};
const maybeMangled = (sound: string): fc.Arbitrary<string> => fc.oneof(fc.constant(sound), mangled(sound));

describe("JSON Lines", () => {
  const line = (text: string, id = 1): string =>
    JSON.stringify({ id, conversation: "c", actor: "Researcher", at: 1767323045, text });

  test("keep every text exactly, whatever the line ends", () => {
    const texts = fc.array(fc.oneof(noise, fc.string({ unit: "binary" })), { minLength: 1, maxLength: 4 });
    const property = fc.property(texts, fc.constantFrom("\n", "\r\n", "\r", "\n\n"), (said, end) => {
      const turns = readLines("past.jsonl", Buffer.from(said.map(line).join(end)));
      expect(turns.map(({ text }) => text)).toEqual(said);
    });
    fc.assert(property, SEEDED);
  });

  test("that are damaged are refused, or lose no line", () => {
    const property = fc.property(mangled(`${line("one", 1)}\n${line("two", 2)}`), (text) => {
      const turns = unlessRefused(() => readLines("past.jsonl", Buffer.from(text)));
      if (turns) expect(turns).toHaveLength(2);
    });
    fc.assert(property, SEEDED);
  });
});

test.each([...RENDERERS])(
  "a damaged $id file has a problem, or is an edge that can be written again",
  (renderer) => {
    const files = [false, true].map((veiled) => {
      const { path, body } = renderer.render(EDGE, LEGEND, veiled);
      return fc.record({ path: maybeMangled(path), body: maybeMangled(body) });
    });
    const property = fc.property(fc.oneof(...files), (file) => {
      const edge = renderer.parse(file, LEGEND);
      if ("problem" in edge) return void expect(edge.problem).not.toBe("");
      expect(FiledEdge.safeParse(edge).error).toBeUndefined();
      expect(renderer.parse(renderer.render(edge, LEGEND), LEGEND)).toEqual(edge);
    });
    fc.assert(property, SEEDED);
  },
);

test.each([V1, V2])(
  "a damaged $id file from elsewhere has a problem, or a known operator and two ends",
  (renderer) => {
    const sound = renderer.render(EDGE, LEGEND);
    const path = join(folder(), "edge.txt");
    const property = fc.property(
      maybeMangled(basename(sound.path)),
      maybeMangled(sound.body),
      (name, body) => {
        writeFileSync(path, body);
        const edge = readEdgeFile({ path, name } as Arrival, LEGEND);
        if ("problem" in edge)
          return void expect([name, body]).not.toEqual([basename(sound.path), sound.body]);
        expect(LEGEND.operators.map((operator) => operator.name)).toContain(edge.written.operator);
        expect([edge.written.subject, edge.written.object]).not.toContain("");
      },
    );
    fc.assert(property, SEEDED);
  },
);

test("a damaged pointer is none, or means the same when it is written again", () => {
  const property = fc.property(fc.oneof(...EDGE.pointers.map(mangled)), (text) => {
    const pointer = readPointer(text);
    if (pointer) expect(readPointer(pointerTo(pointer.kind, pointer.id, pointer.span))).toEqual(pointer);
  });
  fc.assert(property, SEEDED);
});

import { basename } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import type { FiledEdge } from "../../../src/kernel/map/filing.ts";
import { NodeCode } from "../../../src/kernel/map/node.ts";
import { RENDERERS, rendererFor, rendererNamed } from "../../../src/kernel/map/renderers/renderers.ts";
import { edgeEnd } from "../../../src/kernel/map/tuple.ts";
import { seeded } from "../../support/seeded.ts";
import { LEGEND } from "./legend.ts";

const SEEDED = seeded(20261225, 250);

const word = (letters: string): fc.Arbitrary<string> =>
  fc.oneof(
    fc.string({ unit: fc.constantFrom(...letters), minLength: 1, maxLength: 6 }),
    fc.constantFrom("x", "61", "because", "personal", "edge", "con", "txt"),
  );
const words = (letters: string, maxLength: number): fc.Arbitrary<string> =>
  fc.array(word(letters), { minLength: 1, maxLength }).map((all) => all.join("-"));
const code = fc
  .oneof(words("abz09", 8), words("aéßж咖啡𠀀", 3))
  .filter((one) => NodeCode.safeParse(one).success);
const mechanism = fc.option(
  fc.oneof(
    words("abAB", 30),
    words("阻断腺苷", 20),
    words("eE\u0301ж𠀀", 9),
    fc.constantFrom("BECAUSE", "EDGE-000001"),
  ),
);
const seq = fc.oneof(
  fc
    .tuple(
      fc.integer({ min: 1, max: 99_999_999 }),
      fc.array(fc.integer({ min: 1, max: 99 }), { maxLength: 3 }),
    )
    .map(([number, between]) => [String(number).padStart(6, "0"), ...between].join("~")),
  fc.constant(`${"9".repeat(15)}${"~999999".repeat(9)}`),
);
const filed = fc.constantFrom("2026-01-02T03:04:05Z", "1999-12-31T23:59:59Z");
const pointers = fc.subarray(["turn:t1", "turn:t20#0-9", `doc:${"a".repeat(64)}#5-80`], { minLength: 1 });
const operator = fc.constantFrom(...LEGEND.operators.map(({ name }) => name));
const pin = fc.record({ seq, filed, hash: fc.stringMatching(/^[0-9a-f]{64}$/) });
const ofNodes = fc.record({
  tuple: fc.record({ subject: code, operator, object: code, mechanism }),
  seq,
  filed,
  pointers,
});
const ofEdges = fc
  .tuple(ofNodes, pin, pin, fc.boolean())
  .filter(([, one, other]) => one.seq !== other.seq && one.hash !== other.hash)
  .map(([edge, one, other, pinned]) => ({
    ...edge,
    tuple: { ...edge.tuple, subject: edgeEnd(one.hash), operator: "supersedes", object: edgeEnd(other.hash) },
    ...(pinned && { pins: [one, other] }),
  }));
const anyEdge: fc.Arbitrary<FiledEdge> = fc.oneof(ofNodes, ofNodes, ofEdges);

describe.each([...RENDERERS])("$id", (renderer) => {
  test("reads back every edge, from a file that it alone owns and that Windows and macOS keep as it is", () => {
    fc.assert(
      fc.property(anyEdge, fc.boolean(), (edge, veiled) => {
        const { path, body } = renderer.render(edge, LEGEND, veiled);
        expect(renderer.parse({ path, body }, LEGEND)).toEqual(edge);
        expect(RENDERERS.filter((one) => one.owns(path))).toEqual([renderer]);
        expect(path).toMatch(/^map(\/\w+)+\/\d[\w.~\u4e00-\u9fa5-]+\.(txt|json)$/);
        expect(path.normalize("NFD")).toBe(path);
        expect(Buffer.byteLength(basename(path))).toBeLessThanOrEqual(160);
        const retyped = {
          path: path.replaceAll("_._", "  _._ ").replaceAll("--", "–"),
          body: `\ufeff${body.replaceAll("\n", "\r\n")}`,
        };
        expect(renderer.parse(retyped, LEGEND)).toEqual(edge);
      }),
      SEEDED,
    );
  });

  test("shows no word of a veiled edge", () => {
    const tuple = { subject: "migraine", operator: "causes", object: "失眠", mechanism: "worry" };
    const edge = { tuple, seq: "000001", filed: "2026-01-02T03:04:05Z", pointers: ["turn:t1"] };
    expect(JSON.stringify(renderer.render(edge, LEGEND, true))).not.toMatch(/migraine|causes|→|失眠|worry/i);
  });
});

test("a renderer is found by its id or by a path, and nothing else finds one", () => {
  expect(rendererNamed("json")?.id).toBe("render/json");
  expect(rendererNamed("render/v3")).toBeNull();
  expect(rendererFor("map/v1/00/00/anything")?.id).toBe("render/v1");
  expect(rendererFor("map/README.md")).toBeNull();
});

import { basename } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { FEATURES } from "../../../src/features.ts";
import { readGovernanceFile } from "../../../src/kernel/library/governance/files.ts";
import { compareSeq, type FiledEdge } from "../../../src/kernel/map/filing.ts";
import {
  codeFor,
  Hyphenated,
  MapNode,
  NodeCode,
  nodeFile,
  nodePath,
  pathOfNode,
} from "../../../src/kernel/map/node.ts";
import { parseEdge, renderEdge } from "../../../src/kernel/map/renderers/v2.ts";
import { edgeEnd, edgeGist, edgeHash, operatorOf } from "../../../src/kernel/map/tuple.ts";
import { unveil, veil } from "../../../src/kernel/map/veil.ts";
import { seeded } from "../../support/seeded.ts";
import { LEGEND } from "./legend.ts";

const SEEDED = seeded(20260102, 300);

const word = fc.string({ unit: fc.constantFrom(..."abz09éßж咖啡𠀀"), minLength: 1, maxLength: 5 });
const words = (maxLength: number): fc.Arbitrary<string> =>
  fc.array(word, { minLength: 1, maxLength }).map((all) => all.join("-"));
const tuple = fc.record({
  subject: words(3),
  operator: fc.constantFrom(...LEGEND.operators.map(({ name }) => name)),
  object: words(3),
  mechanism: fc.option(words(12)),
});
const seq = fc
  .tuple(fc.integer({ min: 1, max: 99_999_999 }), fc.array(fc.integer({ min: 1, max: 99 }), { maxLength: 2 }))
  .map(([number, between]) => [String(number).padStart(6, "0"), ...between].join("~"));
const pointers = fc.subarray(["turn:t1", "turn:t20#0-9", `doc:${"a".repeat(64)}#5-80`], { minLength: 1 });
const edge: fc.Arbitrary<FiledEdge> = fc.record({
  tuple,
  seq,
  pointers,
  filed: fc.constant("2026-01-02T03:04:05Z"),
});
const label = fc.oneof(
  fc.string({ unit: "grapheme", minLength: 1 }),
  fc.string({ unit: "binary", minLength: 1 }),
);

/** Characters that YAML, line splitting or a decoder treats specially, and that chance would seldom draw. */
const awkward = fc.constantFrom(...'\0\t\n\r\x1b\x7f\x85\x9f\xa0\u2028\u2029\ufeff\ufffd\ufffe\uffff"\\#: ');
const anyText = fc.oneof(
  label,
  fc.string({ unit: awkward, minLength: 1 }),
  label.map(veil),
  fc.tuple(label, fc.integer({ min: 1, max: 300 })).map(([text, times]) => text.repeat(times)),
);
const anyCode = anyText.map(codeFor).filter((code) => code !== null);
const anyMechanism = fc.tuple(label, fc.integer({ min: 1, max: 2000 })).map(
  ([text, times]) =>
    text
      .repeat(times)
      .match(/[\p{L}\p{M}\p{N}]+/gu)
      ?.join("-") ?? null,
);
const hash = fc.stringMatching(/^[0-9a-f]{64}$/);
const filed = fc.constant("2026-01-02T03:04:05Z");
const longestSeq = fc.constant(`${"9".repeat(15)}${"~999999".repeat(9)}`);
const anyEdge: fc.Arbitrary<FiledEdge> = fc.oneof(
  {
    weight: 5,
    arbitrary: fc.record({
      tuple: fc
        .tuple(tuple, anyCode, anyCode, anyMechanism)
        .map(([{ operator }, subject, object, mechanism]) => ({ subject, operator, object, mechanism })),
      seq: fc.oneof(seq, longestSeq),
      pointers,
      filed,
    }),
  },
  {
    weight: 1,
    arbitrary: fc
      .tuple(edge, fc.record({ seq, filed, hash }), fc.record({ seq, filed, hash }))
      .filter(([, one, other]) => one.seq !== other.seq && one.hash !== other.hash)
      .map(([base, one, other]) => ({
        ...base,
        tuple: {
          subject: edgeEnd(one.hash),
          operator: "supersedes",
          object: edgeEnd(other.hash),
          mechanism: null,
        },
        pins: [one, other],
      })),
  },
);
const anyNode: fc.Arbitrary<MapNode> = fc.record(
  {
    code: fc.oneof(anyCode, fc.constantFrom("con", "nul", "com1", "lpt9", "null", "1e3")),
    label: anyText,
    aliases: fc.array(anyText, { maxLength: 3 }),
    hanzi: fc.constantFrom("咖啡", "𠀀"),
    dewey: fc.constantFrom("000", "010", "612.820"),
    "same-as": anyCode,
    personal: anyText,
  },
  { requiredKeys: ["code", "label", "aliases"], noNullPrototype: true },
);

/** ASCII alone, so that macOS has nothing to respell, and none of the names or endings that Windows refuses. */
function expectPortable(path: string): void {
  expect(path.length).toBeLessThanOrEqual(200);
  for (const part of path.split("/")) {
    expect(part).toMatch(/^[\w.~-]{0,159}\w$/);
    expect(part).not.toMatch(/^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i);
  }
}

describe("in any script and at any length", () => {
  test("veiled text reads back as itself", () => {
    fc.assert(
      fc.property(anyText, (text) => {
        expect(unveil(veil(text))).toBe(text);
      }),
      SEEDED,
    );
  });

  test("an edge reads back from its bytes, plain or veiled, whichever line ending git gives it", () => {
    fc.assert(
      fc.property(anyEdge, fc.boolean(), fc.constantFrom("\n", "\r\n"), (one, veiled, ending) => {
        const { path, body } = renderEdge(one, LEGEND, veiled);
        const stored = Buffer.from(body.replaceAll("\n", ending)).toString();
        expect(parseEdge({ path, body: stored }, LEGEND)).toEqual(one);
        expect(/^x--[0-9a-f]+$/.test(body.split("\n")[1] ?? "")).toBe(veiled);
        expect(path).toBe(renderEdge(one, LEGEND, !veiled).path);
        expectPortable(path);
      }),
      SEEDED,
    );
  });

  test("a mechanism of a hundred thousand words is kept whole", () => {
    const mechanism = Hyphenated.parse(Array(100_000).fill("因ж𠀀").join("-"));
    const [one] = fc
      .sample(edge, { ...SEEDED, numRuns: 1 })
      .map((base) => ({ ...base, tuple: { ...base.tuple, mechanism } }));
    for (const veiled of [false, true])
      expect(one && parseEdge(renderEdge(one, LEGEND, veiled), LEGEND)).toEqual(one ?? {});
  });

  test("a node reads back from its file, and a personal one shows nothing but hex", () => {
    fc.assert(
      fc.property(anyNode, (node) => {
        const [path, bytes] = [pathOfNode(node), nodeFile(node)];
        expect(readGovernanceFile(FEATURES, path, bytes)).toEqual({ value: node, text: bytes.toString() });
        expectPortable(path);
        if (node.personal) {
          expect(basename(path)).toMatch(/^x--[0-9a-f]+\.yml$/);
          expect(bytes.toString().replace(/"x--[0-9a-f]+"/g, "")).toMatch(/^([a-z-]+: (\[,*\])?\n)+$/);
        }
      }),
      SEEDED,
    );
  });

  test("a node's file holds only characters that any YAML reader takes as they stand", () => {
    fc.assert(
      fc.property(anyNode, (node) => {
        expect(nodeFile(node).toString()).not.toMatch(/(?!\n)[\p{Cc}\u2028\u2029\ufeff\ufffe\uffff]/u);
      }),
      SEEDED,
    );
  });

  test("two nodes never share a path, even where case is ignored", () => {
    const codes = new Set(fc.sample(fc.oneof(anyCode, words(2)), SEEDED));
    const paths = [...codes].flatMap((code) => [...new Set([nodePath(code), nodePath(code, true)])]);
    expect(new Set(paths.map((path) => path.toLowerCase())).size).toBe(paths.length);
  });
});

describe("an edge's file", () => {
  test("reads back as the edge", () => {
    fc.assert(
      fc.property(edge, (filed) => {
        expect(parseEdge(renderEdge(filed, LEGEND), LEGEND)).toEqual(filed);
      }),
      SEEDED,
    );
  });

  test("has a portable name of at most 160 bytes, which spells whole characters of its line", () => {
    fc.assert(
      fc.property(edge, (filed) => {
        const { path, body } = renderEdge(filed, LEGEND);
        const name = basename(path);
        expect(name).toMatch(/^[\w.~-]{1,160}$/);
        const [, hex = "", cut] = /x--(\w+)(?:-(\w+))?\.txt$/.exec(name) ?? [];
        const [spelled, line] = [Buffer.from(hex, "hex").toString(), body.split("\n")[1]];
        expect(spelled).toBe(line.slice(0, spelled.length));
        expect(cut).toBe(spelled === line ? undefined : edgeHash(filed.tuple, LEGEND).slice(0, 12));
      }),
      SEEDED,
    );
  });

  test.each([
    ["first line", "[[map:v1]]\na RT b\n@ turn:t1\n"],
    ["second line", "[[map:v2:zh]]\na RT\n@ turn:t1\n"],
    ["symbol", "[[map:v2:zh]]\na ? b\n@ turn:t1\n"],
    ["pointers", "[[map:v2:zh]]\na RT b\n"],
    ["pointers", "[[map:v2:zh]]\na RT b\n@ page 3\n"],
    ["subject", "[[map:v2:zh]]\nA RT b\n@ turn:t1\n"],
  ])("is refused for a fault in its %s", (part, body) => {
    const path = "map/00/00/000001_._20260102T030405Z_._x--61.txt";
    expect(parseEdge({ path, body }, LEGEND)).toEqual({ problem: expect.stringContaining(part) });
  });
});

describe("an edge's meaning", () => {
  test("survives swapping its nodes exactly when its operator is symmetric", () => {
    fc.assert(
      fc.property(tuple, (one) => {
        fc.pre(one.subject !== one.object);
        const swapped = { ...one, subject: one.object, object: one.subject };
        expect(edgeHash(swapped, LEGEND) === edgeHash(one, LEGEND)).toBe(operatorOf(one, LEGEND).symmetric);
      }),
      SEEDED,
    );
  });

  test("changes with its mechanism, and its gist does not", () => {
    fc.assert(
      fc.property(tuple, (one) => {
        const reworded = { ...one, mechanism: "other-words" };
        expect(edgeHash(reworded, LEGEND)).not.toBe(edgeHash(one, LEGEND));
        expect(edgeGist(reworded, LEGEND)).toBe(edgeGist(one, LEGEND));
      }),
      SEEDED,
    );
  });
});

test("shelf positions sort by number, then by what follows each ~", () => {
  const shelf = ["000042", "000042~1", "000042~1~1", "000042~2", "000042~10", "000043", "1000000"];
  expect([...shelf].reverse().sort(compareSeq)).toEqual(shelf);
});

describe("a node", () => {
  test("has a code that is its own code, and a path that every file system takes", () => {
    fc.assert(
      fc.property(label, (text) => {
        const code = codeFor(text);
        fc.pre(code !== null);
        expect(codeFor(NodeCode.parse(code))).toBe(code);
        expect(nodePath(NodeCode.parse(code))).toMatch(/^registry\/[0-9a-f]{2}\/[a-z0-9-]{1,131}\.yml$/);
      }),
      SEEDED,
    );
  });

  test("reads back from its file, whatever its label holds", () => {
    fc.assert(
      fc.property(label, fc.array(label), (text, aliases) => {
        const node = { code: "1984", label: text, aliases };
        expect(MapNode.parse(parse(nodeFile(node).toString()))).toEqual(node);
      }),
      SEEDED,
    );
  });

  test("keeps the signs that tell terms apart, and avoids the names that Windows reserves", () => {
    expect(["C", "C++", "C#", "CD4+", "…"].map(codeFor)).toEqual([
      "c",
      "c-plus-plus",
      "c-sharp",
      "cd4-plus",
      null,
    ]);
    expect(basename(nodePath("aux"))).toBe("x--617578.yml");
  });
});

import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { packagePath } from "../../../src/base/core/package-files.ts";
import type { FiledEdge } from "../../../src/kernel/map/filing.ts";
import { parseEdge, renderEdge } from "../../../src/kernel/map/renderers/v2.ts";
import { edgeCanonicalForm, edgeHash } from "../../../src/kernel/map/tuple.ts";
import { LEGEND } from "./legend.ts";

const golden: {
  operators: object[];
  pairs: {
    name: string;
    veiled?: boolean;
    edge: FiledEdge;
    canonical: string;
    hash: string;
    path: string;
    body: string;
  }[];
} = JSON.parse(readFileSync(packagePath("library-skeleton/tests/golden/edges.json"), "utf8"));

describe("golden edges", () => {
  test.each(golden.pairs)("$name", ({ edge, veiled, canonical, hash, path, body }) => {
    expect(edgeCanonicalForm(edge.tuple, LEGEND)).toBe(canonical);
    expect(edgeHash(edge.tuple, LEGEND)).toBe(hash);
    expect(renderEdge(edge, LEGEND, veiled)).toEqual({ path, body });
    expect(parseEdge({ path, body }, LEGEND)).toEqual(edge);
  });

  test("use the operators of the starting legend", () => {
    const same = golden.operators.map((operator) => expect.objectContaining({ ...operator }));
    expect(LEGEND.operators).toEqual(expect.arrayContaining(same));
  });
});

test("the starting legend's names, symbols and symmetries never change", () => {
  const fixed = LEGEND.operators.map(
    ({ name, symbol, symmetric }) => `${symbol} ${name}${symmetric ? " both ways" : ""}`,
  );
  expect(fixed).toEqual([
    "RT related both ways",
    "≅ isomorphic both ways",
    "⊂ subset",
    "∈ element",
    "→ causes",
    "∝ correlates both ways",
    "≠ contradicts both ways",
    "∅ disjoint both ways",
    "⊥ orthogonal both ways",
    "≻ supersedes",
    "↦ transposed-from",
    "↑ raises",
    "↓ lowers",
    "↛ no-effect",
    "⇈ rises-with both ways",
    "⇅ falls-as-rises both ways",
  ]);
});

import { readdirSync, readFileSync } from "node:fs";
import { join, posix, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { describe, expect, test } from "vitest";

const SRC = fileURLToPath(new URL("../src", import.meta.url));
const IMPORT = /^(?:import|export) (type )?(?:[^;"]*? from )?"([^"]+)";|\bimport\("([^"]+)"\)/gm;

const FILES = readdirSync(SRC, { recursive: true, encoding: "utf8" })
  .filter((path) => path.endsWith(".ts"))
  .map((path) => path.split(sep).join("/"));

function read(file: string): string {
  return readFileSync(join(SRC, file), "utf8");
}

/** Files by their path under src/, and packages by name. */
function importsOf(file: string): { target: string; typeOnly: boolean }[] {
  return [...read(file).matchAll(IMPORT)].map(([, type, fixed, lazy]) => {
    const name = fixed ?? lazy ?? "";
    return {
      target: name.startsWith(".") ? posix.join(posix.dirname(file), name) : name,
      typeOnly: Boolean(type),
    };
  });
}

/** Everything that loading these files can load. A type brings no code with it. */
function loadedBy(files: string[]): string[] {
  const loaded = new Set(files);
  for (const file of loaded) {
    if (!FILES.includes(file)) continue;
    for (const { target, typeOnly } of importsOf(file)) if (!typeOnly) loaded.add(target);
  }
  return [...loaded];
}

/** Every import of one file of src/ by another, types included. */
const IMPORTS = FILES.flatMap((from) =>
  importsOf(from).flatMap(({ target }): [string, string][] =>
    FILES.includes(target) ? [[from, target]] : [],
  ),
);

function floorOf(file: string): number {
  return ["base/", "kernel/", "features/", "features.ts", "surfaces/", "index.ts"].findIndex((floor) =>
    file.startsWith(floor),
  );
}

function featureOf(file: string): string | undefined {
  return /^features\/([^/]+)\//.exec(file)?.[1];
}

/** What is left when all that imports nothing is taken away, again and again: the circles, and what leads to them. */
function circlesIn(imports: [string, string][]): [string, string][] {
  const importers = new Set(imports.map(([from]) => from));
  const left = imports.filter(([, to]) => importers.has(to));
  return left.length === imports.length ? left : circlesIn(left);
}

function filesThat(pattern: RegExp, under: RegExp = /^/): string[] {
  return FILES.filter((file) => under.test(file) && pattern.test(read(file))).sort();
}

describe("the shape of src/", () => {
  test("every file stands on a floor, and imports from none above it", () => {
    expect(IMPORTS).toContainEqual(["features.ts", "features/status/feature.ts"]);
    expect(FILES.filter((file) => floorOf(file) < 0)).toEqual([]);
    expect(IMPORTS.filter(([from, to]) => floorOf(to) > floorOf(from))).toEqual([]);
  });

  test("no files import each other in a circle, and no features do", () => {
    expect(
      circlesIn([
        ["a", "b"],
        ["b", "a"],
        ["b", "c"],
      ]),
    ).toEqual([
      ["a", "b"],
      ["b", "a"],
    ]);
    expect(circlesIn(IMPORTS)).toEqual([]);
    const between = IMPORTS.flatMap((files): [string, string][] => {
      const [from, to] = files.map(featureOf);
      return from && to && from !== to ? [[from, to]] : [];
    });
    expect(between).toContainEqual(["status", "backup"]);
    expect(circlesIn(between)).toEqual([]);
  });

  test("only the list of features knows of the sittings, so they can be deleted", () => {
    const inward = IMPORTS.filter(
      ([from, to]) => featureOf(to) === "sittings" && featureOf(from) !== "sittings",
    );
    expect(inward).toEqual([["features.ts", "features/sittings/feature.ts"]]);
  });

  test("above the kernel, only these read texts that may have been withheld; none of them passes the words on", () => {
    expect(filesThat(/\btexts\.(text|bytes)\(/, /^(features|surfaces)\//)).toEqual([
      "features/conversation/forge/take-in.ts",
      "features/custody/seen.ts",
    ]);
  });

  test("agents reach no writer, forge, git or administrator, however indirectly", () => {
    const power =
      /^(base\/git\/|base\/forge\/(?!address\.ts|forge\.ts)|kernel\/library\/(library|administrator|found|locate|main-reader)\.ts|kernel\/record\/(log|drafting)\.ts|node:child_process|@octokit|probot)/;
    const agents = FILES.filter((file) =>
      /^kernel\/agents\/|^features\/(offline|[\w-]+\/roles)\//.test(file),
    );
    const loaded = loadedBy(agents);
    const named = agents.flatMap((file) => importsOf(file).map(({ target }) => target));

    expect(loaded).toContain("base/providers/anthropic.ts");
    expect([...loaded, ...named].filter((file) => power.test(file))).toEqual([]);
    expect(loadedBy(["surfaces/cli/main.ts"]).filter((file) => power.test(file))).toContain(
      "base/git/process.ts",
    );
  });

  test("a forge has no way to merge", () => {
    const contract = /^export interface Forge \{[\s\S]*?^\}/m.exec(read("base/forge/forge.ts"))?.[0] ?? "";
    const methods = [...contract.matchAll(/^ {2}(\w+)\(/gm)].map(([, name = ""]) => name);
    // `mergeOf` only reads who made a merge.
    expect(methods.filter((name) => /merge|approve/i.test(name))).toEqual(["mergeOf"]);
    const endpoint = /\/merges?["`]|pulls\.merge\b|mergePullRequest|AutoMerge/;
    expect(FILES.filter((file) => file.startsWith("base/forge/") && endpoint.test(read(file)))).toEqual([]);
  });
});

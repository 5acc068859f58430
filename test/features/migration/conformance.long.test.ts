import { readFileSync } from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import { packagePath } from "../../../src/base/core/package-files.ts";
import { conform, examine } from "../../../src/features/migration/conformance/conform.ts";
import type { Result } from "../../../src/features/migration/conformance/conformance.ts";
import { type Golden, goldenOf, shippedFiles } from "../../../src/features/migration/conformance/golden.ts";
import { outside } from "../../../src/features/migration/conformance/outside.ts";
import { JSON_RENDERER } from "../../../src/kernel/map/renderers/json.ts";
import type { Renderer } from "../../../src/kernel/map/renderers/renderer.ts";
import { RENDERERS } from "../../../src/kernel/map/renderers/renderers.ts";
import { LEGEND } from "../../kernel/map/legend.ts";
import { Cli, fileOf } from "../../support/cli.ts";

const GOLDEN = goldenOf(shippedFiles());
const SECOND = packagePath("test/support/second-implementation.mjs");
const node = (script: string): string => `"${process.execPath}" "${script}"`;
const program = (source: string): string => node(fileOf("program.mjs", source));

function goldenWith(changes: Record<string, string | null>): Golden {
  const files = shippedFiles();
  for (const [name, text] of Object.entries(changes)) {
    if (text === null) files.delete(name);
    else files.set(name, Buffer.from(text));
  }
  return goldenOf(files);
}

describe.each([...RENDERERS])("$id", (renderer) => {
  test("conforms, and so does an implementation that shares no code with it", async () => {
    const own = await conform(renderer, GOLDEN);
    expect(own).toMatchObject({ ok: true, failures: [] });
    expect(
      await examine(outside(renderer.id, { command: node(SECOND), cwd: ".", seconds: 30 }), GOLDEN),
    ).toEqual(own);
  });

  test("has golden pairs for every operator and every rule of a file", () => {
    const pairs = GOLDEN.pairs.filter((pair) => pair.renderer === renderer.id);
    const written = pairs.flatMap(({ request }) => (request.task === "render" ? [request] : []));
    const read = pairs.flatMap(({ request, expected }) =>
      request.task === "read" ? [{ ...request, refused: JSON.stringify(expected) === '{"edge":null}' }] : [],
    );
    expect(new Set(written.map(({ edge }) => edge.tuple.operator))).toEqual(
      new Set(LEGEND.operators.map(({ name }) => name)),
    );
    const rules = {
      pins: written.some(({ edge }) => edge.pins),
      veiling: written.some(({ veiled }) => veiled),
      between: written.some(({ edge }) => edge.seq.includes("~")),
      nfd: written.some(
        ({ edge: { tuple } }) => tuple.mechanism && tuple.mechanism !== tuple.mechanism.normalize("NFC"),
      ),
      hanzi: written.some(({ edge }) => /\p{sc=Han}/u.test(edge.tuple.subject)),
      bare: written.some(({ edge }) => edge.tuple.mechanism === null),
      cutting:
        renderer === JSON_RENDERER ||
        read.some(({ path, refused }) => /\w[-~][0-9a-f]{12}\.txt$/.test(path) && !refused),
      dash: renderer === JSON_RENDERER || read.some(({ path, refused }) => path.includes("–") && !refused),
      spaces: read.some(({ path, refused }) => path.includes(" _._ ") && !refused),
      crlf: read.some(({ body, refused }) => body.includes("\r\n") && !refused),
      refusals: read.some(({ refused }) => refused),
    };
    expect(Object.entries(rules).filter(([, covered]) => !covered)).toEqual([]);
  });
});

describe("an implementation with one planted fault does not conform", () => {
  const source = readFileSync(SECOND, "utf8");
  const failures = async (from: string, to: string): Promise<string[]> => {
    expect(source).toContain(from);
    const command = program(source.replace(from, to));
    return (await examine(outside("render/v2", { command, cwd: ".", seconds: 30 }), GOLDEN)).failures.map(
      ({ pair }) => pair,
    );
  };

  test.each([
    ["ends.sort(byBytes)", "ends.sort()", "UTF-8 bytes"],
    ['tuple.mechanism?.normalize("NFC")', "tuple.mechanism", "NFD"],
    ['.padStart(15, "0")', "", "shelf order"],
    ["!replaced.includes(ends[at])", "true", "superseded"],
    ["!personal.includes(tuple.object)", "true", "personal"],
  ])("%s", async (from, to, pair) => {
    expect(await failures(from, to)).toContainEqual(expect.stringContaining(pair));
  });

  test.each(["symmetric", "transitive"] as const)(
    "any operator's being %s or not is caught by a query",
    async (property) => {
      const second = outside("render/v2", { command: node(SECOND), cwd: ".", seconds: 30 });
      const { failures: found } = await examine(
        {
          ...second,
          answer: (requests) =>
            second.answer(
              requests.map((request) => ({
                ...request,
                operators: request.operators.map((one) => ({ ...one, [property]: !one[property] })),
              })),
            ),
        },
        GOLDEN,
      );
      for (const { name } of LEGEND.operators.filter(({ joins }) => joins === "nodes"))
        expect(found.map(({ pair }) => pair)).toContainEqual(
          expect.stringMatching(`: ${name} is (not )?${property}`),
        );
    },
  );

  test("a renderer that turns one operator round", async () => {
    const faulty: Renderer = {
      ...JSON_RENDERER,
      render(edge, legend, veiled) {
        const { tuple } = edge;
        if (tuple.operator === "element") [tuple.subject, tuple.object] = [tuple.object, tuple.subject];
        return JSON_RENDERER.render(edge, legend, veiled);
      },
    };
    const { ok, failures: found } = await conform(faulty, GOLDEN);
    expect(ok).toBe(false);
    for (const task of ["hash", "render", "query"])
      expect(found.map(({ pair }) => pair)).toContainEqual(expect.stringMatching(`element.*\\(${task}\\)`));
  });
});

describe("nothing passes", () => {
  test.each([
    ["edges.json", null, "is missing"],
    ["queries.json", null, "is missing"],
    ["renderings.json", "", "is empty"],
    ["readings.json", "{", "is not JSON"],
    ["queries.json", '{"operators": [{"name": "related", "symbol": "RT"}], "pairs": []}', "there are none"],
  ])("when %s is %p", async (file, text, message) => {
    expect(await conform(JSON_RENDERER, goldenWith({ [file]: text }))).toEqual({
      ok: false,
      passed: 0,
      failures: [{ pair: `tests/golden/${file}`, message: expect.stringContaining(message) }],
    });
  });

  test("as a format that has no pairs", async () => {
    expect(await conform({ ...JSON_RENDERER, id: "render/v9" }, GOLDEN)).toMatchObject({
      ok: false,
      passed: 0,
    });
  });
});

describe("carrel conformance", () => {
  let cli: Cli;
  beforeAll(async () => {
    cli = await Cli.holding();
  });

  test.each([
    ['console.log("hello")', 'no list of answers, but "hello'],
    ["", "printed nothing"],
    ['console.error("no such module"); process.exit(3)', 'code 3, and said "no such module"'],
    ["console.log(JSON.stringify({ answers: [] }))", "gave 0 answers"],
  ])("says what is wrong with the program %p", async (source, message) => {
    expect(await cli.failure("conformance", "--command", program(source))).toMatchObject({
      exit: 2,
      message: expect.stringContaining(message),
    });
  });

  test("stops a program that hangs", async () => {
    const { message } = await cli.failure(
      "conformance",
      "--timeout",
      "1",
      "--command",
      program("setInterval(() => {}, 99)"),
    );
    expect(message).toContain("did not finish in 1 second");
  });

  test("goes by the library's own pairs, and by Carrel's for a format that is newer than they are", async () => {
    const results = async (renderer: string): Promise<[number, Result]> => {
      const { code, stdout } = await cli.run(
        "--json",
        "conformance",
        "--renderer",
        renderer,
        "--command",
        node(SECOND),
      );
      return [code, JSON.parse(stdout).results[0]];
    };
    for (const file of ["renderings.json", "signs.json"])
      cli.amend(`tests/golden/${file}`, /"renderer": "render\/json"/g, '"renderer": "render/old"');
    expect(await results("json")).toMatchObject([0, { ok: true, shipped: true }]);
    cli.amend("tests/golden/edges.json", "e07e2a62", "00000000");
    expect(await results("v2")).toMatchObject([
      1,
      { shipped: false, failures: [{ pair: "edges.json: no mechanism (hash)" }] },
    ]);
  });

  test("a library from before the later files takes them from Carrel", () => {
    expect(goldenWith({ "renderings.json": null, "readings.json": null, "queries.json": null })).toEqual(
      GOLDEN,
    );
  });
});

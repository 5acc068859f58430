import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { z } from "zod";
import { folder } from "../../base/git/scratch.ts";
import { Cli } from "../../support/cli.ts";
import { startModelServer } from "../../support/model-server.ts";
import { NOTES } from "../../support/stage.ts";
import { CARREL, launch } from "../programs.ts";

const ROOT = join(CARREL, "..", "..");
const BUILT = [
  "package.json",
  "bin",
  "library-skeleton",
  "templates",
  "dist/cli.cjs",
  "dist/node-sqlite3-wasm.wasm",
];

const Counted = z.object({ functionName: z.string(), ranges: z.array(z.object({ count: z.int() })) });
const Coverage = z.object({ result: z.array(z.object({ functions: z.array(Counted) })) });

const PARTS = {
  keywords: "src/kernel/search/search.ts",
  vectors: "src/kernel/search/embeddings/",
  embedder: "src/base/providers/embed.ts",
  openai: "node_modules/openai/",
  anthropic: "node_modules/@anthropic-ai/",
};

function builtCopy(): string {
  const copy = folder();
  for (const path of BUILT) cpSync(join(ROOT, path), join(copy, path), { recursive: true });
  return copy;
}

/** In the bundle each module is a function named by its path. A copy is run, as it would cache code that counts calls. */
async function loadedBySearch(cli: Cli): Promise<string[]> {
  // Bringing the index up to date needs every feature, so that is done first.
  await cli.run("map", "list");
  const [copy, reports] = [builtCopy(), folder()];
  const env = { ...cli.env, NODE_V8_COVERAGE: reports };
  const { exit, output } = launch([join(copy, "bin", "carrel.js"), "search", "straw"], env, cli.dir);
  expect([await exit, output()]).toEqual([0, expect.stringContaining("Straw")]);
  const run = readdirSync(reports)
    .flatMap((name) => Coverage.parse(JSON.parse(readFileSync(join(reports, name), "utf8"))).result)
    .flatMap(({ functions }) => functions.filter(({ ranges }) => ranges[0]?.count));
  return Object.entries(PARTS).flatMap(([part, path]) =>
    run.some(({ functionName }) => functionName.includes(path)) ? part : [],
  );
}

test("a search loads an SDK and the code for vectors only when embeddings are on", async () => {
  const server = await startModelServer(() => ({ text: "Unused." }));
  server.embedder = (texts) => texts.map(() => [1, 0]);
  try {
    const cli = (await Cli.holding(NOTES)).copy(server.env("openai"));
    expect(await loadedBySearch(cli)).toEqual(["keywords"]);
    cli.amend("carrel.yml", /^# embeddings:\n#(.*)\n#(.*)/m, "embeddings:\n$1\n$2");
    expect(await loadedBySearch(cli)).toEqual(["keywords", "vectors", "embedder", "openai"]);
  } finally {
    await server.close();
  }
});

test("a damaged cache of compiled code is passed over, and made again", async () => {
  const [cli, copy] = [await Cli.holding(NOTES), builtCopy()];
  const search = async (): Promise<void> => {
    const { exit, output } = launch([join(copy, "bin", "carrel.js"), "search", "straw"], cli.env, cli.dir);
    expect([await exit, output()]).toEqual([0, expect.stringContaining("Straw")]);
  };
  await search();
  const cache = join(
    copy,
    "dist",
    readdirSync(join(copy, "dist")).find((name) => name.endsWith(".cache")) ?? "",
  );
  const damaged = readFileSync(cache).fill(0, 100_000, 200_000);
  writeFileSync(cache, damaged);

  await search();
  const remade = readFileSync(cache);
  expect(remade.equals(damaged)).toBe(false);
  await search();
  expect(readFileSync(cache).equals(remade)).toBe(true);
});

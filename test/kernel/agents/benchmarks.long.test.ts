import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { type ModelServer, startModelServer } from "../../support/model-server.ts";

const FACT = "In dry summers, straw mulch increased the yield of beans by 20 percent.";
const claim = (text: string, label: string): object => ({ claim: text, evidence: { 1: [{ label }] } });
const DATA = {
  "scifact/corpus.jsonl": [{ doc_id: 1, title: "Mulch", abstract: [FACT] }],
  "scifact/claims.jsonl": [
    claim("Covering the soil helps beans.", "SUPPORT"),
    claim("Straw is good for beans.", "SUPPORT"),
    claim("Straw mulch decreased the yield of beans.", "CONTRADICT"),
  ],
  "causal/sentences.jsonl": [
    { sentence: "Frost is associated with crop loss.", label: "correlational" },
    { sentence: "Frost is linked to crop loss.", label: "correlational" },
    { sentence: "We counted the seedlings.", label: "none" },
  ],
};

let data: string;
let server: ModelServer;

beforeAll(async () => {
  data = mkdtempSync(join(tmpdir(), "carrel-test-"));
  for (const [path, lines] of Object.entries(DATA)) {
    mkdirSync(join(data, path, ".."), { recursive: true });
    writeFileSync(join(data, path), lines.map((line) => JSON.stringify(line)).join("\n"));
  }
  server = await startModelServer(() => ({ status: 400 }));
});

afterAll(async () => {
  await server.close();
  rmSync(data, { recursive: true, force: true });
});

async function bench(name: string, ...options: string[]): Promise<string> {
  server.calls.length = 0;
  const env = { PATH: process.env.PATH, HOME: data, ...server.env("compatible") };
  const args = ["bench/run.js", name, data, ...options];
  return (await promisify(execFile)(process.execPath, args, { env })).stdout;
}

describe("the benchmarks of the verifier and the scribe", () => {
  test("report a model's rulings, on as many cases of each kind as the limit allows", async () => {
    server.script = () => ({
      json: { rulings: [{ statement: 1, evidence: [1], grounds: "", verdict: "supported" }] },
    });
    const table = await bench("verifier", "--model", "compatible:credulous", "--limit", "1");

    expect(table).toContain("`compatible:credulous`");
    expect(table).toContain("| supported claims, called supported | 1 | 0.0% | 100.0% |");
    expect(table).toContain("| contradicted claims, called supported | 1 | 100.0% | 100.0% |");
    expect(server.calls.map(({ model }) => model)).toEqual(Array(5).fill("credulous"));
  });

  test("report a model's edges", async () => {
    const edge = {
      evidence: [1],
      subject: "frost",
      operator: "causes",
      object: "crop loss",
      mechanism: "ice",
    };
    server.script = () => ({ json: { edges: [{ ...edge, subjectShelf: null, objectShelf: null }] } });
    const table = await bench("scribe", "--model", "compatible:rash");

    expect(table).toContain("| correlational sentences given `causes` | 2 | 0.0% | 100.0% |");
    expect(server.calls).toHaveLength(3);
  });

  test("print the offline scribe's edges to be labelled, from sentences that were kept", async () => {
    const keep = mkdtempSync(join(tmpdir(), "carrel-kept-"));
    onTestFinished(() => rmSync(keep, { recursive: true }));
    writeFileSync(join(keep, "scribe-quoted.json"), JSON.stringify(["Lime lowers acidity.", "It rained."]));
    writeFileSync(join(keep, "scribe-pdfs.json"), "[]");
    const printed = await bench("scribe", "--sample", "9", "--seed", "2", "--keep", keep);

    expect(printed).toContain("from SciFact abstracts | 2 | 1 | 50.0% | 1 |");
    expect(printed).toContain("Sentence: Lime lowers acidity.\n   Edge: [lime] lowers [acidity]");
    expect(printed).toContain("Edge: [straw mulch] raises [yield of beans]");
  });

  test("call no model unless one is named, and fail on a missed target", async () => {
    await expect(bench("verifier")).rejects.toMatchObject({
      code: 1,
      stdout: expect.stringContaining("6% at least: MISSED"),
    });
    expect(server.calls).toEqual([]);
  });

  test("give no figure when calls fail", async () => {
    server.script = () => ({ status: 400 });
    await expect(bench("scribe", "--model", "compatible:broken")).rejects.toMatchObject({
      stdout: expect.not.stringContaining("%"),
      stderr: expect.stringContaining("Sentence 1 was not read"),
    });
  });
});

test("the benchmark of map queries runs, and each query agrees with its scan", async () => {
  expect(await bench("map", "--sizes", "1000")).toContain("| blast radius | 550 |");
});

test("the benchmark of a council reaches a result", async () => {
  // Whether it was quick enough is for the benchmark to say, by its exit code.
  const table = await bench("sittings", "--rounds", "1").catch(({ stdout }) => stdout);
  expect(table).toContain("| 18.00 s | 7.00 s |");
});

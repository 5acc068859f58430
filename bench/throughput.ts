import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { availableParallelism } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { Tokenizer } from "@huggingface/tokenizers";
import type * as Onnx from "onnxruntime-common";
import { z } from "zod";
import { THIS_MACHINE } from "../src/base/core/machine.ts";
import { cardIn } from "../src/base/local-models/card.ts";
import { localModels, modelsFolder } from "../src/base/local-models/installed.ts";
import { linesOf } from "./role-trial.ts";

const NEEDED = 1.5;
/** For Carrel and its baseline, of which the median counts. The other variants are run once. */
const ROUNDS = 3;
const BASELINE = fileURLToPath(new URL("../bench/throughput-baseline.py", import.meta.url));

const Abstract = z.object({ abstract: z.array(z.string()) });
const Timed = z.object({ seconds: z.array(z.number()), vectors: z.array(z.array(z.number())) });

type Vector = Float32Array | number[];
type Embed = (texts: string[]) => Promise<Vector[]>;
type Timing = { seconds: number[]; vectors: Vector[] };

interface Variant {
  onnx: typeof Onnx;
  weights: string;
  threads: number;
  batch?: number;
  sorted?: boolean;
  /** Whether a thread with no work keeps its core, as is usual. */
  spins?: boolean;
}

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    passages: { type: "string", default: "128" },
    python: { type: "string" },
    original: { type: "string", default: "sentence-transformers/all-MiniLM-L6-v2" },
    fp32: { type: "string" },
    wasm: { type: "string" },
  },
});
const root = modelsFolder(THIS_MACHINE);
const card = cardIn(join(root, "embedding"));
const { embedding } = localModels(THIS_MACHINE);
if (!card || !embedding) {
  console.log("Not measured: no embedding model is installed. Run `carrel models install`.");
  process.exit(0);
}
const { tokens } = card;
const tokenizer = new Tokenizer(
  JSON.parse(readFileSync(join(root, "embedding", "tokenizer.json"), "utf8")),
  {},
);

/** From one sentence to eight, since a library's passages differ in length. */
const passages = linesOf(join(positionals[1] ?? "", "scifact", "corpus.jsonl"), Abstract)
  .slice(0, Number(options.passages))
  .map(({ abstract }, place) => abstract.slice(0, (place % 8) + 1).join(" "));

function idsOf(text: string): number[] {
  const { ids } = tokenizer.encode(text);
  return ids.length > tokens ? [...ids.slice(0, tokens - 1), ...ids.slice(-1)] : ids;
}

/** Another way to run the same model. Tokenising and pooling are timed too. */
async function embedBy({
  onnx,
  weights,
  threads,
  batch = 1,
  sorted = false,
  spins = false,
}: Variant): Promise<Embed> {
  const session = await onnx.InferenceSession.create(readFileSync(weights), {
    intraOpNumThreads: threads,
    logSeverityLevel: 3,
    extra: { session: { intra_op: { allow_spinning: spins ? "1" : "0" } } },
  });
  return async (texts) => {
    const rows = texts.map((text, place) => ({ place, ids: idsOf(text) }));
    if (sorted) rows.sort((one, other) => one.ids.length - other.ids.length);
    const vectors: Vector[] = [];
    for (let from = 0; from < rows.length; from += batch) {
      const some = rows.slice(from, from + batch);
      const length = Math.max(...some.map(({ ids }) => ids.length));
      const padded = (value: (id: number) => number): Onnx.Tensor => {
        const data = new BigInt64Array(some.length * length);
        for (const [row, { ids }] of some.entries())
          data.set(
            ids.map((id) => BigInt(value(id))),
            row * length,
          );
        return new onnx.Tensor("int64", data, [some.length, length]);
      };
      const feeds = {
        input_ids: padded((id) => id),
        attention_mask: padded(() => 1),
        token_type_ids: padded(() => 0),
      };
      const values = Object.values(await session.run(feeds))[0]?.data;
      if (!(values instanceof Float32Array)) throw new Error("The model gave no numbers.");
      const width = values.length / some.length / length;
      for (const [row, { place, ids }] of some.entries()) {
        const sum = new Float32Array(width);
        for (let token = row * length; token < row * length + ids.length; token++)
          for (let i = 0; i < width; i++) sum[i] = (sum[i] ?? 0) + (values[token * width + i] ?? 0);
        vectors[place] = sum;
      }
    }
    return vectors;
  };
}

async function timed(embed: Embed, rounds: number = 1): Promise<Timing> {
  await embed(passages.slice(0, 8));
  const timing: Timing = { seconds: [], vectors: [] };
  for (let round = 0; round < rounds; round++) {
    const began = performance.now();
    timing.vectors = await embed(passages);
    timing.seconds.push((performance.now() - began) / 1000);
  }
  return timing;
}

function rate({ seconds }: Timing): number {
  return passages.length / (seconds.toSorted((one, other) => one - other)[seconds.length >> 1] ?? Number.NaN);
}

function cosine(one: Vector, other: Vector = []): number {
  return (
    [...one].reduce((sum, part, i) => sum + part * (other[i] ?? 0), 0) /
    Math.hypot(...one) /
    Math.hypot(...other)
  );
}

const baseline = options.python
  ? Timed.parse(
      JSON.parse(
        execFileSync(options.python, [BASELINE, options.original, String(ROUNDS)], {
          input: JSON.stringify(passages),
          encoding: "utf8",
          maxBuffer: 2 ** 30,
        }),
      ),
    )
  : null;

function show(name: string, timing: Timing): void {
  const likeness =
    timing.vectors.reduce((sum: number, one, i) => sum + cosine(one, baseline?.vectors[i]), 0) /
    passages.length;
  const against = baseline ? `${(rate(timing) / rate(baseline)).toFixed(2)} | ${likeness.toFixed(3)}` : " | ";
  console.log(`| ${name} | ${rate(timing).toFixed(0)} | ${against} |`);
}

const threads = availableParallelism();
const meanTokens = passages.reduce((sum, text) => sum + idsOf(text).length, 0) / passages.length;
console.log(
  `${card.name}, on ${threads} cores: ${passages.length} passages, of ${meanTokens.toFixed(0)} tokens on average.\n`,
);
console.log("| | passages a second | times the baseline | mean cosine with it |\n|---|--:|--:|--:|");
if (baseline) show("sentence-transformers: fp32, sorted batches of 32", baseline);
const carrel = await timed((texts) => embedding.embed(texts, "passages"), ROUNDS);
show("**Carrel:** int8, native, one passage at a time", carrel);

const onnx: typeof Onnx = createRequire(join(root, "runtime", "index.js"))("onnxruntime-node");
const usual: Variant = { onnx, weights: join(root, "embedding", "model.onnx"), threads };
const variants: Record<string, Variant> = {
  "one thread": { ...usual, threads: 1 },
  "threads that spin when idle": { ...usual, spins: true },
  "batches of 32": { ...usual, batch: 32 },
  "batches of 32, sorted by length": { ...usual, batch: 32, sorted: true },
  "batches of 4, sorted by length": { ...usual, batch: 4, sorted: true },
};
if (options.fp32) variants["fp32 weights"] = { ...usual, weights: options.fp32 };
if (options.wasm) {
  const web: typeof Onnx = createRequire(resolve(options.wasm, "index.js"))("onnxruntime-web");
  web.env.wasm.numThreads = threads;
  variants.WebAssembly = { ...usual, onnx: web };
}
for (const [name, variant] of Object.entries(variants)) show(name, await timed(await embedBy(variant)));

const began = performance.now();
for (const text of passages) idsOf(text);
const share = ((performance.now() - began) / 1000) * (rate(carrel) / passages.length);
console.log(
  `\nTokenising is ${(share * 100).toFixed(0)}% of Carrel's time. Needed: ${NEEDED} times the baseline.`,
);
for (const [option, what] of Object.entries({
  python: "the baseline",
  fp32: "fp32 weights",
  wasm: "WebAssembly",
}))
  if (!(option in options)) console.log(`Not measured, for want of --${option}: ${what}.`);
// WebAssembly's threads would keep the process alive.
process.exit(baseline && rate(carrel) < NEEDED * rate(baseline) ? 1 : 0);

import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { readJson } from "../core/hash.ts";
import { cacheFolder, type Machine } from "../core/machine.ts";
import { Card } from "./card.ts";
import { Encoder } from "./encoder.ts";
import type { Embedder, Entailer, LocalModels, ModelTask, Reranker } from "./models.ts";

/** By folder and hash. A process loads each model once, when it is first asked. */
const loaded = new Map<string, Promise<Encoder>>();

export function modelsFolder(machine: Machine): string {
  return resolve(machine.env.CARREL_MODELS || join(cacheFolder(machine), "models"));
}

export function localModels(machine: Machine): LocalModels {
  if (machine.localModels) return machine.localModels;
  const root = modelsFolder(machine);
  const open = <Model>(
    task: ModelTask,
    as: (card: Card, run: Encoder["run"]) => Model,
  ): Model | undefined => {
    const path = join(root, task, "model.json");
    const card = existsSync(path) ? readJson(readFileSync(path), Card) : null;
    return card ? as(card, async (...texts) => (await encoderOf(root, task, card)).run(...texts)) : undefined;
  };
  return {
    embedding: open("embedding", embedder),
    reranker: open("reranker", reranker),
    entailment: open("entailment", entailer),
  };
}

function encoderOf(root: string, task: ModelTask, { sha256, tokens }: Card): Promise<Encoder> {
  const key = join(root, task, sha256);
  const encoder = loaded.get(key) ?? Encoder.load(join(root, "runtime"), join(root, task), tokens);
  loaded.set(key, encoder);
  return encoder;
}

function embedder({ name, sha256, multilingual, prefixes }: Card, run: Encoder["run"]): Embedder {
  const embed: Embedder["embed"] = (texts, of) =>
    inTurn(texts, async (text) => {
      const { values, width } = await run((prefixes?.[of] ?? "") + text);
      const sum = new Float32Array(width);
      for (let i = 0; i < values.length; i++) sum[i % width] = (sum[i % width] ?? 0) + (values[i] ?? 0);
      const length = Math.hypot(...sum);
      return sum.map((part) => part / length);
    });
  return { name, sha256, multilingual, embed };
}

function reranker({ name, sha256, multilingual }: Card, run: Encoder["run"]): Reranker {
  const score: Reranker["score"] = (query, texts) =>
    inTurn(texts, async (text) => (await run(query, text)).values[0] ?? 0);
  return { name, sha256, multilingual, score };
}

function entailer({ name, sha256, multilingual, labels = [] }: Card, run: Encoder["run"]): Entailer {
  const judge: Entailer["judge"] = (pairs) =>
    inTurn(pairs, async ({ evidence, claim }) => {
      const odds = [...(await run(evidence, claim)).values].map(Math.exp);
      const share = (label: string): number =>
        (odds[labels.indexOf(label)] ?? 0) / odds.reduce((sum, one) => sum + one);
      return { entailed: share("entailment"), contradicted: share("contradiction") };
    });
  return { name, sha256, multilingual, judge };
}

/** One at a time: a quantised model scales a whole batch together, so a text's result would depend on its neighbours. */
async function inTurn<Input, Result>(
  inputs: Input[],
  work: (input: Input) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  for (const input of inputs) results.push(await work(input));
  return results;
}

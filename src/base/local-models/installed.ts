import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { CarrelError, messageOf } from "../core/errors.ts";
import { cacheFolder, type Machine } from "../core/machine.ts";
import { type Card, cardIn } from "./card.ts";
import { Encoder } from "./encoder.ts";
import { damageIn } from "./files.ts";
import {
  type Embedder,
  type Entailer,
  type LocalModels,
  type ModelTask,
  type Reranker,
  TASK_NAMES,
} from "./models.ts";

/** By folder and hash. A process loads each model once, when it is first asked. */
const loaded = new Map<string, Promise<Encoder>>();

export function modelsFolder(machine: Machine): string {
  return resolve(machine.env.CARREL_MODELS || join(cacheFolder(machine), "models"));
}

export const MEND_MODELS = "Run `carrel models install` to mend it.";

/** For a model whose card is lost. It is still offered, so that asking it fails aloud. */
const UNKNOWN: Card = { name: "unknown", sha256: "0".repeat(64), multilingual: true, tokens: 1 };

export function localModels(machine: Machine): LocalModels {
  if (machine.localModels) return machine.localModels;
  const root = modelsFolder(machine);
  const open = <Model>(
    task: ModelTask,
    as: (card: Card, run: Encoder["run"]) => Model,
  ): Model | undefined => {
    if (!existsSync(join(root, task))) return undefined;
    const card = cardIn(join(root, task)) ?? UNKNOWN;
    return as(card, async (...texts) => {
      try {
        return await (await encoderOf(root, task, card)).run(...texts);
      } catch (cause) {
        // The message may be posted, so it names no folder of hers.
        const why = firstLine(cause).replaceAll(root, "…");
        throw new CarrelError(
          "model-failed",
          `The local ${TASK_NAMES[task]} is damaged (${why}).`,
          MEND_MODELS,
          { cause },
        );
      }
    });
  };
  return {
    embedding: open("embedding", embedder),
    reranker: open("reranker", reranker),
    entailment: open("entailment", entailer),
  };
}

export function firstLine(error: unknown): string {
  return messageOf(error).replace(/\.?(\n.*)?$/s, "");
}

function encoderOf(root: string, task: ModelTask, card: Card): Promise<Encoder> {
  const key = join(root, task, card.sha256);
  const encoder = loaded.get(key) ?? load(root, task, card);
  loaded.set(key, encoder);
  // A server that is running must find the model once it has been mended.
  encoder.catch(() => loaded.delete(key));
  return encoder;
}

/** Manifests name a model by the hash on its card, so the files are held against it first. */
async function load(root: string, task: ModelTask, card: Card): Promise<Encoder> {
  const damage = card === UNKNOWN ? "its model.json cannot be read" : await damageIn(join(root, task), card);
  if (damage) throw new Error(damage);
  return Encoder.load(join(root, "runtime"), join(root, task), card.tokens);
}

export function embedder({ name, sha256, multilingual, prefixes }: Card, run: Encoder["run"]): Embedder {
  const embed: Embedder["embed"] = (texts, of) =>
    inTurn(texts, async (text) => {
      const { values, width } = await run((prefixes?.[of] ?? "") + text);
      const sum = new Float32Array(width);
      for (let token = 0; token < values.length; token += width)
        for (let i = 0; i < width; i++) sum[i] = (sum[i] ?? 0) + (values[token + i] ?? 0);
      const length = Math.hypot(...sum);
      return sum.map((part) => part / length);
    });
  return { name, sha256, multilingual, embed };
}

export function reranker({ name, sha256, multilingual }: Card, run: Encoder["run"]): Reranker {
  const score: Reranker["score"] = (query, texts) =>
    inTurn(texts, async (text) => (await run(query, text)).values[0] ?? 0);
  return { name, sha256, multilingual, score };
}

export function entailer({ name, sha256, multilingual, labels = [] }: Card, run: Encoder["run"]): Entailer {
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

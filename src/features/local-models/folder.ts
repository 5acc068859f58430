import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join, relative, sep } from "node:path";
import { z } from "zod";
import { CarrelError } from "../../base/core/errors.ts";
import { readJson } from "../../base/core/hash.ts";
import { plain } from "../../base/core/markdown-text.ts";
import { series } from "../../base/core/words.ts";
import { type Card, cardIn } from "../../base/local-models/card.ts";
import { fileHash } from "../../base/local-models/files.ts";
import { MODEL_TASKS, type ModelTask, TASK_NAMES } from "../../base/local-models/models.ts";
import { cardOf, type PinnedFile, type Pins } from "../../base/local-models/pins.ts";
import { pinOf } from "./inventory.ts";

/** Enough for a copy of the hub's own cache. */
const DEPTH = 5;
const MOST_TOKENS = 512;
/** Only a model of many languages knows so many tokens. */
const MULTILINGUAL_VOCABULARY = 200_000;

const Config = z.object({
  _name_or_path: z.string().optional(),
  architectures: z.array(z.string()).default([]),
  id2label: z.record(z.string(), z.string()).optional(),
  max_position_embeddings: z.int().positive().default(MOST_TOKENS),
  vocab_size: z.int().default(0),
});

export interface Brought {
  task: ModelTask;
  card: Card;
  weights: string;
  tokenizer: string;
}

/** What a folder holds: at most one model for each task, and a word on each ONNX file that is none of them. */
export async function readFolder(
  folder: string,
  pins: Pins,
  multilingual: boolean,
): Promise<{ models: Brought[]; files: string[]; notes: string[] }> {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    throw new CarrelError(
      "not-found",
      `There is no folder ${plain(folder)}.`,
      "Name the folder that holds the models' files.",
    );
  const files = filesUnder(folder, DEPTH);
  const onnx = files.filter((file) => file.endsWith(".onnx"));
  const found = await pinnedAmong(files, pins);
  const notes: string[] = [];
  for (const file of onnx) {
    // The other files of a publisher's folder are the same model at other sizes.
    if (
      found.some(
        ({ weights }) =>
          weights === file || (basename(file) === "model.onnx" && dirname(weights) === dirname(file)),
      )
    )
      continue;
    const model = carried(file, pins) ?? (await exported(file));
    if (typeof model === "string") notes.push(`${plain(relative(folder, file))} was not used: ${model}.`);
    else found.push(model);
  }
  const models = MODEL_TASKS.flatMap((task) => {
    const all = found.filter((model) => model.task === task);
    const fitting = all.length > 1 ? all.filter(({ card }) => card.multilingual === multilingual) : all;
    if (all.length > 1 && fitting.length !== 1)
      throw new CarrelError(
        "bad-input",
        `That folder holds more than one ${TASK_NAMES[task]}: ${plain(series(all.map(({ card }) => card.name)))}.`,
        "Name the folder of the one that you want.",
      );
    for (const { card } of all.filter((one) => one !== fitting[0]))
      notes.push(`${plain(card.name)} was not used: \`--multilingual\` chooses between the two.`);
    return fitting;
  });
  // With several, there is no telling which of them she means.
  const [only] = models;
  if (multilingual && only && found.length === 1 && !only.card.repository) only.card.multilingual = true;
  return { models, files, notes };
}

function filesUnder(folder: string, depth: number): string[] {
  return readdirSync(folder)
    .filter((name) => !name.startsWith(".") && name !== "node_modules" && name !== "blobs")
    .sort()
    .flatMap((name) => {
      const path = join(folder, name);
      const entry = statSync(path, { throwIfNoEntry: false });
      if (entry?.isDirectory()) return depth > 1 ? filesUnder(path, depth - 1) : [];
      return entry?.isFile() ? [path] : [];
    });
}

/** Pinned files are known by their content, whatever a browser has named them. */
async function pinnedAmong(files: string[], { models }: Pins): Promise<Brought[]> {
  const find = async ({ bytes, sha256 }: PinnedFile): Promise<string | null> => {
    for (const file of files)
      if (statSync(file).size === bytes && (await fileHash(file)) === sha256) return file;
    return null;
  };
  const found: Brought[] = [];
  for (const pin of models) {
    const [weights, tokenizer] = [await find(pin.weights), await find(pin.tokenizer)];
    if (weights && tokenizer) found.push({ task: pin.task, card: cardOf(pin), weights, tokenizer });
  }
  return found;
}

/** A model that another machine installed. Its files are held against its card when they are copied. */
function carried(weights: string, pins: Pins): Brought | null {
  const folder = dirname(weights);
  const card = cardIn(folder);
  const pin = pinOf(pins, card);
  const task = pin?.task ?? MODEL_TASKS.find((one) => one === basename(folder));
  if (!card || !task || basename(weights) !== "model.onnx") return null;
  return { task, card: pin ? cardOf(pin) : card, weights, tokenizer: join(folder, "tokenizer.json") };
}

/** An export by Optimum, or why the file is none. */
async function exported(weights: string): Promise<Brought | string> {
  const folder = [dirname(weights), dirname(dirname(weights))].find(
    (one, up) =>
      (up === 0 || weights.endsWith(`${sep}onnx${sep}model.onnx`)) && existsSync(join(one, "config.json")),
  );
  if (!folder || basename(weights) !== "model.onnx")
    return "it is neither a pinned file with its tokenizer.json, nor a model.onnx with a config.json";
  const config = readJson(readFileSync(join(folder, "config.json")), Config);
  const tokenizer = join(folder, "tokenizer.json");
  const [sha256, tokenizerHash] = [await fileHash(weights), await fileHash(tokenizer)];
  if (!config) return "its config.json cannot be read";
  if (!sha256 || !tokenizerHash) return "it has no tokenizer.json beside it";
  const labels = Object.values(config.id2label ?? {}).map((label) => label.toLowerCase());
  const task = taskOf(config.architectures, labels);
  if (!task) return "by its config.json it is no embedding model, reranker or entailment model";
  const origin = `${config._name_or_path} ${basename(folder)}`;
  const card: Card = {
    name: `${basename(folder).replace(/[^\w.-]+/g, "-")}-${sha256.slice(0, 8)}`,
    sha256,
    tokenizer: tokenizerHash,
    multilingual: config.vocab_size >= MULTILINGUAL_VOCABULARY,
    tokens: Math.min(config.max_position_embeddings, MOST_TOKENS),
    ...(task === "entailment" && { labels }),
    // The E5 models were trained with these, and their files do not say so.
    ...(task === "embedding" &&
      /\be5\b/i.test(origin) && { prefixes: { queries: "query: ", passages: "passage: " } }),
  };
  return { task, card, weights, tokenizer };
}

function taskOf([architecture = "Model"]: string[], labels: string[]): ModelTask | null {
  if (/(?<!Head)Model$|ForMaskedLM$/.test(architecture)) return "embedding";
  if (!architecture.endsWith("ForSequenceClassification")) return null;
  if (labels.includes("entailment")) return "entailment";
  return labels.length === 1 ? "reranker" : null;
}

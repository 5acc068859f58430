/** Small models that run on this machine. None of them writes a word: they only compare texts. */

export const MODEL_TASKS = ["embedding", "reranker", "entailment"] as const;
export type ModelTask = (typeof MODEL_TASKS)[number];

export const TASK_NAMES: Record<ModelTask, string> = {
  embedding: "embedding model",
  reranker: "reranker",
  entailment: "entailment model",
};

export interface LocalModel {
  name: string;
  /** Of its ONNX file. */
  sha256: string;
  /** Whether it was trained on more languages than English. */
  multilingual: boolean;
}

export interface Embedder extends LocalModel {
  /** A vector for each text. Each has length one. */
  embed(texts: string[], of: "queries" | "passages"): Promise<Float32Array[]>;
}

export interface Reranker extends LocalModel {
  /** How well each text answers the query, as log odds. */
  score(query: string, texts: string[]): Promise<number[]>;
}

/** Probabilities. What is left of one is that the evidence says nothing either way. */
export interface Entailment {
  entailed: number;
  contradicted: number;
}

export interface Entailer extends LocalModel {
  judge(pairs: { evidence: string; claim: string }[]): Promise<Entailment[]>;
}

/** Those that are installed. */
export interface LocalModels {
  embedding?: Embedder | undefined;
  reranker?: Reranker | undefined;
  entailment?: Entailer | undefined;
}

/** The same models, and the name and hash of each that has been asked since, for a manifest. */
export function watched({ embedding, reranker, entailment }: LocalModels): {
  models: LocalModels;
  used: Record<string, string>;
} {
  const used: Record<string, string> = {};
  const noted = <Model extends LocalModel>(model: Model): Model => {
    used[model.name] = model.sha256;
    return model;
  };
  const models: LocalModels = {
    embedding: embedding && { ...embedding, embed: (texts, of) => noted(embedding).embed(texts, of) },
    reranker: reranker && { ...reranker, score: (query, texts) => noted(reranker).score(query, texts) },
    entailment: entailment && { ...entailment, judge: (pairs) => noted(entailment).judge(pairs) },
  };
  return { models, used };
}

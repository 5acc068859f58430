import type { Card } from "./card.ts";
import type { ModelTask } from "./models.ts";

export interface PinnedFile {
  path: string;
  bytes: number;
  sha256: string;
}

export interface PinnedModel extends Pick<Card, "multilingual" | "tokens" | "labels"> {
  task: ModelTask;
  /** At the hub, as OWNER/NAME. */
  repository: string;
  revision: string;
  licence: string;
  weights: PinnedFile;
  tokenizer: PinnedFile;
}

export interface PinnedRuntime {
  version: string;
  licence: string;
  /** npm's archives, by the package's name. */
  packages: Record<string, Omit<PinnedFile, "path">>;
  /** For each platform that has a build, the hash of the files that are kept: see `runtimeHash`. */
  builds: Record<string, string>;
}

export interface Pins {
  models: PinnedModel[];
  runtime: PinnedRuntime;
}

/**
 * All that `carrel models install` may fetch. docs/reference/local-models.md says how each hash is known.
 * Full-range signed weights can overflow on an x86 processor without VNNI, so these are unsigned or of seven bits.
 */
export const PINS: Pins = {
  models: [
    {
      task: "embedding",
      repository: "Xenova/all-MiniLM-L6-v2",
      revision: "751bff37182d3f1213fa05d7196b954e230abad9",
      licence: "Apache-2.0",
      multilingual: false,
      tokens: 256,
      weights: {
        path: "onnx/model_quantized.onnx",
        bytes: 22_972_370,
        sha256: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
      },
      tokenizer: {
        path: "tokenizer.json",
        bytes: 711_661,
        sha256: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
      },
    },
    {
      task: "embedding",
      repository: "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
      revision: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
      licence: "Apache-2.0",
      multilingual: true,
      tokens: 256,
      weights: {
        path: "onnx/model_quint8_avx2.onnx",
        bytes: 118_453_870,
        sha256: "98a01d88b7de996cdea58c32ca71208c09968d143798814b2ea09d3439dc334f",
      },
      tokenizer: {
        path: "tokenizer.json",
        bytes: 9_081_518,
        sha256: "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8",
      },
    },
    {
      task: "reranker",
      repository: "cross-encoder/ms-marco-MiniLM-L6-v2",
      revision: "233902d25c440f23af6f7d6e94d2946bac0bee0a",
      licence: "Apache-2.0",
      multilingual: false,
      tokens: 512,
      weights: {
        path: "onnx/model_quint8_avx2.onnx",
        bytes: 23_200_716,
        sha256: "c80a8b34256ea453093d612e3ac48d3d965a0c0a48c7906709af8b8e28461bf9",
      },
      tokenizer: {
        path: "tokenizer.json",
        bytes: 711_396,
        sha256: "d241a60d5e8f04cc1b2b3e9ef7a4921b27bf526d9f6050ab90f9267a1f9e5c66",
      },
    },
    {
      task: "entailment",
      repository: "cross-encoder/nli-deberta-v3-xsmall",
      revision: "a150876415327c80daeff35ca6f68f5ed8cf5c24",
      licence: "Apache-2.0",
      multilingual: false,
      tokens: 512,
      labels: ["contradiction", "entailment", "neutral"],
      weights: {
        path: "onnx/model_quint8_avx2.onnx",
        bytes: 87_377_068,
        sha256: "21b14751a95520953bfcc607ceeb617de7cbeaeb6d60f4c8966716c743985337",
      },
      tokenizer: {
        path: "tokenizer.json",
        bytes: 8_656_624,
        sha256: "5124ef2ead1a10a717703bc436de7f353da76d6340e4587719b42b1693707964",
      },
    },
  ],
  runtime: {
    version: "1.31.1",
    licence: "MIT",
    packages: {
      "onnxruntime-common": {
        bytes: 72_322,
        sha256: "967acac0c2a22122461e526aeda07305da7289d94f276920d8a6919483f07bfc",
      },
      "onnxruntime-node": {
        bytes: 115_391_311,
        sha256: "d7a3de2b1bba92614abc74af909cc0ba4f4dd5347735418794edeb58cfef2d22",
      },
    },
    builds: {
      "darwin/arm64": "c72132c0a07997981e091541433741a4f1b87cab8dcc286c533b2ef541a2b620",
      "linux/arm64": "56ccc84a04beb5549dcef90b53238be2b52737430d6618763ac4579176fa048c",
      "linux/x64": "9e8f8291b8a8680109f59712f9989f8ab5489e834ac962a527df8f29148c3b29",
      "win32/arm64": "4ef171eb773c17e9784b4a4ab64e1100040f352a2624c1fa6e660db0caf97179",
      "win32/x64": "5564ba82958886ca8f86cb97342df717919c4c6301d4d64df5a4830ab1c10242",
    },
  },
};

export function cardOf({ repository, weights, tokenizer, multilingual, tokens, labels }: PinnedModel): Card {
  const name = repository.replace(/^.*\//, "");
  return {
    name,
    sha256: weights.sha256,
    tokenizer: tokenizer.sha256,
    repository,
    multilingual,
    tokens,
    labels,
  };
}

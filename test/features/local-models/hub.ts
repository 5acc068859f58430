import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Readable, Writable } from "node:stream";
import { sha256 } from "../../../src/base/core/hash.ts";
import type { Machine } from "../../../src/base/core/machine.ts";
import type { ModelTask } from "../../../src/base/local-models/models.ts";
import type { PinnedModel, Pins } from "../../../src/base/local-models/pins.ts";
import { PLATFORM, runtimeHash } from "../../../src/base/local-models/runtime.ts";
import { runCli } from "../../../src/surfaces/cli/program.ts";
import { folder } from "../../base/git/scratch.ts";
import { type Files, folderOf } from "../../support/cli.ts";
import { serve } from "../../support/front.ts";

/** In place of ONNX Runtime. A "model" lists its outputs, and gives them in turn. */
const RUNTIME = `exports.Tensor = class {};
exports.InferenceSession = { async create(path) {
  const { outputs } = JSON.parse(require("node:fs").readFileSync(path));
  let asked = 0;
  return { inputNames: [], outputNames: ["out"], async release() {}, async run() {
    const data = Float32Array.from(outputs[asked++ % outputs.length]);
    return { out: { data, dims: [1, data.length] } };
  } };
} };`;

export const TOKENIZER = JSON.stringify({
  added_tokens: [],
  normalizer: null,
  pre_tokenizer: { type: "Whitespace" },
  post_processor: { type: "BertProcessing", cls: ["[UNK]", 0], sep: ["[UNK]", 0] },
  decoder: null,
  model: { type: "WordPiece", unk_token: "[UNK]", continuing_subword_prefix: "##", vocab: { "[UNK]": 0 } },
});

const OUTPUTS: Record<ModelTask, string> = {
  embedding: "[[1,0],[1,0],[0,1]]",
  reranker: "[[3],[-3]]",
  entailment: "[[0,9,0],[9,0,0]]",
};

export function weightsOf(task: ModelTask, name: string): string {
  return `{"name":"${name}","outputs":${OUTPUTS[task]}}`.padEnd(1000 + name.length);
}

function pinOf(task: ModelTask, name: string): PinnedModel {
  const file = (path: string, content: string) => ({ path, bytes: content.length, sha256: sha256(content) });
  return {
    task,
    repository: `publisher/${name}`,
    revision: "abc123",
    licence: "Apache-2.0",
    multilingual: name === "polyglot",
    tokens: 64,
    labels: ["contradiction", "entailment", "neutral"],
    weights: file("onnx/model.onnx", weightsOf(task, name)),
    tokenizer: file("tokenizer.json", TOKENIZER),
  };
}

const PACKAGES: Record<string, Files> = {
  "onnxruntime-common": { "dist/index.js": "" },
  "onnxruntime-node": {
    "dist/index.js": RUNTIME,
    [`bin/napi-v6/${PLATFORM}/binding`]: "ours",
    "bin/napi-v6/other/cpu/binding": "theirs",
  },
};

/** A model hub and an npm registry on loopback, with the pins of what they serve. */
export class Hub {
  readonly pins: Pins = {
    models: [
      pinOf("embedding", "finder"),
      pinOf("embedding", "polyglot"),
      pinOf("reranker", "ranker"),
      pinOf("entailment", "judge"),
    ],
    runtime: { version: "1.0.0", licence: "MIT", packages: {}, builds: {} },
  };
  readonly archives: Record<string, Buffer> = {};
  url = "";
  /** Each request, with its range. */
  asked: string[] = [];
  /** By a model's name, what goes wrong with its weights. One that `breaks` sends 400 bytes, and then no more. */
  faults: Record<string, "breaks" | "wrong" | "missing" | "no ranges"> = {};

  static async start(): Promise<Hub> {
    const hub = new Hub();
    const unpacked: Files = {};
    for (const [name, rest] of Object.entries(PACKAGES)) {
      const scripts = { postinstall: "exit 1", prepare: "exit 1" };
      const files = Object.entries({
        ...rest,
        "package.json": JSON.stringify({ name, version: "1.0.0", main: "dist", scripts }),
      });
      const cwd = folderOf(Object.fromEntries(files.map(([path, content]) => [`package/${path}`, content])));
      execFileSync("tar", ["-czf", "packed.tgz", "package"], { cwd });
      const archive = readFileSync(join(cwd, "packed.tgz"));
      hub.archives[`${name}-1.0.0.tgz`] = archive;
      hub.pins.runtime.packages[name] = { bytes: archive.length, sha256: sha256(archive) };
      for (const [path, content] of files) unpacked[`node_modules/${name}/${path}`] = content;
    }
    hub.pins.runtime.builds[PLATFORM] = await runtimeHash(folderOf(unpacked));
    hub.url = await serve(({ url = "", headers: { range } }, response) => {
      hub.asked.push(range ? `${url} ${range}` : url);
      const name = url.slice(1);
      if (hub.archives[name]) return response.end(hub.archives[name]);
      if (PACKAGES[name]) {
        const version = { name, version: "1.0.0", dist: { tarball: `${hub.url}/${name}-1.0.0.tgz` } };
        return response.end(JSON.stringify({ name, versions: { "1.0.0": version } }));
      }
      const [, model = "", file] = /^\/publisher\/(\w+)\/resolve\/abc123\/(.*)$/.exec(url) ?? [];
      const pin = hub.pins.models.find(({ repository }) => repository.endsWith(`/${model}`));
      const fault = hub.faults[model];
      if (!pin || fault === "missing") return response.writeHead(404).end();
      if (file === "tokenizer.json") return response.end(TOKENIZER);
      const weights = fault === "wrong" ? "<p>Please sign in.</p>" : weightsOf(pin.task, model);
      const from = fault === "no ranges" ? 0 : Number(/\d+/.exec(range ?? "0"));
      response.writeHead(from > 0 ? 206 : 200, { "content-length": weights.length - from });
      if (fault !== "breaks") return response.end(weights.slice(from));
      response.write(weights.slice(from, 400));
      return setTimeout(() => response.destroy(), 150);
    });
    return hub;
  }

  /** A machine with no models, which knows only this hub and this registry. */
  machine(): Machine & { env: Record<string, string>; models: string } {
    const [home, models] = [folder(), folder()];
    const env = {
      PATH: process.env.PATH ?? "",
      HOME: home,
      CARREL_HOME: home,
      CARREL_MODELS: models,
      HF_ENDPOINT: this.url,
      npm_config_registry: this.url,
    };
    return { env, models, now: () => new Date(), pins: this.pins };
  }
}

/** The command line on that machine. Its two streams are joined, with progress, as in a terminal. */
export async function carrel(machine: Machine, ...args: string[]): Promise<{ code: number; said: string }> {
  let said = "";
  const stream = (): Writable =>
    new Writable({
      write(chunk: Buffer, _encoding, done): void {
        said += chunk;
        done();
      },
    });
  const streams = {
    stdin: Readable.from([]),
    stdout: stream(),
    stderr: Object.assign(stream(), { isTTY: true }),
  };
  const code = await runCli(args, streams, machine, machine.env.CARREL_HOME ?? "");
  return { code, said };
}

import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { join } from "node:path";
import type { Tokenizer } from "@huggingface/tokenizers";
import type * as Onnx from "onnxruntime-common";

/** No token is nearly this long, so a text can be cut to size before it is tokenised. */
const CHARACTERS_PER_TOKEN = 16;

/** A transformer's tokeniser and its ONNX session. */
export class Encoder {
  private readonly onnx: typeof Onnx;
  private readonly session: Onnx.InferenceSession;
  private readonly tokenizer: Tokenizer;
  private readonly tokens: number;

  private constructor(
    onnx: typeof Onnx,
    session: Onnx.InferenceSession,
    tokenizer: Tokenizer,
    tokens: number,
  ) {
    this.onnx = onnx;
    this.session = session;
    this.tokenizer = tokenizer;
    this.tokens = tokens;
  }

  /** The runtime is native code, which cannot be bundled. It is installed with the models. */
  static async load(runtime: string, folder: string, tokens: number): Promise<Encoder> {
    const onnx: typeof Onnx = createRequire(join(runtime, "index.js"))("onnxruntime-node");
    const { Tokenizer } = await import("@huggingface/tokenizers");
    const tokenizer = new Tokenizer(JSON.parse(await readFile(join(folder, "tokenizer.json"), "utf8")), {});
    const session = await onnx.InferenceSession.create(join(folder, "model.onnx"), {
      logSeverityLevel: 3,
      // Threads that spin while they wait halve the speed whenever another program wants a core.
      extra: { session: { intra_op: { allow_spinning: "0" } } },
    });
    return new Encoder(onnx, session, tokenizer, tokens);
  }

  /** The first output, for one text or a pair. What does not fit is cut from the end of the longer. */
  async run(...texts: [string] | [string, string]): Promise<{ values: Float32Array; width: number }> {
    const { ids, attention_mask, token_type_ids } = this.fitted(texts);
    const inputs: Record<string, number[]> = { input_ids: ids, attention_mask, token_type_ids };
    const feeds = this.session.inputNames.map((name) => [
      name,
      new this.onnx.Tensor("int64", BigInt64Array.from(inputs[name] ?? [], BigInt), [1, ids.length]),
    ]);
    // An export of a whole sentence-transformers model does its own pooling.
    const { outputNames } = this.session;
    const name = outputNames.find((one) => one === "sentence_embedding") ?? outputNames[0] ?? "";
    const output = (await this.session.run(Object.fromEntries(feeds), [name]))[name];
    if (!(output?.data instanceof Float32Array)) throw new Error("Its output is not a list of numbers.");
    return { values: output.data, width: output.dims.at(-1) ?? 0 };
  }

  release(): Promise<void> {
    return this.session.release();
  }

  private fitted(texts: string[]): { ids: number[]; attention_mask: number[]; token_type_ids: number[] } {
    const cut = texts.map((text) => text.slice(0, this.tokens * CHARACTERS_PER_TOKEN));
    for (;;) {
      const [first = "", second] = cut;
      const encoding = this.tokenizer.encode(first, {
        text_pair: second ?? null,
        return_token_type_ids: true,
      });
      if (encoding.ids.length <= this.tokens) return encoding;
      const longer = (second?.length ?? 0) > first.length ? 1 : 0;
      const text = cut[longer] ?? "";
      cut[longer] = text.slice(0, Math.floor((text.length * this.tokens) / (encoding.ids.length + 1)));
    }
  }
}

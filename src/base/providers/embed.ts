import { z } from "zod";
import { CarrelError } from "../core/errors.ts";
import type { Progress } from "./adapter.ts";
import { type Environment, endpointOf, serviceIn } from "./connect.ts";
import { type Circumstances, explainFailure } from "./problems.ts";
import type { ProviderName } from "./provider.ts";
import { untilAborted } from "./settle.ts";

const Answer = z.object({
  data: z.array(z.object({ index: z.int().nullish(), embedding: z.array(z.number()).min(1) })),
  usage: z.object({ prompt_tokens: z.int().min(0).nullish() }).nullish(),
});

/** `tokens` is null when the server answered and reported none. */
export type Embedded = { tokens: number | null } & ({ vectors: number[][] } | { problem: string });

/** One vector for each text, in order. Like a call, it never throws: a failure has to reach the record. */
export async function embed(
  { provider, model }: { provider: ProviderName; model: string },
  env: Environment,
  texts: string[],
  signal: AbortSignal,
): Promise<Embedded> {
  const service = serviceIn(provider, env);
  const progress: Progress = { stage: "preparing", text: "", usage: null, model: null, sent: {}, raw: null };
  const settings = { model, maxOutputTokens: 0 };
  const circumstances: Circumstances = { service, settings, progress, key: null };
  let tokens: number | null = 0;
  try {
    const endpoint = endpointOf(service, env);
    circumstances.key = endpoint.key;
    const client = (await import("./openai-client.ts")).openAiClient(endpoint);
    progress.stage = "connecting";
    // Unless it is told a format, the SDK decodes base64, which not every compatible server sends.
    const unread = await untilAborted(signal, () =>
      client.embeddings.create({ model, input: texts, encoding_format: "float" }, { signal }),
    );
    progress.stage = "answered";
    const { data, usage } = Answer.parse(unread);
    tokens = usage?.prompt_tokens ?? null;
    return { tokens, vectors: inOrder(data, texts.length, model) };
  } catch (error) {
    return { tokens, problem: explainFailure(error, signal, circumstances) };
  }
}

function inOrder(data: z.infer<typeof Answer>["data"], length: number, model: string): number[][] {
  const placed = new Map(data.map(({ index, embedding }, place) => [index ?? place, embedding]));
  const vectors = Array.from({ length }, (_, place) => placed.get(place) ?? []);
  const isSound = (vector: number[]): boolean =>
    vector.length === vectors[0]?.length && vector.some((part) => part !== 0);
  if (data.length === length && vectors.every(isSound)) return vectors;
  throw new CarrelError(
    "model-failed",
    `${model} did not give one usable vector for each text.`,
    "Check that embeddings.model in carrel.yml names an embedding model.",
  );
}

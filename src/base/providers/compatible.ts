import type * as Api from "openai/resources/chat/completions";
import { z } from "zod";
import { CarrelError } from "../core/errors.ts";
import { dataUrlOf, type Picture } from "../core/picture.ts";
import { type Ending, type Exchange, parseArguments, type Stop } from "./adapter.ts";
import { mergeDelta, withoutThinking } from "./compatible-stream.ts";
import { openAiClient } from "./openai-client.ts";
import type { Message, ModelRequest, ToolDefinition, Usage } from "./provider.ts";
import { canBeStrict, plainSchema } from "./schema.ts";

const STOPS = new Map<string, Stop>([
  ["stop", "finished"],
  ["tool_calls", "tool-use"],
  ["function_call", "tool-use"],
  ["length", "output-limit"],
  ["content_filter", "refused"],
]);

const text = z.string().nullish();
const count = z.number().nullish();

/** Servers copy the protocol roughly, so every field may be missing. */
const Chunk = z.object({
  model: text,
  choices: z
    .array(z.object({ delta: z.record(z.string(), z.unknown()).nullish(), finish_reason: text }))
    .nullish(),
  usage: z
    .looseObject({
      prompt_tokens: count,
      completion_tokens: count,
      prompt_tokens_details: z.looseObject({ cached_tokens: count }).nullish(),
    })
    .nullish(),
});

/** The merged deltas. Whatever else the server attached stays, and goes back to it in a tool round. */
const Reply = z.looseObject({
  content: z.string(),
  refusal: z.string().optional(),
  tool_calls: z
    .array(
      z.looseObject({
        id: text,
        function: z.looseObject({ name: text, arguments: text }).prefault({}),
      }),
    )
    .optional(),
});

/** Chat Completions, as Ollama, llama.cpp and OpenRouter speak it, with as few fields as will do. */
export async function askCompatible(exchange: Exchange): Promise<Ending> {
  const { endpoint, request, settings, signal, progress } = exchange;
  const sent = {
    model: settings.model,
    max_tokens: settings.maxOutputTokens,
    stream: true as const,
    // Without this a stream reports no usage, and budgets could only be estimated.
    stream_options: { include_usage: true },
    ...(settings.effort && { reasoning_effort: settings.effort }),
    ...(settings.temperature !== undefined && { temperature: settings.temperature }),
  };
  const params: Api.ChatCompletionCreateParamsStreaming = {
    ...sent,
    messages: messagesOf(request.messages),
  };
  if (request.system.trim() !== "") params.messages.unshift({ role: "system", content: request.system });
  if (request.tools.length > 0) params.tools = request.tools.map(toolOf);
  if (request.schema !== null) {
    const schema = plainSchema(request.schema);
    const json_schema = { name: "answer", schema, strict: canBeStrict(schema) };
    params.response_format = { type: "json_schema", json_schema };
  }
  progress.sent = sent;

  progress.stage = "connecting";
  const chunks = await openAiClient(endpoint).chat.completions.create(params, { signal });
  progress.stage = "answered";
  const { reply, reason } = await gather(chunks, exchange);
  assertPromptWasRead(request, progress.usage);
  const calls = reply.tool_calls?.map(({ index: _, ...call }, place) => ({
    ...call,
    id: call.id || `call_${request.messages.length}_${place}`,
    type: "function",
    function: { ...call.function, name: call.function.name ?? "", arguments: call.function.arguments ?? "" },
  }));
  return {
    stop: reply.refusal ? "refused" : (STOPS.get(reason) ?? "unknown"),
    detail: reply.refusal ?? reason,
    toolCalls: (calls ?? []).map(({ id, function: { name, arguments: written } }) => ({
      id,
      name,
      input: parseArguments(written),
    })),
    carry: { ...reply, tool_calls: calls },
  };
}

async function gather(
  chunks: AsyncIterable<unknown>,
  { progress, show }: Exchange,
): Promise<{ reply: z.infer<typeof Reply>; reason: string }> {
  const message = { role: "assistant", content: "" };
  let reason: string | null = null;
  let reportedUsage: unknown = null;

  for await (const unread of chunks) {
    const { model, choices, usage } = Chunk.parse(unread);
    const delta = choices?.[0]?.delta ?? {};
    progress.stage = "streaming";
    progress.model = model || progress.model;
    reason = choices?.[0]?.finish_reason || reason;
    mergeDelta(message, delta);
    if (delta.content) show(withoutThinking(message.content));
    if (typeof usage?.prompt_tokens === "number" && typeof usage.completion_tokens === "number") {
      const cached = usage.prompt_tokens_details?.cached_tokens ?? 0;
      progress.usage = { input: usage.prompt_tokens, cached, output: usage.completion_tokens };
      reportedUsage = usage;
    }
    const choice = { message, finish_reason: reason };
    progress.raw = { model: progress.model, choices: [choice], usage: reportedUsage };
  }

  if (reason === null) throw new Error("The stream ended before the reply did.");
  return { reply: Reply.parse(message), reason };
}

function toolOf({ name, description, input }: ToolDefinition): Api.ChatCompletionFunctionTool {
  return { type: "function", function: { name, description, parameters: plainSchema(input) } };
}

/** A tool's message holds only text, so a round's pictures follow its last result, each under its result's first line. */
function messagesOf(messages: Message[]): Api.ChatCompletionMessageParam[] {
  const waiting: Api.ChatCompletionContentPart[] = [];
  return messages.flatMap((message, place) => {
    if (message.kind === "tool-result" && message.pictures)
      waiting.push(
        { type: "text", text: `From the tool, and not from the researcher: ${message.text.split("\n")[0]}` },
        ...message.pictures.map(imageOf),
      );
    if (waiting.length === 0 || messages[place + 1]?.kind === "tool-result") return messageOf(message);
    return [messageOf(message), { role: "user", content: waiting.splice(0) }];
  });
}

function imageOf(picture: Picture): Api.ChatCompletionContentPartImage {
  return { type: "image_url", image_url: { url: dataUrlOf(picture) } };
}

function messageOf(message: Message): Api.ChatCompletionMessageParam {
  switch (message.kind) {
    case "user": {
      const { text, pictures } = message;
      return { role: "user", content: pictures ? [{ type: "text", text }, ...pictures.map(imageOf)] : text };
    }
    case "assistant":
      return { role: message.kind, content: message.text };
    case "carry":
      return JSON.parse(message.text);
    case "tool-result":
      return { role: "tool", tool_call_id: message.id, content: message.text };
  }
}

/** No tokenizer joins two words or numbers into one token, and few join more than two Chinese characters. */
const AT_LEAST_ONE_TOKEN = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]{1,2}|[\p{L}\p{M}]+|\d{1,3}/gu;
const SLACK_TOKENS = 256;
/** More bytes to a token than prose has. */
const GENEROUS_BYTES_PER_TOKEN = 5;

/** Some servers drop the part of a prompt that does not fit, and answer as if all were well. Only their count shows it. */
export function assertPromptWasRead({ system, messages }: ModelRequest, usage: Usage | null): void {
  if (!usage?.input) return;
  const prompt = [system, ...messages.flatMap(({ kind, text }) => (kind === "carry" ? [] : text))].join("\n");
  const least = 0.9 * (prompt.match(AT_LEAST_ONE_TOKEN)?.length ?? 0) - SLACK_TOKENS;
  // A context is a power of two long, so a count that stops just there is suspect on weaker evidence.
  const stopsAtLimit =
    usage.input > 2000 && Math.abs(usage.input - 2 ** Math.round(Math.log2(usage.input))) <= 4;
  const likely = stopsAtLimit ? Buffer.byteLength(prompt) / GENEROUS_BYTES_PER_TOKEN : 0;
  if (usage.input >= Math.max(least, likely)) return;
  throw new CarrelError(
    "model-failed",
    `The model server cut the prompt: it read only ${usage.input.toLocaleString("en")} tokens of it, so its answer was not used.`,
    "Give the model a larger context (for Ollama, in its settings or with OLLAMA_CONTEXT_LENGTH), and make compatible.context-tokens in carrel.yml the same.",
  );
}

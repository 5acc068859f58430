import { APIError } from "openai";
import type * as Api from "openai/resources/responses/responses";
import { sha256 } from "../core/hash.ts";
import { dataUrlOf, type Picture } from "../core/picture.ts";
import { type Ending, type Exchange, parseArguments, type Stop } from "./adapter.ts";
import { openAiClient } from "./openai-client.ts";
import type { Message, ModelRequest, ToolDefinition } from "./provider.ts";
import { canBeStrict, plainSchema } from "./schema.ts";

const INCOMPLETE = new Map<string | null, Stop>([
  ["max_output_tokens", "output-limit"],
  ["content_filter", "refused"],
  ["reasoning_deadline_exceeded", "left-unfinished"],
]);

/** The Responses API. Nothing is stored at OpenAI, so reasoning travels with the request, encrypted. */
export async function askOpenAi(exchange: Exchange): Promise<Ending> {
  const { endpoint, request, settings, signal, progress, show } = exchange;
  const sent: Api.ResponseCreateParamsStreaming = {
    model: settings.model,
    max_output_tokens: settings.maxOutputTokens,
    stream: true,
    store: false,
    prompt_cache_key: cacheKeyOf(request),
    ...(chargesForCacheWrites(settings.model) && { prompt_cache_options: { mode: "explicit" } }),
    include: ["reasoning.encrypted_content"],
    ...(settings.effort && { reasoning: { effort: settings.effort } }),
    ...(settings.temperature !== undefined && { temperature: settings.temperature }),
  };
  const params = { ...sent, input: request.messages.flatMap(itemsOf) };
  if (sent.prompt_cache_options && request.tools.length > 0) markForToolRounds(params.input);
  if (request.system.trim() !== "") params.instructions = request.system;
  if (request.tools.length > 0) params.tools = request.tools.map(toolOf);
  if (request.schema !== null) {
    const schema = plainSchema(request.schema);
    params.text = { format: { type: "json_schema", name: "answer", schema, strict: canBeStrict(schema) } };
  }
  progress.sent = { ...sent };

  progress.stage = "connecting";
  const events = await openAiClient(endpoint).responses.create(params, { signal });
  progress.stage = "answered";
  let response: Api.Response | undefined;
  for await (const event of events) {
    progress.stage = "streaming";
    if (event.type === "error") throw new APIError(undefined, event, undefined, undefined);
    if (event.type === "response.output_text.delta") show(progress.text + event.delta);
    if ("response" in event) {
      response = event.response;
      progress.raw = response;
      progress.model = response.model;
    }
  }
  if (response === undefined || response.status === "in_progress" || response.status === "queued") {
    throw new Error("The stream ended before the response did.");
  }
  if (response.usage) {
    const { input_tokens, input_tokens_details, output_tokens } = response.usage;
    const cached = input_tokens_details?.cached_tokens ?? 0;
    const cacheWritten = input_tokens_details?.cache_write_tokens ?? 0;
    progress.usage = {
      input: input_tokens,
      cached,
      ...(cacheWritten > 0 && { cacheWritten }),
      output: output_tokens,
    };
  }
  if (response.error) throw new APIError(undefined, response.error, undefined, undefined);
  progress.text = textOf(response, request.schema !== null);
  return endingOf(response);
}

/** From GPT-5.6 on, every prompt is written to the cache at a surcharge unless this is turned off. Older models refuse the option. */
function chargesForCacheWrites(model: string): boolean {
  const [, major = 0, minor = 0] = /gpt-(\d+)(?:\.(\d+))?/.exec(model) ?? [];
  return Number(major) === 5 ? Number(minor) >= 6 : Number(major) > 5;
}

/** Each tool round sends everything up to the newest message again. That is written once, and read in every round. */
function markForToolRounds(items: Api.ResponseInputItem[]): void {
  const newest = items.findLast((item) => item.type === "message" && item.role === "user");
  if (newest?.type !== "message" || typeof newest.content !== "string") return;
  newest.content = [
    { type: "input_text", text: newest.content, prompt_cache_breakpoint: { mode: "explicit" } },
  ];
}

/** Requests that begin alike share a key, which sends them to the same cache. It tells nothing of who asks, or what. */
function cacheKeyOf({ system, tools, schema }: ModelRequest): string {
  return sha256(JSON.stringify([system, tools, schema])).slice(0, 32);
}

/** A model may remark on its work before it answers, which would spoil an answer that must be JSON. */
function textOf(response: Api.Response, answerOnly: boolean): string {
  return response.output
    .filter((item) => item.type === "message")
    .filter((message) => !answerOnly || message.phase !== "commentary")
    .map((message) => message.content.map((part) => (part.type === "output_text" ? part.text : "")).join(""))
    .join("\n\n");
}

function endingOf({ output, status, incomplete_details }: Api.Response): Ending {
  const toolCalls = output
    .filter((item) => item.type === "function_call")
    .map((call) => ({ id: call.call_id, name: call.name, input: parseArguments(call.arguments) }));
  const refusal = output
    .flatMap((item) => (item.type === "message" ? item.content : []))
    .find((part) => part.type === "refusal");
  if (refusal) return { stop: "refused", detail: refusal.refusal, toolCalls, carry: output };
  const detail = incomplete_details?.reason ?? status ?? null;
  const stop = status === "completed" ? "finished" : (INCOMPLETE.get(detail) ?? "unknown");
  return { stop, detail, toolCalls, carry: output };
}

function toolOf({ name, description, input }: ToolDefinition): Api.FunctionTool {
  const parameters = plainSchema(input);
  return { type: "function", name, description, parameters, strict: canBeStrict(parameters) };
}

function itemsOf(message: Message): Api.ResponseInputItem[] {
  switch (message.kind) {
    case "user":
      return [{ type: "message", role: "user", content: contentOf(message) }];
    case "assistant":
      return [{ type: "message", role: message.kind, content: message.text }];
    case "carry":
      return JSON.parse(message.text);
    case "tool-result":
      return [{ type: "function_call_output", call_id: message.id, output: contentOf(message) }];
  }
}

function contentOf({
  text,
  pictures,
}: {
  text: string;
  pictures?: Picture[];
}): string | (Api.ResponseInputText | Api.ResponseInputImage)[] {
  const images = pictures?.map(
    (one) => ({ type: "input_image", image_url: dataUrlOf(one), detail: "high" }) as const,
  );
  return images ? [{ type: "input_text", text }, ...images] : text;
}

import Anthropic from "@anthropic-ai/sdk";
import type { Picture } from "../core/picture.ts";
import type { Ending, Exchange, Stop } from "./adapter.ts";
import { NO_TIMEOUT_MS, patientFetch } from "./patient-fetch.ts";
import type { Message, ToolDefinition, Usage } from "./provider.ts";
import { canBeStrict, plainSchema } from "./schema.ts";

const MAX_RESUMPTIONS = 3;
const CACHED = { cache_control: { type: "ephemeral" } } as const;

const STOPS = new Map<string | null, Stop>(
  Object.entries({
    end_turn: "finished",
    stop_sequence: "finished",
    tool_use: "tool-use",
    refusal: "refused",
    max_tokens: "output-limit",
    model_context_window_exceeded: "context-limit",
    pause_turn: "left-unfinished",
    schema_enforcement_failed: "off-schema",
  } satisfies Record<Anthropic.StopReason, Stop>),
);

/** The Messages API. Sampling settings, `thinking` and `tool_choice` are never sent: newer models refuse them. */
export async function askAnthropic(exchange: Exchange): Promise<Ending> {
  const { endpoint, request, settings, progress } = exchange;
  const client = new Anthropic({
    apiKey: endpoint.key,
    baseURL: endpoint.baseUrl,
    defaultHeaders: { "anthropic-workspace-id": endpoint.workspace },
    logLevel: "off",
    timeout: NO_TIMEOUT_MS,
    streamIdleTimeout: null,
    fetch: patientFetch,
  });
  const sent = {
    model: settings.model,
    max_tokens: settings.maxOutputTokens,
    ...(settings.effort && { output_config: { effort: settings.effort } }),
    // Writing to the cache costs extra, and only a tool round will send these same messages again.
    ...(request.tools.length > 0 && CACHED),
  };
  const params: Omit<Anthropic.MessageCreateParamsNonStreaming, "messages" | "stream"> = { ...sent };
  if (request.system.trim() !== "") params.system = [{ type: "text", text: request.system, ...CACHED }];
  if (request.tools.length > 0) params.tools = request.tools.map(toolOf);
  if (request.schema !== null) {
    const format = { type: "json_schema", schema: plainSchema(request.schema) } as const;
    params.output_config = { ...sent.output_config, format };
  }
  progress.sent = { ...sent, stream: true };

  const history = request.messages.map(messageOf);
  if (request.tools.length > 0) markEarlierTurns(history, request.messages);
  const replies: Anthropic.Message[] = [];
  for (;;) {
    const paused = replies.flatMap((reply) => reply.content);
    const messages = joined([...history, { role: "assistant", content: paused }]);
    const reply = await streamReply(client, { ...params, messages }, replies, exchange);
    replies.push(reply);
    if (reply.stop_reason !== "pause_turn" || replies.length > MAX_RESUMPTIONS) {
      return endingOf(reply, [...paused, ...reply.content]);
    }
  }
}

/**
 * The cache is kept only up to a mark. The next turn repeats the earlier turns, but not the newest message as it
 * stands here, with what was recalled for it. So it finds nothing unless there is a mark before that message.
 */
function markEarlierTurns(history: Side[], messages: Message[]): void {
  const newest = messages.findLastIndex(({ kind }) => kind === "user");
  const last = history
    .slice(0, Math.max(0, newest))
    .flatMap(({ content }) => content)
    .findLast((block) => block.type === "text" && block.text.trim() !== "");
  if (last) Object.assign(last, CACHED);
}

function streamReply(
  client: Anthropic,
  params: Anthropic.MessageCreateParamsNonStreaming,
  earlier: Anthropic.Message[],
  { signal, progress, show }: Exchange,
): Promise<Anthropic.Message> {
  progress.stage = "connecting";
  return client.messages
    .stream(params, { signal })
    .on("connect", () => {
      progress.stage = "answered";
    })
    .on("streamEvent", (_event, soFar) => {
      progress.stage = "streaming";
      progress.model = soFar.model;
      progress.usage = usageOf([...earlier, soFar]);
      progress.raw = earlier.length === 0 ? soFar : [...earlier, soFar];
    })
    .on("text", (delta) => show(progress.text + delta))
    .finalMessage();
}

function endingOf(last: Anthropic.Message, content: Anthropic.ContentBlock[]): Ending {
  const refusal = last.stop_details?.explanation ?? last.stop_details?.category ?? null;
  return {
    stop: STOPS.get(last.stop_reason) ?? "unknown",
    detail: last.stop_reason === "refusal" ? refusal : last.stop_reason,
    toolCalls: content
      .filter((block) => block.type === "tool_use")
      .map(({ id, name, input }) => ({ id, name, input })),
    carry: content,
  };
}

function usageOf(replies: Anthropic.Message[]): Usage {
  const total: Usage = { input: 0, cached: 0, output: 0 };
  for (const { usage } of replies) {
    const cached = usage.cache_read_input_tokens ?? 0;
    const written = usage.cache_creation_input_tokens ?? 0;
    total.input += usage.input_tokens + cached + written;
    if (written > 0) total.cacheWritten = (total.cacheWritten ?? 0) + written;
    total.cached += cached;
    total.output += usage.output_tokens;
  }
  return total;
}

function toolOf({ name, description, input }: ToolDefinition): Anthropic.Tool {
  const schema = plainSchema(input);
  // Only so many optional fields are allowed in all the strict tools together.
  return { name, description, input_schema: { ...schema, type: "object" }, strict: canBeStrict(schema) };
}

interface Side {
  role: "user" | "assistant";
  content: Anthropic.ContentBlockParam[];
}

function messageOf(message: Message): Side {
  switch (message.kind) {
    case "user":
      return {
        role: "user",
        content: [{ type: "text", text: message.text }, ...(message.pictures ?? []).map(imageOf)],
      };
    case "assistant":
      return { role: message.kind, content: [{ type: "text", text: message.text }] };
    case "carry":
      return { role: "assistant", content: JSON.parse(message.text) };
    case "tool-result": {
      const { text, pictures } = message;
      const content = pictures ? [{ type: "text", text } as const, ...pictures.map(imageOf)] : text;
      const result = text.trim() === "" ? {} : { content };
      return { role: "user", content: [{ type: "tool_result", tool_use_id: message.id, ...result }] };
    }
  }
}

function imageOf({ png }: Picture): Anthropic.ImageBlockParam {
  return { type: "image", source: { type: "base64", media_type: "image/png", data: png.toString("base64") } };
}

/** The results of parallel calls must share one message. The API can write a blank block, but refuses to read one. */
function joined(sides: Side[]): Side[] {
  const messages: Side[] = [];
  for (const side of sides) {
    const content = side.content.filter((block) => block.type !== "text" || block.text.trim() !== "");
    const last = messages.at(-1);
    if (last?.role === side.role) last.content.push(...content);
    else if (content.length > 0) messages.push({ role: side.role, content });
  }
  return messages;
}

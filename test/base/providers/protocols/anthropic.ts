import { createHash } from "node:crypto";
import { z } from "zod";
import {
  type Answer,
  checkSchema,
  demand,
  demandResults,
  Effort,
  Png,
  type Protocol,
  pieces,
  type Reading,
  Schema,
  type ServerEvent,
  ToolName,
} from "./protocol.ts";

const cache_control = z.strictObject({ type: z.literal("ephemeral") }).optional();

const Text = z.strictObject({
  type: z.literal("text"),
  text: z.string().regex(/\S/, "Text blocks must not be blank."),
  citations: z.null().optional(),
  cache_control,
});

const Image = z.strictObject({
  type: z.literal("image"),
  source: z.strictObject({ type: z.literal("base64"), media_type: z.literal("image/png"), data: Png }),
});

const Block = z.discriminatedUnion("type", [
  Text,
  Image,
  z.strictObject({ type: z.literal("thinking"), thinking: z.string(), signature: z.string() }),
  z.strictObject({
    type: z.literal("tool_use"),
    id: z.string(),
    name: ToolName,
    input: Schema,
    caller: Schema.optional(),
  }),
  z.strictObject({
    type: z.literal("tool_result"),
    tool_use_id: z.string(),
    content: z.union([z.string(), z.tuple([Text], Image)]).optional(),
  }),
]);

function asBlocks(content: unknown): unknown {
  return typeof content === "string" ? [{ type: "text", text: content }] : content;
}

/** Being strict, this refuses `temperature`, `top_p` and `top_k`. */
const Body = z.strictObject({
  model: z.string().min(1),
  max_tokens: z.int().positive(),
  stream: z.literal(true),
  cache_control,
  system: z.preprocess(asBlocks, z.array(Text)).optional(),
  messages: z
    .array(
      z.strictObject({
        role: z.enum(["user", "assistant"]),
        content: z.preprocess(asBlocks, z.array(Block).min(1)),
      }),
    )
    .min(1),
  tools: z
    .array(
      z.strictObject({
        name: ToolName,
        description: z.string().optional(),
        input_schema: Schema,
        strict: z.boolean().optional(),
      }),
    )
    .optional(),
  tool_choice: z.strictObject({ type: z.enum(["auto", "none"]) }).optional(),
  output_config: z
    .strictObject({
      effort: Effort.optional(),
      format: z.strictObject({ type: z.literal("json_schema"), schema: Schema }).optional(),
    })
    .optional(),
});
type Body = z.infer<typeof Body>;
type Block = z.infer<typeof Block>;

const PAUSED = ".paused";
const STOPS = { complete: "end_turn", tool: "tool_use", refused: "refusal", truncated: "max_tokens" };
const ERROR_TYPES: Record<number, string> = {
  401: "authentication_error",
  402: "billing_error",
  403: "permission_error",
  404: "not_found_error",
  429: "rate_limit_error",
  529: "overloaded_error",
};

export const anthropic: Protocol = {
  name: "anthropic",
  path: "/v1/messages",
  key: "scripted-anthropic-key",
  env: (origin) => ({ ANTHROPIC_API_KEY: anthropic.key, ANTHROPIC_BASE_URL: origin }),
  read,
  error: (status, message) => {
    const type = ERROR_TYPES[status] ?? (status >= 500 ? "api_error" : "invalid_request_error");
    return { status, body: { type: "error", error: { type, message } } };
  },
  errorEvent: { type: "error", error: { type: "overloaded_error", message: "Overloaded" } },
  closingEvents: 3,
  farewell: "",
};

function read(unread: unknown): Reading {
  const body = Body.parse(unread);
  const schema = body.output_config?.format?.schema ?? null;
  if (schema) checkSchema(schema, false);
  for (const tool of body.tools ?? []) if (tool.strict) checkSchema(tool.input_schema, false);
  checkOrder(body);
  checkThinking(body);
  return {
    model: body.model,
    system: (body.system ?? []).map((block) => block.text).join("\n\n"),
    messages: body.messages.flatMap(neutral),
    tools: (body.tools ?? []).map((tool) => tool.name),
    schema,
    stream: (answer) => stream(body, answer),
  };
}

function neutral({ role, content }: Body["messages"][number]): Reading["messages"] {
  const results = content
    .filter((block) => block.type === "tool_result")
    .map(({ content = "" }): Reading["messages"][number] => {
      if (typeof content === "string") return { role: "tool", text: content };
      const [{ text }, ...images] = content;
      return { role: "tool", text, pictures: images.map(({ source }) => source.data) };
    });
  const text = content.flatMap((block) => (block.type === "text" ? [block.text] : [])).join("\n\n");
  const pictures = content.flatMap((block) => (block.type === "image" ? block.source.data : []));
  const said = { role, text, ...(pictures.length > 0 && { pictures }) };
  return results.length === content.length ? results : [...results, said];
}

function checkOrder({ messages }: Body): void {
  demand(messages[0]?.role === "user", "The first message must be the user's.");
  let calls: string[] = [];
  for (const { content } of messages) {
    const results = content.flatMap((block) => (block.type === "tool_result" ? [block.tool_use_id] : []));
    demandResults(calls, results);
    demand(
      content.slice(0, results.length).every((block) => block.type === "tool_result"),
      "Tool results must come first in their message.",
    );
    calls = content.flatMap((block) => (block.type === "tool_use" ? [block.id] : []));
  }
  demandResults(calls, []);
  const last = messages.at(-1);
  const thought = last?.content.findLast((block) => block.type === "thinking");
  demand(
    last?.role === "user" || thought?.signature.endsWith(PAUSED) === true,
    "This model does not support prefill: end with a user message.",
  );
}

function checkThinking(body: Body): void {
  const before: Block[] = [];
  for (const { content } of body.messages) {
    demand(
      content[0]?.type === "thinking" || content.every((block) => block.type !== "tool_use"),
      "A message that calls a tool must keep its thinking block.",
    );
    for (const block of content) {
      if (block.type === "thinking") {
        demand(
          block.signature.replace(PAUSED, "") === sign(body, before, block.thinking),
          "A thinking block, or something before it, was changed.",
        );
      }
      before.push(block);
    }
  }
}

/** Like the real signature, it binds the thinking to everything that came before it. */
function sign({ system, tools }: Body, before: Block[], thinking: string): string {
  const signed = JSON.stringify([system, tools, before, thinking], (name, value) =>
    name === "cache_control" ? undefined : value,
  );
  return createHash("sha256").update(signed).digest("base64");
}

function stream(body: Body, answer: Answer): ServerEvent[] {
  const { serial, text, tools, end, usage } = answer;
  const stop_reason = end === "other" ? answer.reason : STOPS[end];
  // Newer models often return thinking with no text, and it must still come back.
  const thinking = serial % 2 === 0 ? "" : "Weighing the question.";
  const before = body.messages.flatMap((message) => message.content);
  const signature = sign(body, before, thinking) + (stop_reason === "pause_turn" ? PAUSED : "");
  const blocks = [
    {
      start: { type: "thinking", thinking: "", signature: "" },
      deltas: [
        { type: "thinking_delta", thinking },
        { type: "signature_delta", signature },
      ],
    },
    {
      start: { type: "text", text: "", citations: null },
      deltas: pieces(text).map((piece) => ({ type: "text_delta", text: piece })),
    },
    ...tools.map(({ id, name, written }) => ({
      start: { type: "tool_use", id: `toolu_${id}`, name, input: {}, caller: { type: "direct" } },
      deltas: pieces(written).map((partial_json) => ({ type: "input_json_delta", partial_json })),
    })),
  ];
  const message = {
    id: `msg_${serial}`,
    type: "message",
    role: "assistant",
    model: body.model,
    content: [],
    stop_reason: null,
    usage: {
      input_tokens: usage.input - usage.cached - (usage.cacheWritten ?? 0),
      cache_read_input_tokens: usage.cached,
      cache_creation_input_tokens: usage.cacheWritten ?? 0,
      output_tokens: 1,
    },
  };
  const stop_details =
    end === "refused" ? { type: "refusal", category: "general_harms", explanation: null } : null;
  return [
    { type: "message_start", message },
    { type: "ping" },
    ...blocks.flatMap(({ start, deltas }, index) => [
      { type: "content_block_start", index, content_block: start },
      ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
      { type: "content_block_stop", index },
    ]),
    {
      type: "message_delta",
      delta: { stop_reason, stop_sequence: null, stop_details },
      usage: { output_tokens: usage.output },
    },
    { type: "message_stop" },
  ];
}

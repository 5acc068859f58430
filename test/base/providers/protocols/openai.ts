import { z } from "zod";
import {
  type Answer,
  checkSchema,
  demand,
  demandResults,
  Effort,
  PngUrl,
  type Protocol,
  pieces,
  type Reading,
  Schema,
  type ServerEvent,
  ToolName,
} from "./protocol.ts";

const WithPictures = z
  .tuple(
    [z.strictObject({ type: z.literal("input_text"), text: z.string() })],
    z.strictObject({
      type: z.literal("input_image"),
      image_url: PngUrl,
      detail: z.enum(["low", "high", "auto"]),
    }),
  )
  .transform(([{ text }, ...images]) => ({ text, pictures: images.map(({ image_url }) => image_url) }));

const Item = z.union([
  z.strictObject({
    type: z.literal("message"),
    role: z.enum(["user", "assistant"]),
    content: z.union([
      z.string().transform((text) => ({ text })),
      WithPictures,
      z
        .tuple([
          z.strictObject({
            type: z.literal("input_text"),
            text: z.string(),
            prompt_cache_breakpoint: z.strictObject({ mode: z.literal("explicit") }),
          }),
        ])
        .transform(([{ text }]) => ({ text })),
    ]),
  }),
  z.strictObject({
    type: z.literal("message"),
    id: z.string(),
    role: z.literal("assistant"),
    status: z.string(),
    content: z.array(z.object({ text: z.string().default("") })),
  }),
  z.strictObject({
    type: z.literal("reasoning"),
    id: z.string(),
    summary: z.array(z.unknown()),
    encrypted_content: z.string().optional(),
  }),
  z.strictObject({
    type: z.literal("function_call"),
    id: z.string(),
    call_id: z.string(),
    name: ToolName,
    arguments: z.string(),
    status: z.string(),
  }),
  z.strictObject({
    type: z.literal("function_call_output"),
    call_id: z.string(),
    output: z.union([z.string().transform((text) => ({ text })), WithPictures]),
  }),
]);

const Body = z.strictObject({
  model: z.string().min(1),
  stream: z.literal(true),
  // The real service would accept its absence, and then keep the conversation.
  store: z.literal(false),
  prompt_cache_key: z.string().max(64).optional(),
  prompt_cache_options: z.strictObject({ mode: z.literal("explicit") }).optional(),
  include: z.array(z.literal("reasoning.encrypted_content")).optional(),
  max_output_tokens: z.int().min(16).optional(),
  temperature: z.number().min(0).max(2).optional(),
  reasoning: z.strictObject({ effort: Effort }).optional(),
  instructions: z.string().optional(),
  input: z.array(Item).min(1),
  tools: z
    .array(
      z.strictObject({
        type: z.literal("function"),
        name: ToolName,
        description: z.string().optional(),
        parameters: Schema,
        strict: z.boolean(),
      }),
    )
    .optional(),
  text: z
    .strictObject({
      format: z.strictObject({
        type: z.literal("json_schema"),
        name: ToolName,
        schema: Schema,
        strict: z.boolean(),
      }),
    })
    .optional(),
});
type Body = z.infer<typeof Body>;

const ERROR_CODES: Record<number, string> = {
  401: "invalid_api_key",
  402: "insufficient_quota",
  404: "model_not_found",
  429: "rate_limit_exceeded",
};

export const openai: Protocol = {
  name: "openai",
  path: "/v1/responses",
  key: "scripted-openai-key",
  env: (origin) => ({ OPENAI_API_KEY: openai.key, OPENAI_BASE_URL: `${origin}/v1` }),
  read,
  error: (status, message) => {
    const type = status >= 500 ? "server_error" : "invalid_request_error";
    const error = { message, type, param: null, code: ERROR_CODES[status] ?? null };
    // OpenAI reports an empty account with the status of a rate limit.
    return { status: status === 402 ? 429 : status, body: { error } };
  },
  errorEvent: { type: "error", code: "server_error", message: "Overloaded", param: null },
  closingEvents: 2,
  farewell: "",
};

function read(unread: unknown): Reading {
  const body = Body.parse(unread);
  const format = body.text?.format;
  if (format) checkSchema(format.schema, format.strict);
  for (const tool of body.tools ?? []) checkSchema(tool.parameters, tool.strict);
  checkItems(body.input);
  return {
    model: body.model,
    system: body.instructions ?? "",
    messages: neutral(body.input),
    tools: (body.tools ?? []).map((tool) => tool.name),
    schema: format?.schema ?? null,
    stream: (answer) => stream(body, answer),
  };
}

function checkItems(items: Body["input"]): void {
  const reasoned = new Set<string | undefined>();
  for (const item of items) {
    if (item.type === "reasoning") {
      demand(
        item.encrypted_content === `sealed:${item.id}`,
        `Item ${item.id} was not stored, or was changed.`,
      );
      reasoned.add(item.id.split("_")[1]);
    } else if ("id" in item) {
      demand(reasoned.has(item.id.split("_")[1]), `Item ${item.id} came without its reasoning item.`);
    }
  }
  demandResults(
    items.flatMap((item) => (item.type === "function_call" ? [item.call_id] : [])),
    items.flatMap((item) => (item.type === "function_call_output" ? [item.call_id] : [])),
  );
}

function neutral(items: Body["input"]): Reading["messages"] {
  const messages: Reading["messages"] = [];
  for (const item of items) {
    const last = messages.at(-1);
    if (item.type === "function_call_output") messages.push({ role: "tool", ...item.output });
    if (item.type === "reasoning") messages.push({ role: "assistant", text: "" });
    if (item.type !== "message") continue;
    if (!("id" in item)) messages.push({ role: item.role, ...item.content });
    else if (last) last.text += item.content.map((part) => part.text).join("");
  }
  return messages;
}

function stream(body: Body, answer: Answer): ServerEvent[] {
  const { serial, text, tools, end, usage } = answer;
  const sealed = body.include?.length ? { encrypted_content: `sealed:rs_${serial}` } : {};
  const part =
    end === "refused"
      ? { type: "refusal", refusal: "I cannot help with that." }
      : { type: "output_text", text, annotations: [] };
  const message = { type: "message", id: `msg_${serial}`, role: "assistant", status: "completed" };
  const output = [
    { item: { type: "reasoning", id: `rs_${serial}`, summary: [], ...sealed }, deltas: [] },
    ...(text === "" && end !== "refused" ? [] : [text]).map((whole) => ({
      item: { ...message, content: [part] },
      deltas: pieces(whole).map((delta) => ({ type: "response.output_text.delta", content_index: 0, delta })),
    })),
    ...tools.map(({ id, name, written }) => ({
      item: {
        type: "function_call",
        id: `fc_${id}`,
        call_id: `call_${id}`,
        name,
        arguments: written,
        status: "completed",
      },
      deltas: pieces(written).map((delta) => ({ type: "response.function_call_arguments.delta", delta })),
    })),
  ];
  const reason = end === "truncated" ? "max_output_tokens" : answer.reason;
  const status = reason === undefined ? "completed" : "incomplete";
  const begun = { id: `resp_${serial}`, object: "response", model: body.model, error: null, output: [] };
  const response = {
    ...begun,
    status,
    incomplete_details: reason === undefined ? null : { reason },
    output: output.map(({ item }) => item),
    usage: {
      input_tokens: usage.input,
      input_tokens_details: { cached_tokens: usage.cached, cache_write_tokens: usage.cacheWritten ?? 0 },
      output_tokens: usage.output,
      total_tokens: usage.input + usage.output,
    },
  };
  return [
    { type: "response.created", response: { ...begun, status: "in_progress", usage: null } },
    ...output.flatMap(({ item, deltas }, output_index) => [
      { type: "response.output_item.added", output_index, item: { type: item.type, id: item.id } },
      ...deltas.map((delta) => ({ ...delta, output_index, item_id: item.id })),
      { type: "response.output_item.done", output_index, item },
    ]),
    { type: `response.${status}`, response },
  ].map((event, sequence_number) => ({ ...event, sequence_number }));
}

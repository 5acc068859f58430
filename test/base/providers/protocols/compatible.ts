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

const Parts = z.array(
  z.discriminatedUnion("type", [
    z.strictObject({ type: z.literal("text"), text: z.string() }),
    z.strictObject({ type: z.literal("image_url"), image_url: z.strictObject({ url: PngUrl }) }),
  ]),
);

function wordsAndPictures(content: string | z.infer<typeof Parts>): { text: string; pictures?: string[] } {
  if (typeof content === "string") return { text: content };
  return {
    text: content.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n"),
    pictures: content.flatMap((part) => (part.type === "image_url" ? part.image_url.url : [])),
  };
}

const Message = z.discriminatedUnion("role", [
  z.strictObject({ role: z.literal("system"), content: z.string() }),
  z.strictObject({ role: z.literal("user"), content: z.union([z.string(), Parts]) }),
  z.strictObject({ role: z.literal("tool"), content: z.string(), tool_call_id: z.string() }),
  // A server takes back whatever it attached.
  z.looseObject({
    role: z.literal("assistant"),
    content: z.string(),
    reasoning_content: z.string().optional(),
    tool_calls: z
      .array(
        z.looseObject({
          id: z.string().min(1),
          type: z.literal("function"),
          function: z.strictObject({ name: ToolName, arguments: z.string() }),
        }),
      )
      .min(1)
      .optional(),
  }),
]);

/** Only what the least capable servers know: no `tool_choice`, `n`, `user` or `max_completion_tokens`. */
const Body = z.strictObject({
  model: z.string().min(1),
  messages: z.array(Message).min(1),
  stream: z.literal(true),
  stream_options: z.strictObject({ include_usage: z.boolean() }).optional(),
  max_tokens: z.int().positive().optional(),
  temperature: z.number().min(0).max(2).optional(),
  reasoning_effort: Effort.optional(),
  tools: z
    .array(
      z.strictObject({
        type: z.literal("function"),
        function: z.strictObject({ name: ToolName, description: z.string().optional(), parameters: Schema }),
      }),
    )
    .min(1)
    .optional(),
  response_format: z
    .strictObject({
      type: z.literal("json_schema"),
      json_schema: z.strictObject({ name: ToolName, schema: Schema, strict: z.boolean().default(false) }),
    })
    .optional(),
});
type Body = z.infer<typeof Body>;

const STOPS = { complete: "stop", tool: "tool_calls", refused: "content_filter", truncated: "length" };

export const compatible: Protocol = {
  name: "compatible",
  path: "/v1/chat/completions",
  key: "scripted-compatible-key",
  env: (origin) => ({ CARREL_API_KEY: compatible.key, CARREL_BASE_URL: `${origin}/v1` }),
  read,
  error: (status, message) => ({ status, body: { error: { code: status, message } } }),
  errorEvent: { error: { code: 500, type: "server_error", message: "Overloaded" } },
  closingEvents: 2,
  farewell: "data: [DONE]\n\n",
};

function read(unread: unknown): Reading {
  const body = Body.parse(unread);
  const format = body.response_format?.json_schema;
  if (format) checkSchema(format.schema, format.strict);
  for (const tool of body.tools ?? []) checkSchema(tool.function.parameters, false);
  checkOrder(body.messages);
  return {
    model: body.model,
    system: body.messages.find((message) => message.role === "system")?.content ?? "",
    messages: body.messages.flatMap(({ role, content }) =>
      role === "system" ? [] : [{ role, ...wordsAndPictures(content) }],
    ),
    tools: (body.tools ?? []).map((tool) => tool.function.name),
    schema: format?.schema ?? null,
    stream: (answer) => stream(body, answer),
  };
}

/** Many models' chat templates insist on this order. */
function checkOrder(messages: Body["messages"]): void {
  const roles = messages.map((message) => message.role[0]).join("");
  demand(/^s?u(a(u|t+u?))*$/.test(roles), "Roles must alternate, beginning and ending with the user's side.");
  demandResults(
    messages.flatMap((message) => ("tool_calls" in message && message.tool_calls) || []).map(({ id }) => id),
    messages.flatMap((message) => (message.role === "tool" ? [message.tool_call_id] : [])),
  );
}

function stream(body: Body, answer: Answer): ServerEvent[] {
  const { serial, text, tools, end, usage } = answer;
  const head = { id: `chatcmpl-${serial}`, object: "chat.completion.chunk", model: body.model };
  const deltas = [
    { role: "assistant", content: null, reasoning_content: "Weighing the question." },
    ...pieces(text).map((content) => ({ content })),
    ...tools.flatMap(({ id, name, written }, index) => [
      { tool_calls: [{ index, id: `call_${id}`, type: "function", function: { name, arguments: "" } }] },
      ...pieces(written).map((piece) => ({ tool_calls: [{ index, function: { arguments: piece } }] })),
    ]),
  ];
  const finish_reason = end === "other" ? answer.reason : STOPS[end];
  const counts = {
    prompt_tokens: usage.input,
    completion_tokens: usage.output,
    prompt_tokens_details: { cached_tokens: usage.cached },
  };
  return [
    ...deltas.map((delta) => ({ ...head, choices: [{ index: 0, delta, finish_reason: null }] })),
    { ...head, choices: [{ index: 0, delta: {}, finish_reason }] },
    { ...head, choices: [], usage: body.stream_options?.include_usage ? counts : null },
  ];
}

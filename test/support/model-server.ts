import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { z } from "zod";
import { messageOf } from "../../src/base/core/errors.ts";
import type { JsonSchema, ProviderName } from "../../src/base/providers/provider.ts";
import { anthropic } from "../base/providers/protocols/anthropic.ts";
import { compatible } from "../base/providers/protocols/compatible.ts";
import { openai } from "../base/providers/protocols/openai.ts";
import { type Answer, type Protocol, Rejection } from "../base/providers/protocols/protocol.ts";

export interface Call {
  protocol: ProviderName;
  model: string;
  system: string;
  /** A message that only calls tools has empty text. Pictures are in base64. */
  messages: { role: "user" | "assistant" | "tool"; text: string; pictures?: string[] }[];
  /** The system prompt and all messages, joined. */
  text: string;
  tools: string[];
  schema: JsonSchema | null;
  body: Record<string, unknown>;
  headers: IncomingMessage["headers"];
}

interface ToolUse {
  name: string;
  /** A string is sent as it stands, so that it can be broken JSON. */
  input: unknown;
}

export type Reply = (
  | { text: string }
  | { json: unknown }
  | { tool: ToolUse | ToolUse[]; text?: string }
  | { refuse: true }
  | { truncated: string }
  /** The SDKs try 408, 409, 429 and 5xx three times, and each try is a call. 402 means "no credit". */
  | { status: number; message?: string; headers?: Record<string, string> }
  /** Streams the text, then drops the connection, ends as if all were well, reports an error or falls silent. */
  | { cut: string; by?: "drop" | "end" | "error" | "silence" }
  /** Ends with this stop reason, in the protocol's own word. */
  | { stop: string; text?: string; tool?: ToolUse }
  /** Sends these events and nothing else. */
  | { events: Record<string, unknown>[] }
) & { usage?: { input: number; output: number; cached?: number; cacheWritten?: number } };

export type Script = (call: Call) => Reply | Promise<Reply>;

/** A vector for each text, a failure, or a whole body to send as it stands. */
type Embedding = number[][] | { status: number; message?: string } | { body: unknown };

export type Embedder = (texts: string[]) => Embedding | Promise<Embedding>;

export interface ModelServer {
  /** Until this is set, the server has no embedding model. */
  embedder: Embedder;
  /** Each request for embeddings. */
  embedded: { model: string; input: string[] }[];
  script: Script;
  /** What it lists. As with llama.cpp and OpenRouter, the list of a compatible server needs no key. */
  models: string[];
  /** The requests that passed the protocol's checks and reached the script. */
  calls: Call[];
  /** Why each other request was turned away, and what a script threw. */
  rejections: string[];
  env(protocol: ProviderName): Record<string, string>;
  /** Drops every connection, such as one that has fallen silent. */
  hangUp(): void;
  /** Drops only those that have fallen silent. */
  hangUpOnSilence(): void;
  close(): Promise<void>;
}

const PROTOCOLS: Record<ProviderName, Protocol> = { anthropic, openai, compatible };

/** Speaks all three protocols on loopback, and turns away what the real services turn away. */
export async function startModelServer(script: Script): Promise<ModelServer> {
  const silent = new Set<ServerResponse>();
  const http = createServer(async (request, response) => {
    await serve(server, request, response);
    if (!response.writableEnded) silent.add(response.once("close", () => silent.delete(response)));
  });
  await once(http.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${(http.address() as AddressInfo).port}`;
  const server: ModelServer = {
    embedder: () => ({ status: 404 }),
    embedded: [],
    script,
    models: [],
    calls: [],
    rejections: [],
    env: (protocol) => PROTOCOLS[protocol].env(origin),
    hangUp: () => http.closeAllConnections(),
    hangUpOnSilence() {
      for (const response of silent) response.destroy();
    },
    close: () =>
      new Promise((resolve) => {
        http.close(() => resolve());
        http.closeAllConnections();
      }),
  };
  return server;
}

async function serve(server: ModelServer, request: IncomingMessage, response: ServerResponse): Promise<void> {
  if (request.method === "GET" && request.url?.startsWith("/v1/models"))
    return sendModels(server, request, response);
  const embedding = request.url === "/v1/embeddings";
  const protocol = embedding
    ? ([compatible].find(({ key }) => request.headers.authorization === `Bearer ${key}`) ?? openai)
    : Object.values(PROTOCOLS).find(({ path }) => path === request.url);
  if (protocol === undefined || request.method !== "POST") {
    server.rejections.push(`No such endpoint: ${request.method} ${request.url}`);
    response.writeHead(404).end("404 page not found");
    return;
  }
  try {
    const body = z.record(z.string(), z.unknown()).parse(await json(request));
    const key = request.headers.authorization?.replace(/^Bearer /, "");
    if (key !== protocol.key) throw new Rejection(401, `Incorrect API key provided: ${key}`);
    if (embedding) return await sendEmbeddings(server, protocol, body, response);
    const { stream, ...seen } = protocol.read(body);
    const text = [seen.system, ...seen.messages.map((message) => message.text)].join("\n\n");
    const call: Call = { protocol: protocol.name, ...seen, text, body, headers: request.headers };
    const serial = server.calls.push(call);
    const reply = await server.script(call);
    if ("status" in reply) {
      sendError(response, protocol, reply.status, reply.message ?? "Scripted failure.", reply.headers);
    } else {
      const events = "events" in reply ? reply.events : stream(answerOf(reply, call, serial));
      sendEvents(response, protocol, events, "cut" in reply ? (reply.by ?? "drop") : null);
    }
  } catch (error) {
    const message = error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error);
    server.rejections.push(message);
    sendError(response, protocol, error instanceof Rejection ? error.status : 400, message);
  }
}

function sendModels({ models }: ModelServer, { headers }: IncomingMessage, response: ServerResponse): void {
  const protocol = headers["anthropic-version"] ? anthropic : openai;
  const key = headers.authorization?.replace(/^Bearer /, "");
  if (key !== protocol.key && (protocol === anthropic || key?.startsWith("sk-")))
    sendError(response, protocol, 401, `Incorrect API key provided: ${key}`);
  else response.writeHead(200).end(JSON.stringify({ data: models.map((id) => ({ id })) }));
}

const EmbeddingRequest = z.strictObject({
  model: z.string().min(1),
  input: z.array(z.string().min(1)).min(1).max(2048),
  encoding_format: z.literal("float"),
});

async function sendEmbeddings(
  server: ModelServer,
  protocol: Protocol,
  body: unknown,
  response: ServerResponse,
): Promise<void> {
  const { model, input } = EmbeddingRequest.parse(body);
  server.embedded.push({ model, input });
  const reply = await server.embedder(input);
  if ("status" in reply) {
    sendError(response, protocol, reply.status, reply.message ?? "Scripted failure.");
    return;
  }
  const tokens = tokensIn(input.join(""));
  const usage = { prompt_tokens: tokens, total_tokens: tokens };
  // Only `index` says which text a vector belongs to.
  const listed = (vectors: number[][]): unknown[] =>
    vectors.map((embedding, index) => ({ object: "embedding", index, embedding })).reverse();
  response.writeHead(200, { "content-type": "application/json" });
  response.end(
    JSON.stringify("body" in reply ? reply.body : { object: "list", model, data: listed(reply), usage }),
  );
}

function answerOf(reply: Reply, call: Call, serial: number): Answer {
  const text = textOf(reply);
  const tools = ("tool" in reply ? [reply.tool ?? []].flat() : []).map(({ name, input }, place) => ({
    id: `${serial}_${place}`,
    name,
    written: typeof input === "string" ? input : JSON.stringify(input),
  }));
  const usage = reply.usage ?? { input: tokensIn(call.text), output: tokensIn(text) };
  const answer = { serial, text, tools, usage: { cached: 0, ...usage } };
  if ("stop" in reply) return { ...answer, end: "other", reason: reply.stop };
  if ("refuse" in reply) return { ...answer, end: "refused" };
  if ("truncated" in reply) return { ...answer, end: "truncated" };
  return { ...answer, end: tools.length > 0 ? "tool" : "complete" };
}

function textOf(reply: Reply): string {
  if ("json" in reply) return JSON.stringify(reply.json);
  if ("truncated" in reply) return reply.truncated;
  if ("cut" in reply) return reply.cut;
  return ("text" in reply && reply.text) || "";
}

function tokensIn(text: string): number {
  return Math.max(1, Math.ceil(text.length / 4));
}

function sendError(
  response: ServerResponse,
  protocol: Protocol,
  status: number,
  message: string,
  // Keeps the SDKs' real retries from slowing the tests.
  headers: Record<string, string> = { "retry-after-ms": "1" },
): void {
  const error = protocol.error(status, message);
  response.writeHead(error.status, { "content-type": "application/json", ...headers });
  response.end(JSON.stringify(error.body));
}

function sendEvents(
  response: ServerResponse,
  protocol: Protocol,
  events: Record<string, unknown>[],
  cut: "drop" | "end" | "error" | "silence" | null,
): void {
  const kept = cut === null ? events : events.slice(0, -protocol.closingEvents);
  const frames = (cut === "error" ? [...kept, protocol.errorEvent] : kept)
    .map((event) => `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`)
    .join("");
  response.writeHead(200, { "content-type": "text/event-stream" });
  if (cut === "drop") response.write(frames, () => response.socket?.end());
  else if (cut === "silence") response.write(frames);
  else response.end(cut === null ? frames + protocol.farewell : frames);
}

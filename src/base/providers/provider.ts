import type { Picture } from "../core/picture.ts";

export type JsonSchema = Record<string, unknown>;

export interface ToolDefinition {
  name: string;
  description: string;
  input: JsonSchema;
}

export interface ToolCall {
  id: string;
  name: string;
  /** Unvalidated. Arguments that were not JSON arrive as the string that the model wrote. */
  input: unknown;
}

export type Message =
  | { kind: "user"; text: string; pictures?: Picture[] }
  /** A reply from an earlier turn, rebuilt from the record as plain text. */
  | { kind: "assistant"; text: string }
  /** This turn's own tool round: a completion's `carry`, returned to the provider unchanged. */
  | { kind: "carry"; text: string }
  | { kind: "tool-result"; id: string; text: string; pictures?: Picture[] };

/** What a model is shown, in no provider's dialect. */
export interface ModelRequest {
  system: string;
  messages: Message[];
  tools: ToolDefinition[];
  /** The shape of the answer, or null for prose. */
  schema: JsonSchema | null;
}

export interface Settings {
  model: string;
  maxOutputTokens: number;
  effort?: "low" | "medium" | "high" | "xhigh" | "max" | undefined;
  /** Sent only when set, and never to Anthropic, whose API refuses it. */
  temperature?: number | undefined;
  /** False for a compatible server that cannot constrain its output. The caller then asks for JSON in words. */
  schemas?: boolean | undefined;
}

export interface Usage {
  /** All input tokens, including those read from or written to a cache. */
  input: number;
  /** The part of `input` that was read from a cache. */
  cached: number;
  /** The part of `input` that was written to a cache, if any was. */
  cacheWritten?: number | undefined;
  /** All output tokens, including reasoning. */
  output: number;
}

export interface Completion {
  /** `invalid`: the provider could not hold the model to the schema. `failed`: no usable response. */
  outcome: "complete" | "tool-use" | "refused" | "truncated" | "invalid" | "failed";
  text: string;
  /** Empty unless the outcome is `tool-use`. */
  toolCalls: ToolCall[];
  /** The provider's own form of this reply, thinking included, as JSON text. */
  carry: string;
  /** Null when the server reported none. */
  usage: Usage | null;
  /** The model that the response names. */
  model: string | null;
  /** Every field of the request as sent, except for the prompt, messages, tools and schema. */
  sent: Record<string, unknown>;
  /** The whole response, or null when there was none. */
  raw: unknown;
  /** For the last four outcomes: what happened and what to do, for people. Never holds a key. */
  problem: string | null;
  /** It `failed` for a reason that lies in this one request, so waiting will not help. */
  rejected?: true;
}

export interface CallOptions {
  /** The one overall deadline, retries included. */
  signal: AbortSignal;
  /** Told of the whole text so far. It starts afresh when the call is tried again. */
  onText?: ((text: string) => void) | undefined;
}

/** One wire protocol. `complete` never throws: a failure is an outcome, so that it reaches the record. */
export interface Provider {
  complete(request: ModelRequest, settings: Settings, options: CallOptions): Promise<Completion>;
}

export const PROVIDER_NAMES = ["anthropic", "openai", "compatible"] as const;
export type ProviderName = (typeof PROVIDER_NAMES)[number];

import type { Message, ModelRequest, Settings, ToolCall, Usage } from "./provider.ts";

export interface Endpoint {
  baseUrl: string;
  /** Null for a compatible server that asks for none. */
  key: string | null;
  /** For an Anthropic key that belongs to no one workspace. */
  workspace?: string | null;
}

/** What is known of a call so far. An adapter keeps it current, so that a failure still reports its cost. */
export interface Progress {
  /** `answered`: the headers of a success have come. `streaming`: so has at least one event. */
  stage: "preparing" | "connecting" | "answered" | "streaming";
  text: string;
  usage: Usage | null;
  model: string | null;
  sent: Record<string, unknown>;
  raw: unknown;
}

export interface Exchange {
  endpoint: Endpoint;
  request: ModelRequest;
  settings: Settings;
  signal: AbortSignal;
  progress: Progress;
  /** Sets `progress.text`, and shows it to whoever is watching. */
  show(text: string): void;
}

export type Stop =
  | "finished"
  | "tool-use"
  | "refused"
  | "output-limit"
  | "context-limit"
  | "left-unfinished"
  | "off-schema"
  | "unknown";

export interface Ending {
  stop: Stop;
  /** The provider's own words for why it stopped. */
  detail: string | null;
  toolCalls: ToolCall[];
  /** Comes back, as JSON text, in a later `carry` message. */
  carry: unknown;
}

/** Speaks one wire protocol. It may throw; `settle` turns that into an outcome. */
export type Adapter = (exchange: Exchange) => Promise<Ending>;

export function parseArguments(written: string): unknown {
  if (written.trim() === "") return {};
  try {
    return JSON.parse(written);
  } catch {
    return written;
  }
}

const OPENING: Message = { kind: "user", text: "(The conversation so far follows.)" };
const GO_ON: Message = { kind: "user", text: "(Continue.)" };

function isFromModel(message: Message | undefined): boolean {
  return message?.kind === "assistant" || message?.kind === "carry";
}

/**
 * Makes a history that the strictest API accepts: no blank message, sides alternating, the user's first and
 * last. A tool round only appends to the result, which Anthropic requires of whatever precedes thinking.
 */
export function alternating(messages: Message[]): Message[] {
  const history: Message[] = [];
  for (const message of messages) {
    if (message.kind !== "tool-result" && message.text.trim() === "") continue;
    const last = history.at(-1);
    if (last?.kind === message.kind && (last.kind === "user" || last.kind === "assistant")) {
      const text = `${last.text}\n\n${message.text}`;
      const pictures = [last, message].flatMap((one) => (one.kind === "user" ? (one.pictures ?? []) : []));
      history[history.length - 1] =
        pictures.length > 0 ? { kind: "user", text, pictures } : { kind: last.kind, text };
      continue;
    }
    if (isFromModel(message) && last === undefined) history.push(OPENING);
    if (isFromModel(message) && isFromModel(last)) history.push(GO_ON);
    history.push(message);
  }
  if (history.length === 0 || isFromModel(history.at(-1))) history.push(GO_ON);
  return history;
}

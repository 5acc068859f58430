import { afterAll, beforeAll, beforeEach } from "vitest";
import { z } from "zod";
import { connect, type Environment } from "../../../src/base/providers/connect.ts";
import type {
  CallOptions,
  Completion,
  Message,
  ModelRequest,
  ProviderName,
  Settings,
  ToolDefinition,
} from "../../../src/base/providers/provider.ts";
import { type ModelServer, type Reply, startModelServer } from "../../support/model-server.ts";

export const QUESTION: Message = { kind: "user", text: "Does coffee delay sleep?" };

export const CONSULT: ToolDefinition = {
  name: "consult_research",
  description: "Searches the holdings.",
  input: z.toJSONSchema(z.object({ question: z.string().min(1).max(500) })),
};

export interface Asking extends Partial<ModelRequest>, Partial<CallOptions> {
  settings?: Partial<Settings>;
  /** Laid over the variables that point at the server. */
  env?: Environment;
}

export interface Bench {
  readonly server: ModelServer;
  /** Scripts the next replies. The last one repeats. */
  replies(...replies: [Reply, ...Reply[]]): void;
  ask(name: ProviderName, asking?: Asking): Promise<Completion>;
}

/** One scripted server for a test file, wiped before each test. */
export function useBench(): Bench {
  let server: ModelServer;
  beforeAll(async () => {
    server = await startModelServer(() => ({ text: "Yes." }));
  });
  beforeEach(() => {
    Object.assign(server, { script: () => ({ text: "Yes." }), calls: [], rejections: [] });
  });
  afterAll(() => server.close());
  return {
    get server() {
      return server;
    },
    replies(...replies) {
      let served = 0;
      server.script = () => replies[Math.min(served++, replies.length - 1)] ?? replies[0];
    },
    ask(name, { settings, env, signal = new AbortController().signal, onText, ...request } = {}) {
      return connect(name, { ...server.env(name), ...env }).complete(
        { system: "Be brief.", messages: [QUESTION], tools: [], schema: null, ...request },
        { model: "some-model", maxOutputTokens: 64_000, ...settings },
        { signal, onText },
      );
    },
  };
}

/** The messages that a caller appends after a completion that called tools. */
export function toolRound({ carry, toolCalls }: Completion, text: string): Message[] {
  return [
    { kind: "carry", text: carry },
    ...toolCalls.map(({ id }): Message => ({ kind: "tool-result", id, text })),
  ];
}

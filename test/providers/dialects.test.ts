import { describe, expect, test } from "@jest/globals";
import { z } from "zod";
import { CONSULT, QUESTION, toolRound, useBench } from "./asking.ts";

const bench = useBench();
const { ask, replies } = bench;
const tool = { name: CONSULT.name, input: { question: "tea" } };

test.each([
  ["anthropic", "stop_sequence", "complete"],
  ["anthropic", "model_context_window_exceeded", "truncated"],
  ["anthropic", "schema_enforcement_failed", "invalid"],
  ["anthropic", "tool_use", "failed"],
  ["openai", "content_filter", "refused"],
  ["openai", "reasoning_deadline_exceeded", "truncated"],
  ["compatible", "tool_calls", "failed"],
] as const)("%s: text that stops with %s is %s", async (name, stop, expected) => {
  replies({ stop, text: "Some words." });
  const { outcome, problem } = await ask(name);
  expect(outcome).toBe(expected);
  expect(problem === null).toBe(expected === "complete");
});

describe("anthropic", () => {
  test("a paused turn is resumed, and its parts make one reply that can be carried on", async () => {
    const usage = { input: 10, output: 2 };
    replies({ stop: "pause_turn", text: "One, ", usage }, { text: "two.", tool, usage }, { text: "Done." });
    const first = await ask("anthropic", { tools: [CONSULT] });
    expect(first).toMatchObject({ outcome: "tool-use", text: "One, two.", usage: { input: 20, output: 4 } });
    expect(first.raw).toHaveLength(2);
    const messages = [QUESTION, ...toolRound(first, "Tea.")];
    expect((await ask("anthropic", { tools: [CONSULT], messages })).text).toBe("Done.");
  });

  test("a turn that keeps pausing is given up", async () => {
    replies({ stop: "pause_turn", text: "Still going." });
    expect((await ask("anthropic")).outcome).toBe("truncated");
    expect(bench.server.calls).toHaveLength(4);
  });

  test("tool calls that failed their schema are not passed on", async () => {
    replies({ stop: "schema_enforcement_failed", tool });
    expect(await ask("anthropic", { tools: [CONSULT] })).toMatchObject({ outcome: "invalid", toolCalls: [] });
  });

  test("the prompt is always cached, and the messages only when a tool round may follow", async () => {
    await ask("anthropic");
    await ask("anthropic", { tools: [CONSULT] });
    const [alone, withTools] = bench.server.calls.map((call) => call.body);
    expect(alone?.system).toMatchObject([{ cache_control: { type: "ephemeral" } }]);
    expect(alone?.cache_control).toBeUndefined();
    expect(withTools?.cache_control).toEqual({ type: "ephemeral" });
  });

  test("a cut stream still reports the input that was paid for", async () => {
    replies({ cut: "Caffeine", usage: { input: 900, output: 50 } });
    expect(await ask("anthropic")).toMatchObject({ outcome: "failed", usage: { input: 900 } });
  });

  test("an empty account is recognised in a plain 400", async () => {
    replies({ status: 400, message: "Your credit balance is too low." });
    expect((await ask("anthropic")).problem).toContain("no credit left");
  });
});

describe.each(["openai", "compatible"] as const)("%s", (name) => {
  test("arguments that are not JSON arrive as written", async () => {
    replies({ tool: { name: CONSULT.name, input: '{"question": tea' } });
    const { toolCalls } = await ask(name, { tools: [CONSULT] });
    expect(toolCalls).toMatchObject([{ input: '{"question": tea' }]);
  });

  test("a schema is strict unless it has an optional property", async () => {
    await ask(name, { schema: z.toJSONSchema(z.object({ why: z.string().nullish() })) });
    await ask(name, { schema: z.toJSONSchema(z.object({ why: z.string().optional() })) });
    const flags = bench.server.calls.map(({ body }) => JSON.stringify(body).match(/"strict":(\w+)/)?.[1]);
    expect(flags).toEqual(["true", "false"]);
  });
});

describe("openai", () => {
  test("remarks before a JSON answer are left out of it", async () => {
    const said = (phase: string, text: string) => ({
      type: "message",
      phase,
      content: [{ type: "output_text", text }],
    });
    const output = [said("commentary", "Let me see."), said("final_answer", "{}")];
    replies({ events: [{ type: "response.completed", response: { status: "completed", output } }] });
    expect(await ask("openai", { schema: CONSULT.input })).toMatchObject({ text: "{}", usage: null });
  });

  test("a response that fails after it has begun gives its reason", async () => {
    const error = { code: "invalid_prompt", message: "The prompt was flagged." };
    replies({ events: [{ type: "response.failed", response: { status: "failed", error, output: [] } }] });
    expect((await ask("openai")).problem).toContain("The prompt was flagged.");
  });
});

describe("compatible", () => {
  const called = (...tool_calls: unknown[]) => ({ choices: [{ delta: { tool_calls } }] });
  const stopped = { choices: [{ finish_reason: "stop" }] };
  const whole = { name: CONSULT.name, arguments: '{"question":"tea"}' };

  test("a plain request has five fields", async () => {
    await ask("compatible");
    const fields = Object.keys(bench.server.calls[0]?.body ?? {});
    expect(fields.sort()).toEqual(["max_tokens", "messages", "model", "stream", "stream_options"]);
  });

  test("a server may leave out ids, usage and the model, and end a tool call with a plain stop", async () => {
    replies({ events: [called({ function: whole }), stopped] }, { text: "Done." });
    const first = await ask("compatible", { tools: [CONSULT] });
    expect(first).toMatchObject({ outcome: "tool-use", toolCalls: [tool], usage: null, model: null });
    const messages = [QUESTION, ...toolRound(first, "Tea.")];
    expect((await ask("compatible", { tools: [CONSULT], messages })).text).toBe("Done.");
  });

  test("calls that share an index stay apart", async () => {
    const calls = ["a", "b"].map((id) => called({ index: 0, id, function: whole }));
    replies({ events: [...calls, stopped] });
    expect((await ask("compatible", { tools: [CONSULT] })).toolCalls).toEqual([
      { id: "a", ...tool },
      { id: "b", ...tool },
    ]);
  });
});

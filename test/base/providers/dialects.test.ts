import { describe, expect, test } from "vitest";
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

  test("a workspace is named only when it is set, and asked for when the key needs one", async () => {
    await ask("anthropic", { env: { ANTHROPIC_WORKSPACE_ID: " wrkspc_01 " } });
    await ask("anthropic", { env: { ANTHROPIC_WORKSPACE_ID: "" } });
    const named = bench.server.calls.map(({ headers }) => headers["anthropic-workspace-id"]);
    expect(named).toEqual(["wrkspc_01", undefined]);
    replies({ status: 400, message: "anthropic-workspace-id is required with this key" });
    expect((await ask("anthropic")).problem).toContain("Set ANTHROPIC_WORKSPACE_ID");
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

  test.each([
    ["gpt-5.5", undefined],
    ["gpt-4.1", undefined],
    ["gpt-5.6-luna", { mode: "explicit" }],
    ["gpt-6-sol", { mode: "explicit" }],
  ])("%s is sent the cache option %j", async (model, option) => {
    await ask("openai", { settings: { model } });
    expect(bench.server.calls[0]?.body.prompt_cache_options).toEqual(option);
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

  test("whatever came with a tool call goes back with it, put together", async () => {
    const signed = { extra_content: { google: { thought_signature: "c2ln" } } };
    const thought = (fields: object) => ({ type: "reasoning.text", format: "f1", index: 0, ...fields });
    const sealed = { type: "reasoning.encrypted", data: "AAAA", index: 0 };
    const deltas = [
      { role: "assistant", reasoning: "so ", reasoning_details: [thought({ text: "so " })], musing: "a" },
      { role: "assistant", reasoning: "so ", reasoning_details: [thought({ text: "so " })], musing: "b" },
      { reasoning: null, reasoning_details: [thought({ signature: "s1" }), sealed, sealed] },
      { tool_calls: [{ index: 0, id: "a", function: { name: CONSULT.name, arguments: "{" }, ...signed }] },
      { tool_calls: [{ index: 0, id: "a", function: { arguments: '"question":"tea"}' }, ...signed }] },
    ];
    replies({ events: [...deltas.map((delta) => ({ choices: [{ delta }] })), stopped] }, { text: "Done." });
    const first = await ask("compatible", { tools: [CONSULT] });
    await ask("compatible", { tools: [CONSULT], messages: [QUESTION, ...toolRound(first, "Tea.")] });
    expect(bench.server.calls[1]?.body.messages).toContainEqual({
      role: "assistant",
      content: "",
      reasoning: "so so ",
      musing: "ab",
      reasoning_details: [thought({ text: "so so ", signature: "s1" }), sealed, sealed],
      tool_calls: [{ id: "a", type: "function", function: whole, ...signed }],
    });
  });

  test.each([
    ['<think>Is it {"a": 0}? Hmm.</think>\n\n{"a": 1}', '{"a": 1}'],
    ["\n<thinking>Hmm.</thinking>Yes.\n<think>Hmm.</think>\nIt does.", "Yes.\nIt does."],
    ["<think>Hmm, and the limit came first", ""],
    ...[
      "Use `<think>…</think>` here.",
      "It ends with </think> and then answers.",
      '{"claim":"The tag </think> ends it"}',
      "```\n<think>a\n</think>\n\nb\n```",
    ].map((text) => [text, text]),
    ["The <think> tag opens it.", "The <think> tag opens it."],
    ["Qwen writes `<think>` and `</think>`.", "Qwen writes `<think>` and `</think>`."],
  ])("thinking is kept out of the text %j, as it streams too", async (text, answer) => {
    replies({ text });
    const shown: string[] = [];
    expect((await ask("compatible", { onText: (soFar) => shown.push(soFar) })).text).toBe(answer);
    expect(shown.join()).not.toContain("Hmm");
  });

  test("thinking that the chat template opened is kept out of the text", async () => {
    replies({ text: "Hmm.\n</think>\n\nYes." });
    expect((await ask("compatible")).text).toBe("Yes.");
  });

  test.each([
    ["Adenosine accumulates during wakefulness. ", 700, 4096, "failed"],
    ["Adenosine accumulates during wakefulness. ", 700, 1500, "failed"],
    ["Adenosine accumulates during wakefulness. ", 700, 4300, "complete"],
    ["咖啡因会推迟入睡。", 2000, 5000, "failed"],
    ["咖啡因会推迟入睡。", 2000, 9000, "complete"],
    [`|${"-".repeat(80)}|${" ".repeat(80)}\n`, 150, 600, "complete"],
  ])("%j × %i, of which the server read %i tokens, is %s", async (words, times, input, outcome) => {
    replies({ text: "Yes.", usage: { input, output: 2 } });
    const completion = await ask("compatible", { messages: [{ kind: "user", text: words.repeat(times) }] });
    expect(completion).toMatchObject({ outcome, usage: { input } });
    expect(completion.problem?.includes("OLLAMA_CONTEXT_LENGTH") ?? false).toBe(outcome === "failed");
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

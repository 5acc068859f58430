import { describe, expect, test } from "vitest";
import { z } from "zod";
import { type Message, PROVIDER_NAMES } from "../../../src/base/providers/provider.ts";
import { CONSULT, QUESTION, toolRound, useBench } from "./asking.ts";

const bench = useBench();
const { ask, replies } = bench;
const consult = (question: string) => ({ name: CONSULT.name, input: { question } });

describe.each(PROVIDER_NAMES)("%s", (name) => {
  test("a reply is streamed, and reported with its model and cost", async () => {
    const text = "Caffeine (咖啡因 ☕) delays sleep.\n\nIt blocks adenosine receptors.";
    replies({ text, usage: { input: 120, cached: 100, output: 9 } });
    const shown: string[] = [];
    const completion = await ask(name, { onText: (soFar) => shown.push(soFar) });
    expect(completion).toMatchObject({
      outcome: "complete",
      text,
      toolCalls: [],
      model: "some-model",
      usage: { input: 120, cached: 100, output: 9 },
      problem: null,
    });
    expect(shown.length).toBeGreaterThan(1);
    expect(shown.every((soFar) => text.startsWith(soFar))).toBe(true);
    expect(shown.at(-1)).toBe(text);
    expect(JSON.stringify(completion.raw)).toContain(JSON.stringify(text));
    expect(bench.server.calls).toMatchObject([
      { protocol: name, system: "Be brief.", messages: [{ role: "user", text: QUESTION.text }] },
    ]);
  });

  test("the settings reported as sent are all the request's other fields", async () => {
    const { sent } = await ask(name, { tools: [CONSULT], settings: { effort: "high", temperature: 0 } });
    const { system, instructions, messages, input, tools, ...others } = bench.server.calls[0]?.body ?? {};
    expect(sent).toEqual(others);
    expect(JSON.stringify(sent)).toContain('effort":"high"');
    expect(sent.temperature).toBe(name === "anthropic" ? undefined : 0);
  });

  test("OpenAI alone is sent a cache key, which requests share when they begin alike", async () => {
    await ask(name);
    await ask(name, { messages: [{ kind: "user", text: "Another question." }] });
    await ask(name, { system: "Be thorough." });
    const [first, alike, other] = bench.server.calls.map(({ body }) => body.prompt_cache_key);
    expect(typeof first).toBe(name === "openai" ? "string" : "undefined");
    expect(alike).toBe(first);
    expect(other !== first).toBe(name === "openai");
  });

  test("no temperature or effort is sent unless it is set", async () => {
    await ask(name);
    expect(JSON.stringify(bench.server.calls[0]?.body)).not.toMatch(/temperature|effort/);
  });

  test("a display that breaks does not lose the reply", async () => {
    const onText = (): void => {
      throw new Error("The terminal is closed.");
    };
    expect(await ask(name, { onText })).toMatchObject({ outcome: "complete", text: "Yes." });
  });

  test("tool rounds, parallel calls included, carry the model's thinking back", async () => {
    replies(
      { tool: [consult("half-life"), consult("adenosine")], text: "Let me look." },
      { tool: consult("melatonin") },
      { text: "It does." },
    );
    const first = await ask(name, { tools: [CONSULT] });
    expect(first).toMatchObject({ outcome: "tool-use", text: "Let me look.", problem: null });
    expect(first.toolCalls).toMatchObject([consult("half-life"), consult("adenosine")]);
    const messages = [QUESTION, ...toolRound(first, "Five hours.")];
    const second = await ask(name, { tools: [CONSULT], messages });
    messages.push(...toolRound(second, ""), { kind: "user", text: "Answer now." });
    const third = await ask(name, { tools: [CONSULT], messages });

    expect(third).toMatchObject({ outcome: "complete", text: "It does." });
    expect(bench.server.calls[2]?.tools).toEqual([CONSULT.name]);
    expect(bench.server.calls[2]?.messages.map(({ role, text }) => `${role}: ${text}`)).toEqual([
      `user: ${QUESTION.text}`,
      "assistant: Let me look.",
      "tool: Five hours.",
      "tool: Five hours.",
      "assistant: ",
      "tool: ",
      "user: Answer now.",
    ]);
  });

  test("a schema from zod is accepted, with its properties in order", async () => {
    const Verdict = z.object({
      evidence: z.array(z.int().min(1)).max(5),
      note: z.string().regex(/^\w+$/).nullable(),
      finding: z.discriminatedUnion("kind", [
        z.object({ kind: z.literal("wrong"), at: z.iso.date() }),
        z.object({ kind: z.literal("missing"), why: z.string().optional() }),
      ]),
      verdict: z.enum(["supported", "unsupported"]),
    });
    const json = { evidence: [2], note: null, finding: { kind: "missing" }, verdict: "supported" };
    replies({ json });
    const completion = await ask(name, { schema: z.toJSONSchema(Verdict), settings: { effort: "low" } });
    expect(completion.problem).toBeNull();
    expect(JSON.parse(completion.text)).toEqual(json);
    const [call] = bench.server.calls;
    expect(Object.keys(Object(call?.schema?.properties))).toEqual(["evidence", "note", "finding", "verdict"]);
    expect(JSON.stringify(call?.body)).toContain('effort":"low"');
    expect(JSON.stringify(completion.sent)).not.toContain("verdict");
  });

  test("no schema goes to a server that cannot use one", async () => {
    await ask(name, { schema: CONSULT.input, settings: { schemas: false } });
    expect(bench.server.calls[0]?.schema).toBeNull();
  });

  test("a history may begin with a reply, repeat a side and hold blank messages", async () => {
    const messages: Message[] = [
      { kind: "assistant", text: "One." },
      { kind: "user", text: " \n" },
      { kind: "assistant", text: "Two." },
      { kind: "user", text: "Three." },
      { kind: "assistant", text: "" },
      { kind: "user", text: "Four." },
    ];
    expect((await ask(name, { system: "", messages })).outcome).toBe("complete");
    expect(bench.server.calls[0]?.messages.slice(1)).toEqual([
      { role: "assistant", text: "One.\n\nTwo." },
      { role: "user", text: "Three.\n\nFour." },
    ]);
  });

  test("a history may end with a reply, and still go on to a tool round", async () => {
    replies({ tool: consult("tea") }, { text: "Tea too." });
    const messages: Message[] = [QUESTION, { kind: "assistant", text: "Yes." }];
    const first = await ask(name, { tools: [CONSULT], messages });
    const second = await ask(name, {
      tools: [CONSULT],
      messages: [...messages, ...toolRound(first, "Tea.")],
    });
    expect(second).toMatchObject({ outcome: "complete", text: "Tea too." });
  });

  test("a refusal is its own outcome", async () => {
    replies({ refuse: true });
    const completion = await ask(name);
    expect(completion).toMatchObject({ outcome: "refused", text: "" });
    expect(completion.problem).toMatch(/declined to answer.*reword/);
  });

  test.each(["Caffeine is", ""])("a reply that runs out of tokens after %j is truncated", async (text) => {
    replies({ truncated: text });
    const completion = await ask(name, { settings: { maxOutputTokens: 50 } });
    expect(completion).toMatchObject({ outcome: "truncated", text });
    expect(completion.problem).toContain("50 output tokens");
  });

  test("an unknown stop reason is a failure: its cost counts, and its tool calls are dropped", async () => {
    replies({ stop: "constructor", tool: consult("tea"), usage: { input: 7, output: 3 } });
    const completion = await ask(name, { tools: [CONSULT] });
    expect(completion).toMatchObject({ outcome: "failed", toolCalls: [], usage: { input: 7, output: 3 } });
    expect(completion.problem).toContain('"constructor"');
  });
});

import { describe, expect, test } from "vitest";
import { type Message, PROVIDER_NAMES } from "../../../src/base/providers/provider.ts";
import { CONSULT, QUESTION, toolRound, useBench } from "./asking.ts";

const bench = useBench();
const { ask, replies } = bench;
const tool = { name: CONSULT.name, input: { question: "tea" } };

describe("the scripted server is as strict as the real ones", () => {
  const user = { role: "user", content: "Hello." };
  const format = { type: "json_schema", schema: CONSULT.input };

  test.each([
    ["temperature", { temperature: 0 }],
    ["tool_choice", { tool_choice: { type: "any" } }],
    ["prefill", { messages: [user, { role: "assistant", content: "{" }] }],
    ["blank", { messages: [{ role: "user", content: "" }] }],
    ["$schema", { output_config: { format } }],
  ])("anthropic refuses %s", async (words, fields) => {
    const env = bench.server.env("anthropic");
    const response = await fetch(`${env.ANTHROPIC_BASE_URL}/v1/messages`, {
      method: "POST",
      headers: { authorization: `Bearer ${env.ANTHROPIC_API_KEY}` },
      body: JSON.stringify({ model: "some-model", max_tokens: 9, stream: true, messages: [user], ...fields }),
    });
    expect(response.status).toBe(400);
    expect(await response.text()).toContain(words);
  });

  test.each([
    ["anthropic", "altered", (carry: string) => carry.replace("Weighing", "Dodging"), "was changed"],
    ["anthropic", "dropped", withoutFirst, "must keep its thinking"],
    ["openai", "altered", (carry: string) => carry.replace("sealed", "opened"), "was changed"],
    ["openai", "dropped", withoutFirst, "without its reasoning"],
  ] as const)("%s refuses thinking that was %s", async (name, _how, spoil, words) => {
    replies({ tool });
    const first = await ask(name, { tools: [CONSULT] });
    const messages = [QUESTION, ...toolRound({ ...first, carry: spoil(first.carry) }, "Tea.")];
    expect((await ask(name, { tools: [CONSULT], messages })).problem).toContain(words);
  });

  test("anthropic refuses a change to the prompt or the tools during a turn", async () => {
    replies({ tool });
    const messages = [QUESTION, ...toolRound(await ask("anthropic", { tools: [CONSULT] }), "Tea.")];
    await ask("anthropic", { tools: [CONSULT], messages, system: "Be long." });
    await ask("anthropic", { tools: [], messages });
    expect(bench.server.rejections).toEqual(Array(2).fill(expect.stringContaining("was changed")));
  });

  test.each(PROVIDER_NAMES)("%s refuses a tool call without its result", async (name) => {
    replies({ tool });
    const { carry } = await ask(name, { tools: [CONSULT] });
    const messages: Message[] = [QUESTION, { kind: "carry", text: carry }, QUESTION];
    expect((await ask(name, { tools: [CONSULT], messages })).problem).toContain("needs its result");
  });
});

function withoutFirst(carry: string): string {
  return JSON.stringify(JSON.parse(carry).slice(1));
}

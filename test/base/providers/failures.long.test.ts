import { describe, expect, test } from "vitest";
import { PROVIDER_NAMES } from "../../../src/base/providers/provider.ts";
import { SERVICES } from "../../../src/base/providers/services.ts";
import { startModelServer } from "../../support/model-server.ts";
import { QUESTION, useBench } from "./asking.ts";

const bench = useBench();
const { ask, replies } = bench;

describe.each(PROVIDER_NAMES)("%s", (name) => {
  const { keyVariable, urlVariable } = SERVICES[name];

  test("a wrong key names its variable, and is not repeated", async () => {
    const completion = await ask(name, { env: { [keyVariable]: "a-wrong-secret" } });
    expect(completion).toMatchObject({ outcome: "failed", usage: null, raw: null });
    expect(completion.problem).toContain(`did not accept the key. Set ${keyVariable}`);
    expect(bench.server.rejections).toEqual([expect.stringContaining("a-wrong-secret")]);
    expect(JSON.stringify(completion)).not.toContain("a-wrong-secret");
  });

  test.each([
    [402, "no credit left"],
    [403, "does not allow"],
    [404, 'does not know the model "some-model"'],
    [429, "too many requests"],
  ])("status %d says %j and names the key's variable", async (status, words) => {
    replies({ status });
    const { outcome, problem, sent } = await ask(name);
    expect(outcome).toBe("failed");
    expect(problem).toContain(words);
    expect(problem).toContain(keyVariable);
    expect(sent.model).toBe("some-model");
  });

  test("a rejection is quoted on one short line, without the key", async () => {
    const key = bench.server.env(name)[keyVariable];
    replies({
      status: 400,
      message: `Data retention is required\nfor ${key} (sk-ab***yz) ${"x".repeat(5000)}`,
    });
    const { problem } = await ask(name);
    expect(problem).toContain('It said: "Data retention is required for [key] ([key]) xx');
    expect(problem?.length).toBeLessThan(500);
  });

  test("a passing fault is retried", async () => {
    replies({ status: 503 }, { text: "Back." });
    expect(await ask(name)).toMatchObject({ outcome: "complete", text: "Back." });
  });

  test("a lasting fault is tried three times and no more", async () => {
    replies({ status: 500 });
    expect((await ask(name)).problem).toMatch(/out of order.*Try again/);
    expect(bench.server.calls).toHaveLength(3);
  });

  test("a rate limit that lifts in an hour is reported, not waited for", async () => {
    replies({ status: 429, headers: { "retry-after": "3600" } });
    expect((await ask(name)).problem).toContain("too many requests");
    expect(bench.server.calls).toHaveLength(1);
  });

  test("a server that is down names the address's variable", async () => {
    const gone = await startModelServer(() => ({ text: "Never sent." }));
    await gone.close();
    const { problem } = await ask(name, { env: gone.env(name) });
    expect(problem).toContain("could not be reached");
    expect(problem).toContain(urlVariable);
  });

  test("an answer that is no stream of events points at the address", async () => {
    replies({ events: [] });
    expect((await ask(name)).problem).toMatch(new RegExp(`no reply that Carrel could read.*${urlVariable}`));
  });

  test.each([
    ["drop", "broke off"],
    ["end", "broke off"],
  ] as const)("a stream cut half-way (%s) fails, and keeps what had come", async (by, words) => {
    replies({ cut: "Caffeine blocks adenosine rec", by });
    const completion = await ask(name);
    expect(completion).toMatchObject({ outcome: "failed", text: "Caffeine blocks adenosine rec" });
    expect(completion.problem).toContain(words);
    expect(bench.server.calls).toHaveLength(1);
  });

  test("an overload inside a stream is tried again, and leaves nothing of the first try", async () => {
    replies({ cut: "Caffeine blocks", by: "error" }, { text: "It delays sleep." });
    const shown: string[] = [];
    const completion = await ask(name, { onText: (text) => shown.push(text) });
    expect(completion).toMatchObject({ outcome: "complete", text: "It delays sleep." });
    expect(shown.at(-1)).toBe("It delays sleep.");
    expect(bench.server.calls).toHaveLength(2);
  });

  test("an overload that lasts fails after three tries, and keeps what had come", async () => {
    replies({ cut: "Caffeine blocks adenosine rec", by: "error" });
    const completion = await ask(name);
    expect(completion).toMatchObject({ outcome: "failed", text: "Caffeine blocks adenosine rec" });
    expect(completion.problem).toContain("overloaded");
    expect(bench.server.calls).toHaveLength(3);
  });

  test("an expired key is named as such", async () => {
    replies({ status: 401, message: "This API key has expired." });
    expect((await ask(name)).problem).toMatch(/key has expired. Make a new one, and set \w+_API_KEY/);
  });

  test("the deadline ends a stream that has fallen silent", async () => {
    replies({ cut: "Caffeine", by: "silence" });
    const deadline = new AbortController();
    const onText = (): void => deadline.abort(new DOMException("Too late.", "TimeoutError"));
    const completion = await ask(name, { signal: deadline.signal, onText });
    expect(completion).toMatchObject({ outcome: "failed", text: "Caffeine" });
    expect(completion.problem).toContain("did not finish in the time allowed");
  });

  test("a call can be stopped while the server has yet to answer", async () => {
    const caller = new AbortController();
    bench.server.script = () => new Promise(() => caller.abort());
    expect((await ask(name, { signal: caller.signal })).problem).toContain("was stopped");
  });

  test("nothing is sent once the deadline has passed", async () => {
    expect((await ask(name, { signal: AbortSignal.abort() })).outcome).toBe("failed");
    expect(bench.server.calls).toEqual([]);
  });

  test("a damaged tool round is an outcome, not an exception", async () => {
    const completion = await ask(name, { messages: [QUESTION, { kind: "carry", text: "{" }] });
    expect(completion.outcome).toBe("failed");
    expect(completion.problem).toContain("could not prepare the request");
  });
});

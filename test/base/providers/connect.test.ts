import { afterEach, describe, expect, test } from "vitest";
import { isConfigured } from "../../../src/base/providers/connect.ts";
import { useBench } from "./asking.ts";

const OWN_ENV = process.env;

function useEnv(env: Record<string, string>): void {
  process.env = env;
}

const bench = useBench();
const { ask } = bench;

afterEach(() => {
  process.env = OWN_ENV;
});

describe.each([
  ["anthropic", "ANTHROPIC_API_KEY", "ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL"],
  ["openai", "OPENAI_API_KEY", "OPENAI_API_KEY", "OPENAI_BASE_URL"],
  ["compatible", "CARREL_BASE_URL", "CARREL_API_KEY", "CARREL_BASE_URL"],
] as const)("%s", (name, needed, keyVariable, urlVariable) => {
  test(`is configured by ${needed} alone, unless that is blank`, () => {
    expect(isConfigured(name, { [needed]: "something" })).toBe(true);
    expect(isConfigured(name, { ...bench.server.env(name), [needed]: " " })).toBe(false);
    expect(isConfigured(name, {})).toBe(false);
  });

  test(`asks for ${needed} rather than take it from the process`, async () => {
    useEnv(bench.server.env(name));
    const completion = await ask(name, { env: { [needed]: "" } });
    expect(completion.outcome).toBe("failed");
    expect(completion.problem).toContain(`Models page, or set ${needed}`);
    expect([...bench.server.calls, ...bench.server.rejections]).toEqual([]);
  });

  test("a key pasted with a line break after it works", async () => {
    const env = { [keyVariable]: `${bench.server.env(name)[keyVariable]}\n` };
    expect((await ask(name, { env })).outcome).toBe("complete");
  });

  test("a key broken across lines is explained, not shown", async () => {
    const { problem } = await ask(name, { env: { [keyVariable]: "half-a\nsecret" } });
    expect(problem).toContain(`${keyVariable} holds a space, a line break`);
    expect(problem).not.toContain("secret");
  });

  test.each(["", "http://me:secret@"])("an address that begins %j is explained, not shown", async (start) => {
    const address = bench.server.env(name)[urlVariable]?.replace("http://", start);
    const { problem } = await ask(name, { env: { [urlVariable]: address } });
    expect(problem).toContain(`${urlVariable} is not an address`);
    expect(problem).not.toContain("secret");
  });
});

describe("a compatible server learns nothing of the OpenAI account", () => {
  const account = {
    OPENAI_API_KEY: "private-key",
    OPENAI_ORG_ID: "private-organisation",
    OPENAI_CUSTOM_HEADERS: "X-Gateway: private-token",
  };

  test("with no key of its own it gets a dummy", async () => {
    useEnv(account);
    const { problem } = await ask("compatible", { env: { ...account, CARREL_API_KEY: undefined } });
    expect(bench.server.rejections).toEqual(["Incorrect API key provided: none"]);
    expect(problem).toBe("The model server asks for a key. Set CARREL_API_KEY to it.");
  });

  test("no header comes from the process", async () => {
    useEnv(account);
    expect((await ask("compatible", { env: account })).outcome).toBe("complete");
    expect(JSON.stringify(bench.server.calls)).not.toContain("private");
  });
});

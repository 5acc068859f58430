import { expect, test } from "vitest";
import { z } from "zod";
import type { ProviderName } from "../../../src/base/providers/provider.ts";
import type { Call } from "../../support/model-server.ts";
import { QUESTION, stageFor } from "../../support/stage.ts";

const EPHEMERAL = { type: "ephemeral" };
const Messages = z.array(
  z.object({
    content: z.array(z.object({ text: z.string().optional(), cache_control: z.unknown().optional() })),
  }),
);

const stage = stageFor();

/** Three turns on different days. Returns the performer's calls, two for each turn. */
async function converse(provider: ProviderName): Promise<Call[]> {
  const cli = stage.open({}, provider);
  for (const [day, text] of [QUESTION, "And in a drought?", "Is straw dear?"].entries()) {
    cli.time = `2026-02-0${day + 1}T03:04:05Z`;
    await cli.say(text, day === 0 ? undefined : "c1");
  }
  const calls = stage.calls("performer");
  expect(calls).toHaveLength(6);
  return calls;
}

function expectStableTextFirst(performer: Call[]): void {
  for (const role of ["performer", "librarian", "verifier"] as const) {
    const calls = stage.calls(role);
    const openings = calls.map(({ system, schema, body }) => JSON.stringify([body.tools, system, schema]));
    expect(calls.length).toBeGreaterThanOrEqual(3);
    expect(new Set(openings).size).toBe(1);
  }
  const [, , second, round, third] = performer.map(({ messages }) => messages);
  expect(second).toHaveLength(3);
  expect(round?.slice(0, 3)).toEqual(second);
  expect(third?.slice(0, 2)).toEqual(second?.slice(0, 2));
  expect(third?.at(-1)?.text).toMatch(/Is straw dear\?$/);
}

test("Anthropic is sent stable text first, marked after the prompt, after the earlier turns and at the end", async () => {
  const performer = await converse("anthropic");
  expectStableTextFirst(performer);
  for (const { body } of stage.calls()) expect(body.system).toMatchObject([{ cache_control: EPHEMERAL }]);
  for (const { body } of performer) expect(body.cache_control).toEqual(EPHEMERAL);
  const marked = performer.map(({ body }) =>
    Messages.parse(body.messages).flatMap(({ content }, place) =>
      content.flatMap(({ cache_control }) => (cache_control ? place : [])),
    ),
  );
  expect(marked).toEqual([[], [], [1], [1], [3], [3]]);
});

test("OpenAI is sent stable text first, and one cache key for each role", async () => {
  expectStableTextFirst(await converse("openai"));
  const keys = (["performer", "librarian", "verifier"] as const).flatMap((role) => [
    ...new Set(stage.calls(role).map(({ body }) => body.prompt_cache_key)),
  ]);
  expect(keys).toEqual([expect.any(String), expect.any(String), expect.any(String)]);
  expect(new Set(keys).size).toBe(3);
});

test("OpenAI writes to its cache only what a tool round sends again", async () => {
  await converse("openai");
  const marksIn = ({ body }: Call): number[] =>
    (body.input as object[]).flatMap((item, place) =>
      JSON.stringify(item).includes("prompt_cache_breakpoint") ? place : [],
    );
  for (const { body } of stage.calls()) expect(body.prompt_cache_options).toEqual({ mode: "explicit" });
  expect(stage.calls("performer").map(marksIn)).toEqual([[0], [0], [2], [2], [4], [4]]);
  expect(stage.calls().flatMap((call) => (call.tools.length > 0 ? [] : marksIn(call)))).toEqual([]);
});

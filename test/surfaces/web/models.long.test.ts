import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { afterEach, expect, onTestFinished, test } from "vitest";
import { connectionsFile } from "../../../src/base/core/machine.ts";
import type { Cli } from "../../support/cli.ts";
import { type ModelServer, startModelServer } from "../../support/model-server.ts";
import { QUESTION, roleOf, stageFor, USUAL } from "../../support/stage.ts";
import { type Bench, benchFor } from "../../support/workbench.ts";

const stage = stageFor();
let bench: Bench;
afterEach(() => bench.close());

/** A library with no key. Only the addresses of the providers are set, so that nothing leaves this machine. */
async function open(): Promise<{ cli: Cli; server: ModelServer; file: string }> {
  const server = await startModelServer((call) => USUAL[roleOf(call)](call));
  onTestFinished(() => server.close());
  const cli = stage.open({});
  cli.env = {
    CARREL_HOME: cli.env.CARREL_HOME ?? "",
    ANTHROPIC_BASE_URL: server.env("anthropic").ANTHROPIC_BASE_URL ?? "",
    OPENAI_BASE_URL: server.env("openai").OPENAI_BASE_URL ?? "",
  };
  bench = await benchFor(cli);
  return { cli, server, file: connectionsFile(cli.env) ?? "" };
}

/** Posts a form, and gives the page that it leads to. */
async function sent(path: string, fields: Record<string, string> = {}): Promise<string> {
  return (await bench.post(path, fields)).text();
}

test("a key is tested, kept for her alone, used at once, never shown or recorded, and forgotten", async () => {
  const { cli, server, file } = await open();
  const { ANTHROPIC_API_KEY: key = "" } = server.env("anthropic");
  server.models = ["claude-opus-5-6", "claude-haiku-5-5"];
  const refused = await sent("/models/providers/anthropic", { key: "a-wrong-one" });
  expect(refused).toMatch(/data-field="key".*did not accept the key.*Nothing was kept/s);
  expect(refused).not.toContain("a-wrong-one");
  expect(await sent("/models/providers/openai", { key: "sk-ant-api03-x" })).toContain("so it was not sent");
  expect(existsSync(file)).toBe(false);

  const pages = await Promise.all([1, 2].map(() => sent("/models/providers/anthropic", { key: ` ${key} ` })));
  for (const page of pages) expect(page).toMatch(/It works.*offers 2 models.*answered by claude-opus-5-6/s);
  if (process.platform !== "win32") expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(await sent("/models/usual", { model: "anthropic:unheard-of" })).toContain('data-field="model"');
  await sent("/models/usual", { model: "anthropic:claude-haiku-5-5" });
  await cli.say(`${QUESTION} ${key}`);
  expect(new Set(server.calls.map(({ model }) => model))).toEqual(new Set(["claude-haiku-5-5"]));
  const seen = [
    ...pages,
    await bench.page("/c/c1"),
    cli.git("log", "-p", "--all"),
    ...server.calls.map(({ text }) => text),
  ];
  expect(seen.filter((text) => text.includes(key))).toEqual([]);

  server.script = () => ({ status: 401 });
  await sent("/say", { text: QUESTION });
  expect(await bench.page("/c/c2")).toMatch(
    /neither revoked nor expired on <a href="\/models">the Models page/,
  );

  cli.env.ANTHROPIC_API_KEY = "its-own";
  expect(await bench.page("/models")).toMatch(
    /stands before anything given here.*is kept, but is not in use/s,
  );
  delete cli.env.ANTHROPIC_API_KEY;
  for (const _ of [1, 2])
    expect(await sent("/models/providers/anthropic/forget")).toMatch(/It is forgotten.*answered offline/s);
  expect(readFileSync(file, "utf8")).not.toContain(key);
  writeFileSync(file, "{");
  expect(await bench.page("/models")).toContain("cannot be read, so none of it is in use");
});

test("a server that is all she has answers a new conversation, and a swap to it is recorded once", async () => {
  const { cli, server, file } = await open();
  const { CARREL_API_KEY: key = "", CARREL_BASE_URL: url = "" } = server.env("compatible");
  const [path, address] = ["/models/providers/compatible", new URL(url).host];
  const dead = await startModelServer(() => ({ text: "" }));
  await dead.close();
  const mistakes: [Record<string, string>, RegExp][] = [
    [{ address: dead.env("compatible").CARREL_BASE_URL ?? "" }, /"address".*could not be reached/s],
    [{ address: `http://me:word@${address}` }, /"address".*not an address/s],
    [{ address }, /"key".*asks for a key/s],
    [{ address, key: "wrong" }, /"key".*did not accept/s],
    [{ address, key }, /"address".*has no model/s],
  ];
  for (const [fields, told] of mistakes) expect(await sent(path, fields)).toMatch(told);
  expect(existsSync(file)).toBe(false);

  server.models = ["nomic-embed-text", "qwen3:8b", "gemma3"];
  expect(await sent(path, { address, key })).toContain("answered by qwen3:8b");
  await sent("/say", { text: QUESTION });
  expect(server.calls[0]).toMatchObject({ protocol: "compatible", model: "qwen3:8b" });
  expect(await bench.page("/c/c1")).toContain('<option value="compatible:gemma3"');

  const swap = () =>
    bench.post("/c/c1/swap", { role: "verifier", model: "compatible:gemma3", reason: "to see" });
  const before = cli.events("turn.recorded").length;
  const answers = [...(await Promise.all([swap(), swap()])), await swap()];
  expect(answers.map(({ status }) => status)).toEqual([200, 200, 200]);
  expect(cli.events("turn.recorded")).toHaveLength(before + 2);
  expect((await cli.say("/swap verifier compatible:gemma3 again", "c1")).reply?.text).toContain("already");
  expect(cli.events("role.swapped")).toHaveLength(1);

  const everyRole = { role: "*", model: "compatible:gemma3", reason: "for all\n/pause" };
  const turns = cli.events("turn.recorded").length;
  await Promise.all([1, 2].map(() => bench.post("/c/c1/swap", everyRole)));
  expect(cli.events("turn.recorded")).toHaveLength(turns + 2);
  expect(cli.events("role.swapped").slice(1)).toMatchObject(
    ["performer", "librarian", "scribe", "auditor"].map((role) => ({ role, reason: "for all /pause" })),
  );
});

test("a tab from before a restart is told what to do, for a page, a post and a stream", async () => {
  await open();
  const headers = { cookie: bench.cookie.replace(/=.*/, "=old"), origin: bench.origin };
  const asked = [
    { headers },
    { headers, method: "POST" },
    { headers: { ...headers, accept: "text/event-stream" } },
  ];
  for (const options of asked) {
    const answer = await fetch(`${bench.origin}/upkeep/check`, options);
    expect(answer.status).toBe(401);
    expect(await answer.text()).toMatch(/^(?!.*carrel web).*has been restarted.*Open that link/s);
  }
});

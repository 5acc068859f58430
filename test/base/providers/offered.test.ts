import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { writeConnections } from "../../../src/base/core/connections.ts";
import { connectionsFile } from "../../../src/base/core/machine.ts";
import { endpointOf, isConfigured } from "../../../src/base/providers/connect.ts";
import { modelsOffered } from "../../../src/base/providers/offered.ts";
import { SERVICES } from "../../../src/base/providers/services.ts";
import { chosenModel } from "../../../src/kernel/library/governance/binding.ts";
import { folder } from "../git/scratch.ts";

async function serving(listener: RequestListener): Promise<string> {
  const server = createServer(listener);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

test.each<[string, RequestListener, string, RegExp]>([
  ["is silent", () => {}, "baseUrl", /did not answer in time/],
  ["breaks off", (_, out) => out.write("{", () => out.destroy()), "baseUrl", /could not be reached/],
  ["is a web site", (_, out) => out.end("<html>"), "baseUrl", /no list of models/],
  ["is down", (_, out) => out.writeHead(503).end(), "baseUrl", /out of order/],
  ["repeats the key", (_, out) => out.writeHead(401).end("her-key"), "key", /^(?!.*her-key).*not accept/],
  ["wants a workspace", (_, out) => out.writeHead(400).end("anthropic-workspace-id"), "workspace", /wrkspc_/],
])("a server that %s fails the test, in the part at fault", async (fault, listener, part, message) => {
  const endpoint = { baseUrl: await serving(listener), key: "her-key" };
  await expect(
    modelsOffered("anthropic", endpoint, fault === "is silent" ? 50 : 10_000),
  ).rejects.toMatchObject({
    part,
    message: expect.stringMatching(message),
  });
});

test("a key does not follow a redirect", async () => {
  const asked: unknown[] = [];
  const location = await serving(({ url }, out) => out.end(String(asked.push(url))));
  const baseUrl = await serving((_, out) => out.writeHead(307, { location }).end());
  await expect(modelsOffered("compatible", { baseUrl, key: "her-key" })).rejects.toThrow("no list");
  expect(asked).toEqual([]);
});

test("a key and its address are taken together, from the environment first", () => {
  const home = { CARREL_HOME: folder() };
  const given = { baseUrl: "https://given.example/v1", key: "kept", workspace: null };
  const kept = { openai: given, compatible: given };
  writeConnections(connectionsFile(home) ?? "", { kept, offered: { [given.baseUrl]: ["dear"] } });
  const other = "https://other.example/v1";
  expect(endpointOf(SERVICES.openai, home)).toEqual(given);
  expect(endpointOf(SERVICES.openai, { ...home, OPENAI_API_KEY: "own" })).toMatchObject({
    key: "own",
    baseUrl: SERVICES.openai.defaultUrl,
  });
  expect(isConfigured("openai", { ...home, OPENAI_BASE_URL: other })).toBe(false);
  expect(endpointOf(SERVICES.compatible, { ...home, CARREL_BASE_URL: other }).key).toBeNull();
  expect(endpointOf(SERVICES.compatible, { ...home, CARREL_API_KEY: "own" })).toEqual(given);
  // A server that may charge is not given a model that she did not choose.
  const env = { ...home, OPENAI_BASE_URL: other };
  expect(chosenModel(undefined, { env, now: () => new Date() })).toBeUndefined();
});

test("no test can come upon a real user's keys", () => {
  expect(connectionsFile({})).toBeNull();
  expect(connectionsFile({ ...process.env, CARREL_HOME: "" })).toBeNull();
  expect(connectionsFile(process.env)).toContain(join(`carrel-tests-${process.ppid}`, "settings"));
});

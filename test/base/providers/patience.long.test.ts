import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { NODE_DISPATCHER } from "../../../src/base/providers/patient-fetch.ts";
import { PROVIDER_NAMES } from "../../../src/base/providers/provider.ts";
import { useBench } from "./asking.ts";

const bench = useBench();

/** Node looks at its time-outs about twice a second, so the shortest takes a second to strike. */
const SLOW_MS = 1600;

test("a model that is slower than Node's time-outs, before its headers and after, is waited for and asked once", async () => {
  const models = new URL(bench.server.env("compatible").CARREL_BASE_URL).origin;
  const slow = createServer(async (request, response) => {
    if (request.url === "/no-headers") return;
    if (request.url === "/no-body") return response.flushHeaders();
    const headers = request.headers as Record<string, string>;
    const answer = await fetch(models + request.url, {
      method: "POST",
      headers,
      body: await buffer(request),
    });
    const body = await answer.text();
    await sleep(SLOW_MS);
    response.writeHead(answer.status, { "content-type": "text/event-stream" }).flushHeaders();
    await sleep(SLOW_MS);
    response.end(body);
  });
  await once(slow.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${(slow.address() as AddressInfo).port}`;

  await fetch("data:,");
  const usual = Reflect.get(globalThis, NODE_DISPATCHER);
  const hasty = new usual.constructor({ headersTimeout: 1, bodyTimeout: 1 });
  Reflect.set(globalThis, NODE_DISPATCHER, {
    dispatch: (options: { origin: string }, handler: object) =>
      (options.origin === origin ? hasty : usual).dispatch(options, handler),
  });
  onTestFinished(() => {
    Reflect.set(globalThis, NODE_DISPATCHER, usual);
    slow.close().closeAllConnections();
  });

  const env = {
    ANTHROPIC_BASE_URL: origin,
    OPENAI_BASE_URL: `${origin}/v1`,
    CARREL_BASE_URL: `${origin}/v1`,
  };
  const cutOff = ["no-headers", "no-body"].map((path) =>
    fetch(`${origin}/${path}`)
      .then((response) => response.text())
      .catch(({ cause }) => cause.code),
  );
  const completions = await Promise.all(PROVIDER_NAMES.map((name) => bench.ask(name, { env })));
  expect(await Promise.all(cutOff)).toEqual(["UND_ERR_HEADERS_TIMEOUT", "UND_ERR_BODY_TIMEOUT"]);
  expect(completions).toMatchObject(PROVIDER_NAMES.map(() => ({ outcome: "complete", text: "Yes." })));
  expect(bench.server.calls).toHaveLength(3);
});

import type { IncomingMessage, ServerResponse } from "node:http";
import { type Listening, listenOn } from "../listening.ts";

type Handler = (request: IncomingMessage, response: ServerResponse) => Promise<unknown>;

/** GitHub sends nothing larger. */
const PAYLOAD_BYTES = 25 * 2 ** 20;

function answer(response: ServerResponse, status: number, text: string): void {
  response.writeHead(status, { "content-type": "text/plain; charset=utf-8" }).end(`${text}\n`);
}

function route(
  request: IncomingMessage,
  response: ServerResponse,
  webhookPath: string,
  webhooks: Handler,
): void {
  const path = request.url?.split("?")[0]?.replace(/\/$/, "");
  if (path === "/ping") answer(response, 200, "PONG");
  else if (path !== webhookPath) answer(response, 404, `Carrel takes webhooks at ${webhookPath}.`);
  else {
    webhooks(request, response).catch(() => response.destroy());
    // A signature can be checked only once the whole body is in memory, so a stranger must not set its size.
    let bytes = 0;
    request.on("data", (chunk: Buffer | string) => {
      bytes += chunk.length;
      if (bytes > PAYLOAD_BYTES) request.destroy(new Error("The payload is too large."));
    });
  }
}

/** Serves webhooks, and `/ping` for a host's health check. */
export function listen(
  host: string,
  port: number,
  webhookPath: string,
  webhooks: Handler,
): Promise<Listening> {
  return listenOn(host, port, (request, response) => route(request, response, webhookPath, webhooks));
}

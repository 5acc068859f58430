import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { CarrelError, messageOf, systemCode } from "../../core/errors.ts";

export interface Listening {
  url: string;
  close(): Promise<void>;
}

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
export async function listen(
  host: string,
  port: number,
  webhookPath: string,
  webhooks: Handler,
): Promise<Listening> {
  const server = createServer((request, response) => route(request, response, webhookPath, webhooks));
  await once(server.listen(port, host), "listening").catch((error: unknown) => {
    const why = systemCode(error) === "EADDRINUSE" ? "another program is using it" : messageOf(error);
    throw new CarrelError(
      "usage",
      `Carrel cannot listen on port ${port} of ${host}: ${why}.`,
      "Choose another with --port or --host.",
    );
  });
  return {
    url: `http://${host.includes(":") ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}

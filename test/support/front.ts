import { once } from "node:events";
import { createServer, type IncomingMessage, request, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";

const stops: (() => void)[] = [];

export function stopServers(): void {
  for (const stop of stops.splice(0)) stop();
}

/** Starts a server on loopback for the rest of the file's tests, and returns its address. */
export async function serve(
  answer: (incoming: IncomingMessage, response: ServerResponse) => unknown,
): Promise<string> {
  const server = createServer(answer).listen(0, "127.0.0.1");
  stops.push(() => server.close().closeAllConnections());
  await once(server, "listening");
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

/** Hands a request on to another server, as a proxy does. `body` is for one that has been read already. */
export function forward(
  incoming: IncomingMessage,
  response: ServerResponse,
  to: string,
  body?: Buffer,
): void {
  const { pathname, search } = new URL(incoming.url ?? "", to);
  const { method, headers } = incoming;
  const onward = request(`${to}${pathname}${search}`, { method, headers, agent: false }, (answer) =>
    answer.pipe(response.writeHead(answer.statusCode ?? 502, answer.headers)),
  );
  if (body) onward.end(body);
  else incoming.pipe(onward);
}

import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { CarrelError, messageOf, systemCode } from "../base/core/errors.ts";

export interface Listening {
  url: string;
  close(): Promise<void>;
}

export async function listenOn(host: string, port: number, listener: RequestListener): Promise<Listening> {
  const server = createServer(listener);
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

import { randomBytes } from "node:crypto";
import { hostname, networkInterfaces } from "node:os";
import { getRequestListener } from "@hono/node-server";
import { chosenModel, namedModel } from "../../kernel/library/governance/binding.ts";
import { type Listening, listenOn } from "../listening.ts";
import { workbench } from "./app.ts";
import type { Workbench } from "./requests.ts";

const USUAL_PORT = 2277;
const LOOPBACK = ["localhost", "127.0.0.1", "[::1]"];

export interface WebOptions {
  host?: string | undefined;
  port?: number | undefined;
  allowHost?: string[] | undefined;
}

/** Serves the workbench. Its `url` holds the token, and `isLocal` says whether only this machine can reach it. */
export async function serveWorkbench(
  { folder, machine, model }: Workbench,
  options: WebOptions,
): Promise<Listening & { isLocal: boolean; bench: Workbench }> {
  const { host = "127.0.0.1", port, allowHost = [] } = options;
  const bench: Workbench = {
    folder,
    machine,
    namedModel: namedModel(model, machine),
    // She may connect or choose another at any time.
    get model() {
      return chosenModel(model, machine);
    },
  };
  await machine.features.load();
  const token = randomBytes(24).toString("base64url");
  const names = (
    ["0.0.0.0", "::"].includes(host) ? [...ownAddresses(), hostname(), `${hostname()}.local`] : [host]
  ).map(asInUrl);
  const app = workbench(bench, token, [...LOOPBACK, ...names, ...allowHost.map(asInUrl)]);
  const listener = getRequestListener(app.fetch, { overrideGlobalObjects: false });
  const listening = await listenOn(host, port ?? USUAL_PORT, listener).catch((error: unknown) => {
    if (port !== undefined) throw error;
    return listenOn(host, 0, listener);
  });
  const url = `http://${names[0]}:${new URL(listening.url).port}/?token=${token}`;
  return { ...listening, url, bench, isLocal: LOOPBACK.includes(asInUrl(host)) };
}

function ownAddresses(): string[] {
  return Object.values(networkInterfaces())
    .flatMap((addresses = []) => addresses)
    .filter(({ internal }) => !internal)
    .sort((a, b) => a.family.localeCompare(b.family))
    .map(({ address }) => address);
}

function asInUrl(host: string): string {
  return host.includes(":") ? `[${host}]` : host.toLowerCase();
}

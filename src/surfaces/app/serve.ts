import type { RequestListener, ServerResponse } from "node:http";
import { CarrelError } from "../../base/core/errors.ts";
import type { Machine } from "../../base/core/machine.ts";
import { redact } from "../../base/core/secrets.ts";
import { attendRepository } from "../../features/hosting/attend.ts";
import { GITEA_SERVE_PORT } from "../../features/hosting/gitea-settings.ts";
import { webAddress } from "../../features/hosting/github-site.ts";
import { runtimeOn } from "../../features.ts";
import { listenOn } from "../listening.ts";
import { appSettings } from "./app-settings.ts";
import { relay } from "./proxy.ts";
import { Queue } from "./queue.ts";
import { type Rounds, startRounds } from "./rounds.ts";
import type { WebhookHandler } from "./source.ts";
import { WitnessedEdits } from "./witnessed-edits.ts";

export interface ServeOptions {
  host?: string;
  /** 0 takes any free port. */
  port?: number;
  /** A smee channel, for a machine that the forge cannot reach. */
  proxy?: string;
  /** The addresses of libraries on a Gitea, to attend in place of a GitHub App's. */
  gitea?: string[];
}

export interface Serving {
  /** The server's own address. Webhooks go to a path under it. */
  url: string;
  /** Resolves once every run has stopped at a safe point and given up its claims. */
  stop(): Promise<void>;
}

function portOf(options: ServeOptions, { env }: Machine): number {
  const port = options.port ?? Number(env.PORT?.trim() || (options.gitea ? GITEA_SERVE_PORT : 3000));
  if (Number.isInteger(port) && port >= 0 && port <= 65_535) return port;
  throw new CarrelError("usage", "The port is not a number from 0 to 65535.", "Correct --port or PORT.");
}

/** Attends every library that the App is installed on, or those named on a Gitea, until it is stopped. */
export async function serve(
  options: ServeOptions,
  machine: Machine,
  log: (message: string) => void,
): Promise<Serving> {
  const host = options.host || machine.env.HOST || "127.0.0.1";
  const port = portOf(options, machine);
  const channel = webAddress("The webhook proxy", options.proxy ?? machine.env.WEBHOOK_PROXY_URL);
  const source = options.gitea
    ? await (await import("./gitea-bot.ts")).giteaBot(options.gitea, machine, log)
    : await (await import("./github-app.ts")).githubApp(appSettings(machine), machine, log);
  const tell = (message: string): void => log(redact(message, source.secrets));

  const witnesses = new Map<string, WitnessedEdits>();
  function witnessOf(key: string): WitnessedEdits {
    const witness = witnesses.get(key) ?? new WitnessedEdits();
    witnesses.set(key, witness);
    return witness;
  }
  const queue = new Queue(({ key, name }, access, { sweep, signal }) => {
    const witness = witnessOf(key);
    const log = (message: string): void => tell(`${name}: ${message}`);
    const hosting = { ...access, machine: runtimeOn(machine), signal, log, witness };
    return witness.during(() => attendRepository(hosting, { sweep, upkeep: sweep }));
  }, tell);
  let rounds: Rounds | undefined;
  let proxy: { stop(): Promise<void> } | undefined;
  const webhooks = await source.webhooks({
    hint: (repository, sweep) => queue.hint(repository, sweep),
    edited: ({ key }, edit) => witnessOf(key).add(edit),
    catchUp: () => rounds?.now(),
  });
  const server = await listenOn(host, port, router(source.webhookPath, webhooks));

  async function stop(): Promise<void> {
    await Promise.all([proxy?.stop(), server.close(), rounds?.stop(), queue.stop()]);
  }

  try {
    if (channel !== undefined) proxy = await relay(channel, server.url + source.webhookPath, tell);
  } catch (error) {
    await stop();
    throw error;
  }
  rounds = startRounds(source, queue, tell);
  return { url: server.url, stop };
}

/** GitHub sends nothing larger. */
const PAYLOAD_BYTES = 25 * 2 ** 20;

function answer(response: ServerResponse, status: number, text: string): void {
  response.writeHead(status, { "content-type": "text/plain; charset=utf-8" }).end(`${text}\n`);
}

/** Serves webhooks, and `/ping` for a host's health check. */
function router(webhookPath: string, webhooks: WebhookHandler): RequestListener {
  return (request, response) => {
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
  };
}

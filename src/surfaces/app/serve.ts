import { CarrelError } from "../../base/core/errors.ts";
import type { Machine } from "../../base/core/machine.ts";
import { redact } from "../../base/core/secrets.ts";
import { attendRepository } from "../../features/hosting/attend.ts";
import { GITEA_SERVE_PORT } from "../../features/hosting/gitea-settings.ts";
import { webAddress } from "../../features/hosting/github-site.ts";
import { runtimeOn } from "../../features.ts";
import { appSettings } from "./app-settings.ts";
import { listen } from "./listen.ts";
import { relay } from "./proxy.ts";
import { Queue } from "./queue.ts";
import { type Rounds, startRounds } from "./rounds.ts";
import type { Source } from "./source.ts";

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

async function sourceFor(
  { gitea }: ServeOptions,
  machine: Machine,
  log: (message: string) => void,
): Promise<Source> {
  if (gitea) return (await import("./gitea-bot.ts")).giteaBot(gitea, machine, log);
  return (await import("./github-app.ts")).githubApp(appSettings(machine), machine, log);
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
  const source = await sourceFor(options, machine, log);
  const tell = (message: string): void => log(redact(message, source.secrets));

  const queue = new Queue(
    ({ name }, access, { sweep, signal }) =>
      attendRepository(
        { ...access, machine: runtimeOn(machine), signal, log: (message) => tell(`${name}: ${message}`) },
        { sweep, upkeep: sweep },
      ),
    tell,
  );
  let rounds: Rounds | undefined;
  let proxy: { stop(): Promise<void> } | undefined;
  const webhooks = await source.webhooks({
    hint: (repository, sweep) => queue.hint(repository, sweep),
    catchUp: () => rounds?.now(),
  });
  const server = await listen(host, port, source.webhookPath, webhooks);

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

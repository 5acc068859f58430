import type { IncomingMessage } from "node:http";
import { join, resolve } from "node:path";
import envPaths from "env-paths";
import type { LocalModels } from "../local-models/models.ts";
import type { Pins } from "../local-models/pins.ts";
import { type Connections, readConnections } from "./connections.ts";

/** What Carrel takes from the machine that it runs on. It is passed in, so that tests can supply their own. */
export interface Machine {
  env: Record<string, string | undefined>;
  now(): Date;
  /** In place of `AbortSignal.timeout`, for how long a model may take. */
  timeout?: ((ms: number) => AbortSignal) | undefined;
  /** Aborted when she interrupts the program. */
  interrupted?: AbortSignal;
  /** Given where Carrel may install what the sandbox needs. */
  installSandbox?: () => Promise<void>;
  /** In place of the real one, for downloads. Its addresses are checked all the same. */
  network?: Network | undefined;
  /** In place of those that are installed. */
  localModels?: LocalModels | undefined;
  /** In place of the published models and their runtime. */
  pins?: Pins | undefined;
}

export interface Network {
  /** The IP addresses of a host. */
  resolve(host: string): Promise<string[]>;
  /** One GET, from one of these IP addresses and no other. It follows no redirect. */
  get(url: URL, addresses: string[], signal: AbortSignal): Promise<IncomingMessage>;
}

export const THIS_MACHINE: Machine = { env: process.env, now: () => new Date() };

/** Where indexes and mirrors are kept. All of it is derived, and safe to delete. */
export function cacheFolder(machine: Machine): string {
  return resolve(machine.env.CARREL_HOME || envPaths("carrel", { suffix: "" }).cache);
}

/** Where this machine's own settings are kept. */
export function settingsFolder(machine: Pick<Machine, "env">): string {
  const home = machine.env.CARREL_HOME;
  return home ? resolve(home, "settings") : envPaths("carrel", { suffix: "" }).config;
}

/** Where the models that she connected are kept. A made-up environment, such as a test's, never leads to her own. */
export function connectionsFile(env: Machine["env"]): string | null {
  return env.CARREL_HOME || env === THIS_MACHINE.env
    ? join(settingsFolder({ env }), "connections.json")
    : null;
}

export function connectionsOf(env: Machine["env"]): Connections & { isDamaged?: true } {
  return readConnections(connectionsFile(env));
}

/** ISO 8601 in UTC, to the second: the form of every time in a library. */
export function timestamp(date: Date): string {
  return `${date.toISOString().slice(0, -5)}Z`;
}

/** How far two sound clocks may disagree. */
const SKEW_MS = 3_600_000;

/** Whether a recorded time is still to come, which shows that a clock was wrong then, or is now. Nothing may wait for it. */
export function isAhead(time: string, now: Date, expectedMs = 0): boolean {
  return Date.parse(time) - now.getTime() > expectedMs + SKEW_MS;
}

const SECRET_VARIABLES = [
  "ANTHROPIC_API_KEY",
  "OPENAI_API_KEY",
  "CARREL_API_KEY",
  "OPENALEX_API_KEY",
  "GH_TOKEN",
  "GITHUB_TOKEN",
  "GITEA_TOKEN",
  "GITEA_BOT_TOKEN",
  "WEBHOOK_SECRET",
  "CARREL_RCLONE_CONFIG",
];

/** The values that must never be posted or recorded by Carrel. */
export function secretsOf(machine: Machine): string[] {
  const backupPassword = /:\/\/[^/:@]*:([^/]+)@/.exec(machine.env.CARREL_BACKUP ?? "")?.[1];
  const kept = Object.values(connectionsOf(machine.env).kept).map(({ key }) => key);
  return [...SECRET_VARIABLES.map((name) => machine.env[name]), ...kept, backupPassword].flatMap(
    (value) => value?.trim() || [],
  );
}

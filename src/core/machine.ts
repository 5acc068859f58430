import { resolve } from "node:path";
import envPaths from "env-paths";

/** What Carrel takes from the machine that it runs on. It is passed in, so that tests can supply their own. */
export interface Machine {
  env: Record<string, string | undefined>;
  now(): Date;
}

export const THIS_MACHINE: Machine = { env: process.env, now: () => new Date() };

/** Where indexes and mirrors are kept. All of it is derived, and safe to delete. */
export function cacheFolder(machine: Machine): string {
  return resolve(machine.env.CARREL_HOME || envPaths("carrel", { suffix: "" }).cache);
}

/** ISO 8601 in UTC, to the second: the form of every time in a library. */
export function timestamp(date: Date): string {
  return `${date.toISOString().slice(0, -5)}Z`;
}

const SECRET_VARIABLES = [
  "ANTHROPIC_API_KEY",
  "OPENAI_API_KEY",
  "CARREL_API_KEY",
  "GH_TOKEN",
  "GITHUB_TOKEN",
  "GITEA_TOKEN",
  "GITEA_BOT_TOKEN",
  "WEBHOOK_SECRET",
];

/** The values that must never be posted or recorded by Carrel. */
export function secretsOf(machine: Machine): string[] {
  return SECRET_VARIABLES.flatMap((name) => machine.env[name]?.trim() || []);
}

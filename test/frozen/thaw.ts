import { fileURLToPath } from "node:url";
import { Cli } from "../support/cli.ts";

export const LIBRARIES = fileURLToPath(new URL("libraries", import.meta.url));

/** What the JSON file beside a bundle holds. */
export interface Frozen {
  time: string;
  /** Of the bundle. */
  sha256: string;
  /** Every type of event that its version knew. */
  events: string[];
  answers: { args: string[]; answer: Record<string, unknown> | string }[];
}

/** The library in a bundle, in a new folder that has no origin, no index and no keys. */
export function thaw(bundle: string): Cli {
  const cli = new Cli();
  cli.git("init", "--quiet", "--initial-branch=main");
  cli.git("fetch", "--quiet", "--update-head-ok", bundle, "refs/heads/*:refs/heads/*");
  cli.git("reset", "--quiet", "--hard");
  cli.git("config", "user.name", "Researcher");
  return cli;
}

/** The events on the record, read with git alone. */
export function eventsIn(cli: Cli): { type: string }[] {
  const entries = cli.git("grep", "-h", "", "record", "--", "log").split(/(?<=^\})\n/m);
  return entries.flatMap((entry) => JSON.parse(entry).events);
}

export function eventTypesIn(cli: Cli): string[] {
  return [...new Set(eventsIn(cli).map(({ type }) => type))].sort();
}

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

/** The types of event on the record, sorted, read with git alone. */
export function eventTypesIn(cli: Cli): string[] {
  const entries = cli.git("grep", "-h", "", "record", "--", "log").split(/(?<=^\})\n/m);
  const events = entries.flatMap((entry): { type: string }[] => JSON.parse(entry).events);
  return [...new Set(events.map(({ type }) => type))].sort();
}

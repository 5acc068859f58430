import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { z } from "zod";
import { jsonFile, readJson } from "./hash.ts";

/** A key is kept with the address that it was given for, and is sent to no other. */
const Connection = z.object({
  baseUrl: z.string(),
  key: z.string().nullable(),
  workspace: z.string().nullable(),
});

const Connections = z.object({
  /** By provider. */
  kept: z.record(z.string(), Connection).default({}),
  /** By address: the models that it last offered. */
  offered: z.record(z.string(), z.array(z.string())).default({}),
  /** For new conversations. */
  model: z.string().optional(),
});
export type Connections = z.infer<typeof Connections>;

const NONE: Connections = { kept: {}, offered: {} };

/** It is read each time, so that a change holds at once in every process. */
export function readConnections(file: string | null): Connections & { isDamaged?: true } {
  if (file === null || !existsSync(file)) return NONE;
  try {
    return readJson(readFileSync(file), Connections) ?? { ...NONE, isDamaged: true };
  } catch {
    return { ...NONE, isDamaged: true };
  }
}

/** The file is never there half written, or open to anyone else. */
export function writeConnections(file: string, connections: Connections): void {
  const draft = `${file}.${process.pid}`;
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  try {
    writeFileSync(draft, jsonFile(Connections.parse(connections)), { mode: 0o600 });
    renameSync(draft, file);
  } finally {
    rmSync(draft, { force: true });
  }
}

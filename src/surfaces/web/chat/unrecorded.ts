import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { z } from "zod";
import { readJson } from "../../../base/core/hash.ts";
import type { Library } from "../../../kernel/library/library.ts";
import type { Turn } from "../../../kernel/record/rows.ts";

/** A reply that is being written, as its worker last had it. It is kept on disk in case that process is killed. */
const Unrecorded = z.object({ worker: z.string(), text: z.string() });

function pathOf({ repository }: Library, turn: string): string {
  return repository.privatePath(`unrecorded/${turn}.json`);
}

export function keepUnrecorded(library: Library, turn: string, reply: z.infer<typeof Unrecorded>): void {
  const path = pathOf(library, turn);
  try {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(`${path}.new`, JSON.stringify(reply));
    renameSync(`${path}.new`, path);
  } catch {
    // A spare copy that cannot be made must not end the reply. A full disk is reported when that is recorded.
  }
}

export function forgetUnrecorded(library: Library, turn: string): void {
  rmSync(pathOf(library, turn), { force: true });
}

/** What the worker that last claimed this turn had written. Empty if it wrote nothing, or not here. */
export function unrecordedReply(library: Library, { id, claim }: Turn): string {
  try {
    const kept = readJson(readFileSync(pathOf(library, id)), Unrecorded);
    return kept && kept.worker === claim?.worker ? kept.text : "";
  } catch {
    return "";
  }
}

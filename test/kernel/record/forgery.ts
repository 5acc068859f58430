import { jsonFile, sha256 } from "../../../src/base/core/hash.ts";
import type { Repository } from "../../../src/base/git/repository.ts";
import { type Entry, FORMAT } from "../../../src/kernel/record/entry.ts";
import { eventHash } from "../../../src/kernel/record/event.ts";
import { entryPath } from "../../../src/kernel/record/paths.ts";
import { land } from "../../base/git/scratch.ts";
import { NOW, READER } from "../library/scratch.ts";

export interface Forged {
  events?: object[];
  files?: Record<string, string>;
  /** Replaces fields of the entry once it is otherwise sound. */
  fields?: Partial<Record<keyof Entry, unknown>>;
}

/** The files of the entry that would come next, written without Carrel's own checks. */
export async function nextEntry(
  repository: Repository,
  forged: Forged = {},
): Promise<Record<string, string>> {
  const { events = [], files = {}, fields } = forged;
  const number = (await repository.list("record", "log")).length + 1;
  const entry = {
    format: FORMAT,
    number,
    previous: sha256((await repository.read("record", entryPath(number - 1))) ?? ""),
    time: NOW,
    actor: READER,
    reason: "testing",
    events: events.map((event) => ({ actor: READER, hash: eventHash(event), ...event })),
    files: Object.fromEntries(Object.entries(files).map(([path, text]) => [path, sha256(text)])),
    ...fields,
  };
  return { [entryPath(number)]: jsonFile(entry).toString(), ...files };
}

export async function forgeEntry(repository: Repository, forged: Forged = {}): Promise<string> {
  return land(repository, "record", await nextEntry(repository, forged));
}

import { sha256 } from "../../../base/core/hash.ts";
import type { FeatureList } from "../../../kernel/feature-list.ts";
import { type Entry, type KnownEvent, readEntry } from "../../../kernel/record/entry.ts";
import { entryPath } from "../../../kernel/record/paths.ts";
import type { Report } from "../faults.ts";
import { readEach, type Snapshot } from "../snapshot.ts";

export interface LoggedEntry {
  path: string;
  entry: Entry;
  events: KnownEvent[];
}

/** The entries that can be read, in order. Faults in their shape, numbering and chain are reported on the way. */
export async function* checkedEntries(
  features: FeatureList,
  record: Snapshot,
  report: Report,
): AsyncGenerator<LoggedEntry> {
  const paths = record.paths.filter(isEntryPath).sort((a, b) => numberOf(a) - numberOf(b));
  if (paths.length === 0) report("record-missing", "log", "The record has no entries.");
  let last: { number: number; hash: string | null } = { number: 0, hash: null };
  for await (const { path, bytes } of readEach(record, paths)) {
    const [before, number] = [last, numberOf(path)];
    last = { number, hash: bytes && sha256(bytes) };
    const gap = number - before.number - 1;
    if (gap > 0) {
      const missing = gap === 1 ? `Entry ${number - 1} is` : `Entries ${number - gap} to ${number - 1} are`;
      report("entry-number", entryPath(number - gap), `${missing} missing.`);
    }
    const read = bytes ? readEntry(features, bytes) : { problem: "git has lost its bytes" };
    if ("problem" in read) {
      report("entry-malformed", path, `This entry cannot be read: ${read.problem}.`);
      continue;
    }
    if (read.entry.number !== number) {
      report(
        "entry-number",
        path,
        `This is filed as entry ${number}, but calls itself ${read.entry.number}.`,
      );
    }
    if (gap === 0 && read.entry.previous !== before.hash) {
      const message =
        number === 1
          ? "The first entry names one before it, so the start of the record is missing."
          : `This entry does not have the hash that entry ${number} holds for it: one of the two was changed.`;
      report("entry-chain", entryPath(Math.max(1, before.number)), message);
    }
    yield { path, ...read };
  }
}

export function isEntryPath(path: string): boolean {
  const number = numberOf(path);
  return number > 0 && path === entryPath(number);
}

function numberOf(path: string): number {
  return Number(/^log\/.*\/(\d{6,15})\.json$/.exec(path)?.[1] ?? 0);
}

import { sha256 } from "../../../base/core/hash.ts";
import type { Entry } from "../../../kernel/record/entry.ts";
import { blobPath, manifestPath, picturePath, responsePath } from "../../../kernel/record/paths.ts";
import type { Report } from "../faults.ts";
import { readEach, type Snapshot } from "../snapshot.ts";

const NAMED_BY_HASH = /^calls\/(manifests|blobs|responses)\//;

/** Compares an entry's files with its list of hashes. Returns the length of each that is sound. */
export async function checkFiles(
  record: Snapshot,
  entry: Entry,
  report: Report,
): Promise<Map<string, number>> {
  const lengths = new Map<string, number>();
  for await (const { path, bytes } of readEach(record, Object.keys(entry.files))) {
    if (!bytes) {
      report("file-missing", path, `This file came with entry ${entry.number}, and is gone.`);
      continue;
    }
    const hash = sha256(bytes);
    if (hash !== entry.files[path]) {
      report("file-hash", path, `This file has been changed since it came with entry ${entry.number}.`);
      continue;
    }
    lengths.set(path, bytes.length);
    if (
      NAMED_BY_HASH.test(path) &&
      ![manifestPath, blobPath, picturePath, responsePath].some((at) => at(hash) === path)
    ) {
      report("file-name", path, `This file is not named by its SHA-256, which is ${hash}.`);
    }
  }
  return lengths;
}

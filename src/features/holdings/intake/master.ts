import { createHash } from "node:crypto";
import { createReadStream, readFileSync, statSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { systemCode } from "../../../base/core/errors.ts";
import { sha256 } from "../../../base/core/hash.ts";
import { type Unreadable, unreadable } from "../extract/extraction.ts";
import type { Arrival } from "./gather.ts";

/** For a file this small, handing the read to another thread takes longer than the read. */
const SMALL_BYTES = 256 * 1024;

/** A file as it came. `content` is null when it is too large to keep. */
export interface Master {
  name: string;
  sha256: string;
  bytes: number;
  content: Buffer | null;
  /** As on its `Arrival`. */
  storedAt?: string | undefined;
  isUnpacked?: boolean | undefined;
  /** Its bytes are in git already, so nothing can keep them out. */
  committed?: boolean;
  /** A key was taken out of `content`. */
  hadSecret?: boolean;
}

/** Reads a file whole, or only hashes it when it has more than `mostBytes`. */
export async function readMaster(
  { path, name, storedAt, inbox, unpack, isUnpacked }: Arrival,
  mostBytes: number,
): Promise<Master | Unreadable> {
  if (unpack) {
    const content = await unpack(mostBytes);
    return "readable" in content
      ? content
      : { name, sha256: sha256(content), bytes: content.length, content };
  }
  try {
    const file = statSync(path);
    if (!file.isFile())
      return unreadable(
        "unreadable",
        "This is not an ordinary file.",
        "Save its content in one, and add that.",
      );
    if (file.size <= mostBytes) {
      const content = file.size <= SMALL_BYTES ? readFileSync(path) : await readFile(path);
      const committed = Boolean(storedAt ?? inbox);
      return {
        name,
        sha256: sha256(content),
        bytes: content.length,
        content,
        storedAt,
        committed,
        isUnpacked,
      };
    }
    const hash = createHash("sha256");
    for await (const chunk of createReadStream(path)) hash.update(chunk);
    return { name, sha256: hash.digest("hex"), bytes: file.size, content: null, storedAt };
  } catch (error) {
    const happened = `The file could not be opened (${systemCode(error) ?? "no cause is known"}), so no copy was kept.`;
    return unreadable(
      "unreadable",
      happened,
      "Check that it exists and that you may read it, then add it again.",
    );
  }
}

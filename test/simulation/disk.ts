import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { launcher, shell } from "./launcher.ts";

export const DAMAGES = ["truncated", "zeroed pages", "overwritten pages", "garbage"] as const;
export type Damage = (typeof DAMAGES)[number];

const PAGE_BYTES = 16_384;

function noise(length: number, seed: string): Buffer {
  return createHash("shake256", { outputLength: length }).update(seed).digest();
}

/** Damages the index in a worker's cache where it lies, since a process may have it open. False if there is none. */
export function damageIndex(cache: string, damage: Damage, pick: number): boolean {
  const folder = join(cache, "index");
  const name = existsSync(folder) && readdirSync(folder).find((file) => file.endsWith(".sqlite"));
  if (!name) return false;
  let bytes = readFileSync(join(folder, name));
  if (damage === "truncated") bytes = bytes.subarray(0, Math.floor((bytes.length * (pick % 10)) / 10));
  else if (damage === "garbage") bytes.set(noise(bytes.length, `${pick}`));
  else {
    // The first page is spared, so that the damage is found only when a table is read.
    const apart = 5 + (pick % 23);
    for (let page = 1 + (pick % apart); (page + 1) * PAGE_BYTES <= bytes.length; page += apart) {
      const filling = damage === "zeroed pages" ? Buffer.alloc(PAGE_BYTES) : noise(PAGE_BYTES, `${page}`);
      bytes.set(filling, page * PAGE_BYTES);
    }
  }
  writeFileSync(join(folder, name), bytes);
  return true;
}

/**
 * Has the system refuse any write past so many blocks of a file, to this process and to the git that Carrel starts. So
 * SQLite, the lock files and git all meet real errors, and the forge meets none. Null makes room again. It needs Linux.
 */
export async function limitFiles(blocks: number | null): Promise<void> {
  if (launcher.blocks === blocks) return;
  launcher.blocks = blocks;
  await shell(
    'prlimit --pid "$1" --fsize="$2":',
    `${process.pid}`,
    `${blocks === null ? "unlimited" : blocks * 512}`,
  );
}

export function canLimitFiles(): boolean {
  return launcher.isOn && process.platform === "linux";
}

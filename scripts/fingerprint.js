import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));

/** Written last by a build. It holds the fingerprint of what was built. */
export const STAMP = join(ROOT, "dist", ".fingerprint");

/** Every file under a folder, by its path inside it. */
export function filesUnder(folder) {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)))
    .sort();
}

/** A hash of all that a build depends on. Contents decide, since git and archives do not keep file times. */
export function fingerprint() {
  const sources = filesUnder(join(ROOT, "src")).map((file) => join("src", file));
  const hash = createHash("sha256");
  const scripts = ["scripts/build.js", "scripts/build-workbench.js"];
  for (const file of [...sources, ...scripts, "package.json", "package-lock.json", "tsconfig.json"]) {
    const path = join(ROOT, file);
    if (existsSync(path)) hash.update(`${file}\0`).update(readFileSync(path));
  }
  return hash.digest("hex");
}

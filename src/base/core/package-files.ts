import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { CarrelError } from "./errors.ts";

/** A path inside the installed package. The source and the bundles lie at different depths, so it looks upward. */
export function packagePath(...parts: string[]): string {
  let folder = dirname(fileURLToPath(import.meta.url));
  while (!existsSync(join(folder, "library-skeleton"))) {
    if (dirname(folder) === folder) {
      throw new CarrelError(
        "internal",
        "This copy of Carrel has no library-skeleton folder.",
        "Install it again.",
      );
    }
    folder = dirname(folder);
  }
  return join(folder, ...parts);
}

/** Every file under one of the package's folders, by its path inside that folder. */
export function packageFiles(name: string): { path: string; content: Buffer }[] {
  const root = packagePath(name);
  return readdirSync(root, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .sort()
    .map((file) => ({ path: relative(root, file).split(sep).join("/"), content: readFileSync(file) }));
}

/** Set by the build. The Action runs from a library, with no package.json beside it. */
declare const CARREL_VERSION: string | undefined;

export function carrelVersion(): string {
  if (typeof CARREL_VERSION === "string") return CARREL_VERSION;
  return (JSON.parse(readFileSync(packagePath("package.json"), "utf8")) as { version: string }).version;
}

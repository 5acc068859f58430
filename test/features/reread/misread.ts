import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { jsonFile, sha256 } from "../../../src/base/core/hash.ts";
import { AccessCopy, manifestEntryPath } from "../../../src/kernel/library/manifest.ts";
import type { Cli, Files } from "../../support/cli.ts";

/** Puts the notes of `source` on `main` as an earlier reader would have, which dropped this character. */
export function shelveMisread(cli: Cli, source: Cli, dropped: string): void {
  const { dir } = source;
  const paths = source.git("ls-files", "manifest", "store/masters").split("\n").filter(Boolean);
  const files: Files = {};
  for (const path of paths) {
    const bytes = readFileSync(join(dir, path));
    if (!path.startsWith("manifest/copies/")) {
      files[path] = path.startsWith("manifest/works/") ? bytes.toString().replaceAll(dropped, "") : bytes;
      continue;
    }
    const copy = AccessCopy.parse(JSON.parse(bytes.toString()));
    const extractor = "markdown/v0";
    const text = readFileSync(join(dir, copy.path), "utf8")
      .replace(copy.extractor, extractor)
      .replaceAll(dropped, "");
    files[copy.path] = text;
    files[manifestEntryPath("copies", sha256(text))] = jsonFile({ ...copy, id: sha256(text), extractor });
  }
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(cli.dir, path)), { recursive: true });
    writeFileSync(join(cli.dir, path), content);
  }
  cli.git("add", ".");
  cli.git("commit", "-m", "Shelve some notes", "-m", "Reason: to try it");
}

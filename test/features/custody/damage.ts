import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Crawled } from "../../../src/features/custody/crawl/crawl.ts";
import type { Cli } from "../../support/cli.ts";

export function pathOf(cli: Cli, folder: string, word: string): string {
  const found = cli
    .git("ls-files", `store/${folder}`)
    .split("\n")
    .find((path) => path.includes(word));
  if (!found) throw new Error(`store/${folder} has no ${word}`);
  return found;
}

export function put(cli: Cli, path: string, content: string | Buffer): void {
  mkdirSync(dirname(join(cli.dir, path)), { recursive: true });
  writeFileSync(join(cli.dir, path), content);
}

export function move(cli: Cli, from: string, to: string): void {
  mkdirSync(dirname(join(cli.dir, to)), { recursive: true });
  cli.git("mv", from, to);
}

export function commitAll(cli: Cli, author = "Reader"): string {
  cli.git("add", "-A");
  cli.git("commit", "-m", "Tidy up", `--author=${author} <reader@localhost>`);
  return cli.git("rev-parse", "HEAD");
}

export async function crawled(cli: Cli): Promise<Crawled & { exit: number }> {
  const { code, stdout } = await cli.run("--json", "crawl");
  return { exit: code, ...JSON.parse(stdout) };
}

import { execFile, execFileSync } from "node:child_process";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { buildSync } from "esbuild";
import type { Home } from "../../../src/base/git/home.ts";
import { homeOf } from "../../../src/base/git/home-of.ts";
import { type FileWrite, Repository } from "../../../src/base/git/repository.ts";

let root: string | undefined;
const opened: Repository[] = [];

export async function removeScratch(): Promise<void> {
  await Promise.all(opened.splice(0).map((repository) => repository.close()));
  if (root) rmSync(root, { recursive: true, force: true });
  root = undefined;
}

function rootFolder(): string {
  root ??= realpathSync(mkdtempSync(join(tmpdir(), "carrel-git-")));
  return root;
}

export function folder(): string {
  return mkdtempSync(join(rootFolder(), "f-"));
}

export function closedLater(repository: Repository | null): Repository {
  if (!repository) throw new Error("No repository");
  opened.push(repository);
  return repository;
}

export async function created(bare = true): Promise<Repository> {
  return closedLater(await Repository.create(folder(), { bare }));
}

/** Git as the researcher runs it. */
export function herGit(cwd: string, ...args: string[]): string {
  const env = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" };
  const identity = ["-c", "user.name=Reader", "-c", "user.email=reader@localhost"];
  return execFileSync("git", [...identity, ...args], { cwd, env, stdio: "pipe", maxBuffer: Infinity })
    .toString()
    .trim();
}

export function urlOf(repository: Repository): string {
  return pathToFileURL(repository.dir).href;
}

export async function cloned(server: Repository, ...options: string[]): Promise<Repository> {
  const dir = folder();
  herGit(dir, "clone", ...options, urlOf(server), ".");
  return closedLater(await Repository.open(dir));
}

export async function refreshed(repository: Repository): Promise<Home> {
  const home = await homeOf(repository);
  await home.refresh();
  return home;
}

export const STAMP = { subject: "Test", actor: "reader", reason: "testing", at: "2026-01-02T03:04:05Z" };

/** A null text removes the file. */
export function write(
  repository: Repository,
  parent: string | null,
  texts: Record<string, string | null>,
): Promise<string> {
  const files = Object.entries(texts).map(
    ([path, text]): FileWrite =>
      text === null ? { path, remove: true } : { path, content: Buffer.from(text) },
  );
  return repository.commit({ ...STAMP, parents: parent ? [parent] : [], files });
}

/** Adds a commit to a branch at the repository's home. */
export async function land(
  repository: Repository,
  branch: string,
  texts: Record<string, string | null>,
): Promise<string> {
  const home = await refreshed(repository);
  const commit = await write(repository, home.tip(branch), texts);
  if (!(await home.advance(branch, home.tip(branch), commit))) throw new Error(`Lost a race for ${branch}`);
  return commit;
}

/** Bundles a TypeScript program so that plain Node can run it as a process of its own. */
export function program(source: URL): string {
  const outfile = join(folder(), "program.cjs");
  const sqlite = createRequire(import.meta.url).resolve("node-sqlite3-wasm");
  buildSync({
    entryPoints: [fileURLToPath(source)],
    outfile,
    bundle: true,
    platform: "node",
    alias: { "node-sqlite3-wasm": sqlite },
    external: [sqlite],
  });
  return outfile;
}

export async function runNode(...args: string[]): Promise<string> {
  return (await promisify(execFile)(process.execPath, args)).stdout;
}

export async function withEnvironment(
  values: Record<string, string>,
  work: () => Promise<void>,
): Promise<void> {
  const before = process.env;
  process.env = { ...before, ...values };
  try {
    await work();
  } finally {
    process.env = before;
  }
}

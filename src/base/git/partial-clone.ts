import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import type { NewCommit } from "./fast-import.ts";
import { homeFailure } from "./home-failure.ts";
import { ObjectReader } from "./object-reader.ts";
import { outputOf, runGit } from "./process.ts";
import { fetchPatiently } from "./pushing.ts";
import type { ObjectStore } from "./tidy.ts";
import { blobId, isOid } from "./trees.ts";

export const FETCH = ["fetch", "--no-tags", "--no-write-fetch-head", "--recurse-submodules=no"];

const NOT_AT_HOME = /not our ref|unadvertised object|no such remote ref|did not send all necessary/i;

/**
 * Asked about a blob that it lacks, a partial clone downloads it or dies. So its objects are read through
 * a second, empty repository that shares them and has no remote; downloads happen only in `fetch`.
 */
export class PartialClone {
  readonly objects: ObjectReader;
  readonly #repository: ObjectStore;
  readonly #view: { cwd: string; env: { GIT_DIR: string; GIT_OBJECT_DIRECTORY: string } };
  #batch: { oids: Set<string>; done: Promise<void> } | null = null;
  #lastBatch: Promise<unknown> = Promise.resolve();

  constructor(repository: ObjectStore) {
    const view = repository.privatePath("view");
    mkdirSync(join(view, "refs"), { recursive: true });
    if (!existsSync(join(view, "HEAD"))) {
      const draft = join(view, randomUUID());
      writeFileSync(draft, "ref: refs/heads/main\n");
      renameSync(draft, join(view, "HEAD"));
    }
    this.#repository = repository;
    this.#view = {
      cwd: view,
      env: { GIT_DIR: view, GIT_OBJECT_DIRECTORY: join(repository.commonDir, "objects") },
    };
    this.objects = new ObjectReader(this.#view);
  }

  async missing(oids: Iterable<string>): Promise<string[]> {
    const wanted = [...new Set(oids)].filter(isOid);
    const found = await Promise.all(wanted.map((oid) => this.objects.info(oid)));
    return wanted.filter((_, index) => !found[index]);
  }

  /** Callers that ask together, or while a download is under way, share one request. */
  fetch(oids: string[]): Promise<void> {
    if (!this.#batch) {
      const gathered = new Set<string>();
      const done = this.#lastBatch.then(async () => {
        await setImmediate();
        this.#batch = null;
        await this.#download(await this.missing(gathered));
      });
      this.#batch = { oids: gathered, done };
      this.#lastBatch = done.catch(() => {});
    }
    for (const oid of oids) this.#batch.oids.add(oid);
    return this.#batch.done;
  }

  /** The commit's tree, built in an index, because fast-import insists on seeing every blob it is given. */
  async writeTree({ parents, files }: NewCommit): Promise<string> {
    await this.#repository.writeBlobs(files.flatMap((file) => ("content" in file ? [file.content] : [])));
    const entries = files.map((file) => {
      if ("remove" in file) return `0 ${"0".repeat(40)}\t${file.path}\0`;
      return `100644 ${"oid" in file ? file.oid : blobId(file.content)}\t${file.path}\0`;
    });
    const index = join(this.#view.cwd, `index-${randomUUID()}`);
    const env = { ...this.#view.env, GIT_INDEX_FILE: index };
    const config = ["core.ignoreCase=false", "core.splitIndex=false", "core.sparseCheckout=false"];
    const git = async (args: string[], input?: string): Promise<string> =>
      outputOf(args, await runGit({ cwd: this.#view.cwd, env, config, args, input }));
    try {
      await git(["read-tree", parents[0] ?? "--empty"]);
      await git(["update-index", "-z", "--index-info"], entries.join(""));
      return (await git(["write-tree", "--missing-ok"])).trim();
    } finally {
      rmSync(index, { force: true });
    }
  }

  async #download(oids: string[]): Promise<void> {
    if (oids.length === 0) return;
    const result = await fetchPatiently(() =>
      this.#repository.run({
        args: [...FETCH, "--quiet", "--filter=blob:none", "--stdin", "origin"],
        config: ["fetch.negotiationAlgorithm=noop", "protocol.version=2"],
        input: `${oids.join("\n")}\n`,
        network: true,
      }),
    );
    if (result.ok) return;
    if (!NOT_AT_HOME.test(result.stderr)) throw homeFailure("fetch", result.stderr);
    if (oids.length === 1) return;
    // One id that the home lacks fails the whole request; the others are still wanted.
    const half = Math.ceil(oids.length / 2);
    await this.#download(oids.slice(0, half));
    await this.#download(oids.slice(half));
  }
}

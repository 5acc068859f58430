import { readdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import type { Repository } from "../../../src/base/git/repository.ts";
import { cloned, created, herGit, program, runNode } from "./scratch.ts";

const racer = program(new URL("racer.ts", import.meta.url));

async function race(
  repository: Repository,
  branch: string,
  processes: number,
  rounds: number,
): Promise<void> {
  const names = Array.from({ length: processes }, (_, index) => `racer${index}`);
  await Promise.all(names.map((name) => runNode(racer, repository.dir, branch, name, String(rounds))));
}

describe("processes that share one clone", () => {
  test("lose no write to a folder", async () => {
    const repository = await created(false);
    await race(repository, "record", 8, 25);
    expect(await repository.list("record")).toHaveLength(200);
    expect(herGit(repository.dir, "rev-list", "--count", "record")).toBe("200");
  });

  test("lose no write to a remote home, and raise no false alarm", async () => {
    const server = await created();
    await race(await cloned(server), "record", 8, 25);
    expect(await server.list("record")).toHaveLength(200);
    expect(herGit(server.dir, "rev-list", "--count", "record")).toBe("200");
  }, 300_000);

  test("lose no write to a checked-out main, and leave its files in step", async () => {
    const repository = await created(false);
    await race(repository, "main", 4, 6);
    expect(readdirSync(repository.dir).filter((name) => name !== ".git")).toHaveLength(24);
    expect(herGit(repository.dir, "status", "--porcelain")).toBe("");
  });
});

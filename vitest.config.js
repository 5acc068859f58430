import { existsSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { defineConfig } from "vitest/config";

// Most of a test's time goes to git's small files, so they are kept in memory where that can be done.
if (existsSync("/dev/shm") && !process.env.TMPDIR) process.env.TMPDIR = "/dev/shm";

/** `npm test` runs the quick suite. The long one takes minutes, and the rest need more than Node and git. */
const SUITES = {
  quick: { include: ["test/**/*.test.ts"], exclude: ["**/*.long.test.ts", "test/live/**"] },
  long: { include: ["test/**/*.long.test.ts"] },
  browser: { include: ["test/live/browser/*.test.ts"] },
  forge: { include: ["test/live/gitea/**/*.test.ts"], testTimeout: 360_000, hookTimeout: 360_000 },
  "github-api": { include: ["test/live/github-api/**/*.test.ts"] },
  tools: { include: ["test/live/tools*.test.ts"] },
  freeze: { include: ["test/frozen/freeze.ts"] },
};

export default defineConfig({
  test: {
    projects: Object.entries(SUITES).map(([name, files]) => ({ extends: true, test: { name, ...files } })),
    setupFiles: ["test/support/setup.ts"],
    // So that no test can come upon the keys of whoever runs it.
    env: { CARREL_HOME: join(tmpdir(), `carrel-tests-${process.pid}`) },
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // A worker often waits for git.
    maxWorkers: 3,
    minWorkers: 3,
    // Loading Carrel afresh for each file would take longer than most of its tests.
    isolate: false,
    // V8 would otherwise spend the other core on optimising SQLite, and on collecting garbage.
    poolOptions: {
      forks: {
        isolate: false,
        execArgv: ["--wasm-tiering-budget=2000000000", "--single-threaded-gc", "--no-warnings"],
      },
    },
  },
});

// Bundles the simulation's programs and runs the main one. Node 20 cannot run TypeScript as it is.
import { copyFileSync, existsSync, mkdtempSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { build } from "esbuild";

const root = fileURLToPath(new URL("../..", import.meta.url));
// Inside the package, because Carrel finds its skeleton and its sample by looking upward.
const outdir = mkdtempSync(join(root, ".build-"));
// Most of the work is on git's small files, so they are kept in memory where that can be done.
const memory = !process.env.TMPDIR && existsSync("/dev/shm") ? "/dev/shm" : tmpdir();
const scratch = mkdtempSync(join(memory, "carrel-simulation-"));
process.env.TMPDIR = scratch;
process.on("exit", () => {
  for (const folder of [outdir, scratch]) rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
});
process.on("SIGINT", () => process.exit(130));
process.on("SIGTERM", () => process.exit(143));

/** Carrel's git and the forge's are started through `launcher.ts`. */
function startingGit({ importer }) {
  const startsGit = /(base.git.process|github.bare-git)\.ts$/.test(importer);
  return startsGit ? { path: join(root, "test/simulation/launcher.ts") } : undefined;
}

await build({
  absWorkingDir: root,
  entryPoints: ["test/simulation/programs/*.ts"],
  outdir,
  bundle: true,
  splitting: true,
  platform: "node",
  format: "esm",
  logLevel: "error",
  banner: {
    js: 'import { createRequire as carrelRequire } from "node:module"; const require = carrelRequire(import.meta.url);',
  },
  plugins: [
    {
      name: "launcher",
      setup: (bundler) => bundler.onResolve({ filter: /^node:child_process$/ }, startingGit),
    },
  ],
  define: { __dirname: "import.meta.dirname" },
});
const sqlite = createRequire(import.meta.url).resolve("node-sqlite3-wasm");
copyFileSync(join(sqlite, "../node-sqlite3-wasm.wasm"), join(outdir, "node-sqlite3-wasm.wasm"));
await import(pathToFileURL(join(outdir, "main.js")).href);

// Bundles the simulation's programs and runs the main one. Node 20 cannot run TypeScript as it is.
import { copyFileSync, mkdtempSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { build } from "esbuild";

const root = fileURLToPath(new URL("../..", import.meta.url));
// Inside the package, because Carrel finds its skeleton and its sample by looking upward.
const outdir = mkdtempSync(join(root, ".build-"));
process.on("exit", () => rmSync(outdir, { recursive: true, force: true }));
process.on("SIGINT", () => process.exit(130));
process.on("SIGTERM", () => process.exit(143));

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
  define: { __dirname: "import.meta.dirname" },
});
const sqlite = createRequire(import.meta.url).resolve("node-sqlite3-wasm");
copyFileSync(join(sqlite, "../node-sqlite3-wasm.wasm"), join(outdir, "node-sqlite3-wasm.wasm"));
await import(pathToFileURL(join(outdir, "main.js")).href);

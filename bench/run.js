// Bundles one benchmark and runs it. Node 20 cannot run TypeScript as it is.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { build } from "esbuild";

const root = fileURLToPath(new URL("..", import.meta.url));
// Inside the package, because Carrel finds its skeleton by looking upward.
const folder = join(root, ".build-bench");
process.on("exit", () => rmSync(folder, { recursive: true, force: true }));

const outfile = join(folder, "bench.js");
await build({
  absWorkingDir: root,
  entryPoints: [`bench/${process.argv[2]}.ts`],
  outfile,
  bundle: true,
  packages: "external",
  platform: "node",
  format: "esm",
  logLevel: "error",
});
await import(pathToFileURL(outfile).href);

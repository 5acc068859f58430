// Stands in for dist/reader.js when Carrel runs from its sources, as in the tests. Node 20 cannot load TypeScript.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { build, stop } from "esbuild";
import { ROOT } from "./fingerprint.js";

const outfile = join(ROOT, "node_modules", ".cache", `carrel-reader-${process.pid}.mjs`);
const entryPoints = [join(ROOT, "src", "features", "holdings", "extract", "reader.ts")];
await build({ entryPoints, outfile, bundle: true, packages: "external", platform: "node", format: "esm" });
await stop();
await import(pathToFileURL(outfile).href).finally(() => rmSync(outfile));

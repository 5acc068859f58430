import { build } from "esbuild";
import { ROOT } from "./fingerprint.js";

const BROWSER = "src/surfaces/web/browser";

/** The workbench's scripts and styles. A library that few pages need is a chunk of its own. Gives what went in. */
export async function buildWorkbench(outdir) {
  const { metafile } = await build({
    absWorkingDir: ROOT,
    entryPoints: ["workbench.ts", "workbench.css", "icon.svg"].map((name) => `${BROWSER}/${name}`),
    outdir,
    bundle: true,
    splitting: true,
    format: "esm",
    target: "es2022",
    minify: true,
    loader: { ".svg": "copy" },
    logLevel: "error",
    metafile: true,
  });
  return metafile;
}

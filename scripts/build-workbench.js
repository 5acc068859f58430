import { cpSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { build } from "esbuild";
import { ROOT } from "./fingerprint.js";

const BROWSER = "src/surfaces/web/browser";
const PDFJS = join(ROOT, "node_modules", "pdfjs-dist");

/** What PDF.js fetches as it needs it, by its place under `pdf/`. Each folder has its licences in it. */
const PDF_FILES = {
  "worker.js": "legacy/build/pdf.worker.min.mjs",
  "viewer.css": "legacy/web/pdf_viewer.css",
  "images/loading-icon.gif": "legacy/web/images/loading-icon.gif",
  cmaps: "cmaps",
  iccs: "iccs",
  standard_fonts: "standard_fonts",
  wasm: "wasm",
};

/** QuickJS is what would run the scripts in a PDF, so it is left out. */
function copyPdfFiles(outdir) {
  const filter = (file) => !/quickjs/i.test(basename(file));
  for (const [name, source] of Object.entries(PDF_FILES))
    cpSync(join(PDFJS, source), resolve(ROOT, outdir, "pdf", name), { recursive: true, filter });
}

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
  copyPdfFiles(outdir);
  return metafile;
}

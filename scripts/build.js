import { execFile } from "node:child_process";
import { copyFileSync, mkdirSync, mkdtempSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { build } from "esbuild";
import { buildWorkbench } from "./build-workbench.js";
import { filesUnder, fingerprint, ROOT, STAMP } from "./fingerprint.js";
import { licencesOf } from "./licences.js";

const { resolve } = createRequire(import.meta.url);
const CARREL_VERSION = JSON.stringify(createRequire(import.meta.url)("../package.json").version);
const WASM = "node-sqlite3-wasm.wasm";
const KEEP_REPLACED_MS = 15 * 60_000;

/** Zod brings its messages in dozens of languages, which every command would have to load. English is apart from these. */
const WITHOUT_LOCALES = {
  name: "without-locales",
  setup: (plugin) =>
    plugin.onLoad({ filter: /zod.v4.locales.index\.js$/ }, () => ({ contents: "export {};" })),
};

/** Citation.js would fetch any address that it took its input for. Carrel makes its own requests, so it is left no means to. */
const WITHOUT_FETCHING = {
  name: "without-fetching",
  setup: (plugin) =>
    plugin.onLoad({ filter: /node_modules.(sync|node)-fetch.*\.js$/ }, () => ({
      contents:
        'export class Headers {}; export default () => { throw new Error("No address is fetched here."); };',
    })),
};

const BUNDLE = {
  plugins: [WITHOUT_LOCALES, WITHOUT_FETCHING],
  absWorkingDir: ROOT,
  bundle: true,
  platform: "node",
  format: "esm",
  target: "node20",
  logLevel: "error",
  metafile: true,
  // Bundled CommonJS still requires Node's own modules, and SQLite and PDFium look for their WASM files beside it.
  banner: {
    js: 'import { createRequire as carrelRequire } from "node:module"; const require = carrelRequire(import.meta.url);',
  },
};

const READER = "./src/features/holdings/extract/reader.ts";

/** `reader` is the program in which files are parsed, as seen from the bundle. */
function constants(reader) {
  return { __dirname: "import.meta.dirname", CARREL_VERSION, CARREL_READER: JSON.stringify(reader) };
}

/** The files that lie beside a bundle. */
function addCompanions(folder, metafile) {
  writeFileSync(join(folder, "LICENSES.txt"), licencesOf(metafile));
  copyFileSync(join(dirname(resolve("node-sqlite3-wasm")), WASM), join(folder, WASM));
  copyFileSync(resolve("@hyzyla/pdfium/pdfium.wasm"), join(folder, "pdfium.wasm"));
}

/** One function, which bin/launch.js compiles and calls. A module in it is run only when a command imports it. */
async function buildCommand(outdir, fingerprint) {
  const { outputFiles, metafile } = await build({
    ...BUNDLE,
    entryPoints: ["src/surfaces/cli/main.ts"],
    write: false,
    // PDFs and LaTeX are parsed only in the reader.
    external: ["unpdf", "@unified-latex/*"],
    format: "cjs",
    // The cache of compiled code cannot serve `import()`; and a lowered template has no raw text to escape.
    supported: { "dynamic-import": false, "template-literal": false },
    minifyWhitespace: true,
    lineLimit: 500,
    define: { "import.meta.url": "carrelUrl", CARREL_VERSION, CARREL_READER: JSON.stringify("./reader.js") },
    banner: {
      js: `// ${fingerprint}
(function (require, __filename, __dirname) { "use strict";
const carrelUrl = require("node:url").pathToFileURL(__filename).href;`,
    },
    footer: { js: "})" },
  });
  mkdirSync(outdir, { recursive: true });
  writeFileSync(join(outdir, "cli.cjs"), inAscii(outputFiles[0].text));
  return metafile;
}

/** ASCII is read with no decoding. esbuild escapes all but regular expressions and comments. */
function inAscii(code) {
  return code.replace(/\\\\|\\?([\u0080-\uffff])/g, (all, character) =>
    character ? `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}` : all,
  );
}

/** The command, and the API and reader. Those are split into chunks, so that a program loads only what it uses. */
async function buildPackage(outdir, fingerprint) {
  const entryPoints = { index: "src/index.ts", reader: READER };
  const [command, workbench, { metafile }] = await Promise.all([
    buildCommand(outdir, fingerprint),
    buildWorkbench(join(outdir, "workbench")),
    build({ ...BUNDLE, entryPoints, outdir, splitting: true, define: constants("./reader.js") }),
  ]);
  addCompanions(outdir, { inputs: { ...command.inputs, ...workbench.inputs, ...metafile.inputs } });
}

/** One file, which runs from a library's .github folder with no package.json and no node_modules. */
async function buildAction(outdir) {
  const outfile = join(outdir, "index.mjs");
  // To parse files, it starts itself again as the reader.
  const contents = `if (process.argv[2] === "--confined") await import("${READER}");
    else await import("./src/surfaces/action/main.ts");`;
  const stdin = { contents, resolveDir: ROOT };
  const { metafile } = await build({
    ...BUNDLE,
    stdin,
    outfile,
    define: constants("./index.mjs"),
    minify: true,
    keepNames: true,
    lineLimit: 500,
  });
  addCompanions(outdir, metafile);
}

async function buildDeclarations(outdir) {
  const tsc = join(dirname(resolve("typescript/package.json")), "bin", "tsc");
  const flags = ["--noEmit", "false", "--noCheck", "--declaration", "--emitDeclarationOnly"];
  await promisify(execFile)(process.execPath, [tsc, ...flags, "--outDir", outdir], { cwd: ROOT });
}

/**
 * Moves a build into place file by file, entry points last. A Carrel that is running meanwhile never meets half
 * a file, and for a while still finds the chunks that it has yet to load.
 */
function publish(staged, target) {
  const isEntry = (file) => Number(/^(cli|index|reader)\.[cm]?js$/.test(file));
  const files = filesUnder(staged).sort((one, other) => isEntry(one) - isEntry(other));
  for (const file of files) {
    mkdirSync(dirname(join(target, file)), { recursive: true });
    renameSync(join(staged, file), join(target, file));
  }
  for (const file of filesUnder(target).filter((file) => !files.includes(file))) {
    const builtMs = statSync(join(target, file), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (Date.now() - builtMs > KEEP_REPLACED_MS) rmSync(join(target, file), { force: true });
  }
}

const built = fingerprint();
const staging = mkdtempSync(join(ROOT, ".build-"));
try {
  const outcomes = await Promise.allSettled([
    buildPackage(join(staging, "package"), built),
    buildDeclarations(join(staging, "package", "types")),
    buildAction(join(staging, "action")),
  ]);
  const failure = outcomes.find(({ status }) => status === "rejected")?.reason;
  if (failure === undefined) {
    publish(join(staging, "action"), join(ROOT, "action", "dist"));
    publish(join(staging, "package"), join(ROOT, "dist"));
    writeFileSync(STAMP, built);
  } else {
    // esbuild has printed its own errors.
    console.error(`Carrel could not be built.\n${failure.errors ? "" : failure.stdout || failure.message}`);
    process.exitCode = 1;
  }
} finally {
  rmSync(staging, { recursive: true, force: true });
}

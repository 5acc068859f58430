// `npm start`: the workbench on a sample library, which is founded on first use and kept for the next time.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import envPaths from "env-paths";
import { ROOT } from "./fingerprint.js";

const CARREL = join(ROOT, "bin", "carrel.js");
const folder = resolve(process.env.CARREL_HOME || envPaths("carrel", { suffix: "" }).data);
const library = join(folder, "sample-library");
const extra = process.argv.slice(2);

/** Founded to one side, so that an interrupted first start leaves no half-made library. */
function found() {
  console.error(`Founding a sample library in ${library}…`);
  mkdirSync(folder, { recursive: true });
  const draft = mkdtempSync(join(folder, ".founding-"));
  const { status } = spawnSync(process.execPath, [CARREL, "init", draft, "--sample"], {
    stdio: ["ignore", "ignore", "inherit"],
  });
  if (status === 0 && !existsSync(library)) renameSync(draft, library);
  rmSync(draft, { recursive: true, force: true });
  if (status !== 0) process.exit(1);
}

const ownLibrary = extra.some((argument) => argument.startsWith("-C"));
if (!ownLibrary && !existsSync(library)) found();

// npm runs scripts in Carrel's folder, and a path that she types is relative to her own.
process.chdir(process.env.INIT_CWD ?? ".");
process.argv = [process.execPath, CARREL, ...(ownLibrary ? [] : ["-C", library]), "web", "--open", ...extra];
await import("../bin/carrel.js");

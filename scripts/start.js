// `npm start`: the workbench on a sample library, which is founded on first use and kept for the next time.
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import envPaths from "env-paths";
import { CARREL, foundSample } from "./sample-library.js";

const folder = resolve(process.env.CARREL_HOME || envPaths("carrel", { suffix: "" }).data);
const library = join(folder, "sample-library");
const extra = process.argv.slice(2);

/** Founded to one side, so that an interrupted first start leaves no half-made library. */
function found() {
  console.error(`Founding a sample library in ${library}…`);
  mkdirSync(folder, { recursive: true });
  const draft = mkdtempSync(join(folder, ".founding-"));
  try {
    foundSample(draft);
    if (!existsSync(library)) renameSync(draft, library);
  } catch (error) {
    console.error(`The sample library could not be made. ${error.stdout ?? error.message}`);
    process.exitCode = 1;
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
  if (process.exitCode) process.exit();
}

const ownLibrary = extra.some((argument) => argument.startsWith("-C"));
if (!ownLibrary && !existsSync(library)) found();

// npm runs scripts in Carrel's folder, and a path that she types is relative to her own.
process.chdir(process.env.INIT_CWD ?? ".");
process.argv = [process.execPath, CARREL, ...(ownLibrary ? [] : ["-C", library]), "web", "--open", ...extra];
await import("../bin/carrel.js");

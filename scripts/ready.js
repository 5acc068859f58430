// Installs and builds whatever is missing or stale. It runs before anything is installed, so it uses only Node.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fingerprint, ROOT, STAMP } from "./fingerprint.js";

function textOf(path) {
  return existsSync(path) ? readFileSync(path, "utf8") : null;
}

/** npm notes what it installed in node_modules/.package-lock.json. Optional packages are for other platforms. */
function isInstalled() {
  const installed = JSON.parse(textOf(join(ROOT, "node_modules", ".package-lock.json")) ?? "{}").packages;
  const locked = JSON.parse(readFileSync(join(ROOT, "package-lock.json"), "utf8")).packages;
  return Object.entries(locked).every(
    ([path, { version, optional }]) =>
      path === "" || optional || (installed?.[path]?.version === version && existsSync(join(ROOT, path))),
  );
}

function isBuilt() {
  const bundles = ["dist/cli.cjs", "dist/index.js", "action/dist/index.mjs"];
  return bundles.every((file) => existsSync(join(ROOT, file))) && textOf(STAMP) === fingerprint();
}

/** Output goes to stderr, which leaves stdout to the command that follows. */
function run(doing, command, args, shell = false) {
  console.error(`${doing}…`);
  const { status, error } = spawnSync(command, args, { cwd: ROOT, stdio: ["ignore", 2, 2], shell });
  if (status === 0) return;
  console.error(`${doing} failed. ${error?.message ?? "The reason is above."}`);
  process.exit(1);
}

if (!isInstalled()) {
  const args = ["ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"];
  // On Windows npm is a batch file, which only a shell can start.
  run("Installing Carrel's packages", "npm", args, process.platform === "win32");
}
if (!isBuilt()) run("Building Carrel", process.execPath, [join(ROOT, "scripts", "build.js")]);

import { copyFileSync, existsSync, mkdirSync, readdirSync, rmSync, statSync } from "node:fs";
import { basename, dirname, join, sep } from "node:path";
import { CarrelError } from "../core/errors.ts";
import { sha256 } from "../core/hash.ts";
import type { Machine } from "../core/machine.ts";
import { runIn } from "../external/program.ts";
import { fileHash, replaceFolder } from "./files.ts";
import type { PinnedRuntime } from "./pins.ts";

export const PLATFORM = `${process.platform}/${process.arch}`;
const PROGRAM_MS = 30 * 60_000;

/** What is kept of each package. Other platforms' builds and the install script are not. */
const KEPT: Record<string, string[]> = {
  "onnxruntime-common": ["package.json", "dist"],
  "onnxruntime-node": ["package.json", "dist", `bin/napi-v6/${PLATFORM}`],
};

/** Null where the runtime has a build for this machine. */
export function unsupported({ builds }: PinnedRuntime): string | null {
  if (builds[PLATFORM]) return null;
  const machine =
    PLATFORM === "darwin/x64" ? "a Mac with an Intel processor, or Node made for one" : PLATFORM;
  return `The local models cannot run here: ONNX Runtime has no build for ${machine}.`;
}

function keptFiles(runtime: string): string[] {
  const modules = join(runtime, "node_modules");
  return Object.entries(KEPT)
    .flatMap(([name, parts]) => parts.map((part) => `${name}/${part}`))
    .filter((part) => existsSync(join(modules, part)))
    .flatMap((part) =>
      statSync(join(modules, part)).isFile()
        ? [part]
        : readdirSync(join(modules, part), { recursive: true, encoding: "utf8" }).map(
            (file) => `${part}/${file.replaceAll(sep, "/")}`,
          ),
    )
    .filter(
      (file) =>
        !basename(file).startsWith(".") && statSync(join(modules, file), { throwIfNoEntry: false })?.isFile(),
    )
    .sort();
}

/** The hash of what `sha256sum` prints for the kept files, in the order of their paths under `node_modules`. */
export async function runtimeHash(runtime: string): Promise<string> {
  let listing = "";
  for (const file of keptFiles(runtime))
    listing += `${await fileHash(join(runtime, "node_modules", file))}  ${file}\n`;
  return sha256(listing);
}

export async function isSoundRuntime(runtime: string, { builds }: PinnedRuntime): Promise<boolean> {
  return (await runtimeHash(runtime)) === builds[PLATFORM];
}

/** From another machine's installed models. The caller has seen that it is sound. */
export function copyRuntime(from: string, runtime: string): Promise<void> {
  return replaceFolder(runtime, async (staged) => {
    for (const file of keptFiles(from)) {
      mkdirSync(dirname(join(staged, "node_modules", file)), { recursive: true });
      copyFileSync(join(from, "node_modules", file), join(staged, "node_modules", file));
    }
  });
}

/** Unpacks the runtime from its archives. One that is not among the files `brought` is asked of npm, which knows her registry. */
export function installRuntime(
  machine: Machine,
  pin: PinnedRuntime,
  runtime: string,
  brought: string[],
): Promise<void> {
  return replaceFolder(runtime, async (staged) => {
    for (const [name, { sha256: wanted }] of Object.entries(pin.packages)) {
      const folder = join(staged, "node_modules", name);
      const archive = `${name}-${pin.version}.tgz`;
      const given = brought.find((file) => basename(file) === archive);
      mkdirSync(folder, { recursive: true });
      if (given) copyFileSync(given, join(folder, archive));
      else await pack(machine, pin, name, folder);
      if ((await fileHash(join(folder, archive))) !== wanted)
        throw new CarrelError(
          "model-failed",
          `${archive}, from ${given ? "that folder" : "npm"}, has the wrong hash, so it was not used.`,
          given
            ? "Copy it there again."
            : "See that `npm config get registry` names a registry that you trust.",
        );
      const members = (KEPT[name] ?? []).map((part) => `package/${part}`);
      const failure = await run(machine, folder, [
        "tar",
        "-xzf",
        archive,
        "--strip-components=1",
        ...members,
      ]);
      if (failure)
        throw new CarrelError(
          "model-failed",
          `${archive} could not be unpacked (${failure}).`,
          "Mend that, and install again.",
        );
      rmSync(join(folder, archive));
    }
    if (!(await isSoundRuntime(staged, pin)))
      throw new CarrelError(
        "model-failed",
        "ONNX Runtime did not unpack to the files that are pinned.",
        "Install again.",
      );
  });
}

/** `npm pack` only downloads: it runs none of a registry package's scripts, and fetches none of its dependencies. */
async function pack(
  machine: Machine,
  { packages, version }: PinnedRuntime,
  name: string,
  folder: string,
): Promise<void> {
  const npm = process.platform === "win32" ? ["cmd", "/c", "npm"] : ["npm"];
  const flags = ["--ignore-scripts", "--loglevel=error", "--fetch-retries=0", "--no-update-notifier"];
  const failure = await run(machine, folder, [...npm, "pack", `${name}@${version}`, ...flags]);
  if (!failure) return;
  const all = Object.keys(packages).map((one) => `${one}@${version}`);
  throw new CarrelError(
    "home-unreachable",
    `npm could not fetch ${name}, which runs the models (${failure}).`,
    `Check the network, and install again. Or run \`npm pack ${all.join(" ")}\` on another machine, and bring its two files in the folder that you name.`,
  );
}

/** Returns why a program failed, if it did. */
async function run({ env, interrupted }: Machine, folder: string, command: string[]): Promise<string | null> {
  const signal = AbortSignal.any([AbortSignal.timeout(PROGRAM_MS), ...(interrupted ? [interrupted] : [])]);
  const { started, code, output } = await runIn(folder, { run: command, env, signal });
  interrupted?.throwIfAborted();
  if (code === 0) return null;
  if (/ENOSPC|No space left/.test(output)) throw Object.assign(new Error(output), { code: "ENOSPC" });
  if (!started) return `${command[0]} is not installed`;
  return (
    output
      .trim()
      .split("\n")[0]
      ?.replace(/^npm (error|ERR!) (code )?/, "") || "it was stopped"
  );
}

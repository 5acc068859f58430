import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { LIMITS, OVER } from "./limits.ts";
import type { Confinement, Mechanism, Wrapped } from "./mechanism.ts";
import { isWithin } from "./paths.ts";

const FOLDER = "/folder";
/** A program from elsewhere is shown here, so that not even the names of the folders above it appear. */
const PROGRAM = "/program";
const NOBODY = { uid: 65534, gid: 65534 };
/** The kernel counts threads, of which Node alone starts about ten. */
const THREADS = 4 * LIMITS.processes;
/** The kernel counts what one process has reserved, used or not. Node cannot start under a cap on its address space. */
const RESERVED_BYTES = 2 * LIMITS.memoryBytes;

/** Not all of /usr, since /usr/src, /usr/home and /usr/local/etc hold people's own files. */
const SYSTEM_FOLDERS = [
  ...["", "/usr", "/usr/local"].flatMap((prefix) =>
    ["bin", "sbin", "lib", "lib32", "lib64", "libexec", "share", "include"].map((one) => `${prefix}/${one}`),
  ),
  ...["alternatives", "ld.so.cache", "fonts", "R"].map((one) => `/etc/${one}`),
];

export const BUBBLEWRAP: Mechanism = {
  name: "bubblewrap",
  program: "bwrap",
  systemFolders: SYSTEM_FOLDERS,
  ifMissing:
    "Install bubblewrap 0.8 or newer, with `sudo apt install bubblewrap` or `sudo dnf install bubblewrap`.",
  ifBroken:
    "Install bubblewrap 0.8 or newer and util-linux, and allow `bwrap` to make user namespaces, which Ubuntu 24.04 and most containers forbid. See “The sandbox” in docs/reference/roles.md.",
  wrap,
  excess: async (pid) => excess(pid),
};

function wrap(bwrap: string, { program, args, sight, folder, files }: Confinement): Wrapped {
  const inside = (path: string): string =>
    path === program.file ? join(PROGRAM, "bin", basename(path)) : join(PROGRAM, "lib");
  const links = SYSTEM_FOLDERS.filter((path) => existsSync(path) && realpathSync(path) !== path);
  const shown = outermost(sight.system);
  const covered = outermost(sight.hidden).filter((path) => shown.some((one) => isWithin(path, one)));
  const run = [
    [bwrap, "--unshare-all", "--unshare-user", "--disable-userns", "--cap-drop", "ALL"],
    ["--die-with-parent", "--new-session", "--hostname", "sandbox"],
    ...shown.map((path) => ["--ro-bind", path, path]),
    ...links.map((path) => ["--symlink", realpathSync(path), path]),
    ...covered.map((path) => ["--tmpfs", path, "--remount-ro", path]),
    ...program.needs.map((path) => ["--ro-bind", path, inside(path)]),
    ["--proc", "/proc", "--dev", "/dev"],
    // All that it can write to is in memory, and of a fixed size.
    ...[FOLDER, "/tmp", "/dev/shm"].map((path) => ["--size", String(LIMITS.diskBytes), "--tmpfs", path]),
    ...files.map((path, index) => ["--file", String(3 + index), join(FOLDER, path)]),
    ...["/proc", "/dev", "/"].map((path) => ["--remount-ro", path]),
    ["--chdir", FOLDER, "--", "/usr/bin/env", "-u", "PWD", "/usr/bin/prlimit", "--core=0"],
    [`--data=${RESERVED_BYTES}`, `--nproc=${THREADS}`, `--fsize=${LIMITS.diskBytes}`],
    [`--nofile=${LIMITS.openFiles}`, "--", program.needs.length > 0 ? inside(program.file) : program.file],
    args,
  ].flat();
  // The kernel does not cap root's processes, so root gives way to an account that it does cap.
  const mayStepDown =
    process.getuid?.() === 0 && hasNobody() && [bwrap, ...program.needs, ...covered].every(isOpenToAll);
  return {
    run,
    env: {
      PATH: `${PROGRAM}/bin:/usr/local/bin:/usr/bin:/bin`,
      HOME: FOLDER,
      TMPDIR: "/tmp",
      LANG: "C.UTF-8",
    },
    handed: files.map((path) => join(folder, path)),
    ...(mayStepDown && { account: NOBODY }),
  };
}

function outermost(paths: string[]): string[] {
  return paths.filter((path) => !paths.some((other) => other !== path && isWithin(path, other)));
}

/** A container may have been given root's id alone. */
function hasNobody(): boolean {
  return [...readProc("self/uid_map").matchAll(/(\d+) +\d+ +(\d+)/g)].some(
    ([, first, size]) => Number(first) <= NOBODY.uid && NOBODY.uid < Number(first) + Number(size),
  );
}

function isOpenToAll(path: string): boolean {
  return path === "/" || ((statSync(path).mode & 0o001) !== 0 && isOpenToAll(dirname(path)));
}

/** Empty once the process has ended. */
function readProc(path: string): string {
  try {
    return readFileSync(`/proc/${path}`, "utf8");
  } catch {
    return "";
  }
}

/** No process can leave the family: the sandbox's first process adopts each orphan. */
function excess(pid: number): string | null {
  const all = readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name))
    .map((id) => {
      const status = readProc(`${id}/status`);
      const field = (name: string): number =>
        Number(new RegExp(`^${name}:\\s*(\\d+)`, "m").exec(status)?.[1] ?? 0);
      return { id: Number(id), field, parent: field("PPid") };
    });
  const family = all.filter(({ id }) => id === pid);
  for (const { id } of family) family.push(...all.filter(({ parent }) => parent === id));
  // Two of them are bubblewrap's own.
  if (family.length - 2 > LIMITS.processes) return OVER.processes;
  const kib = family.reduce(
    (sum, { field }) => sum + field("RssAnon") + field("RssShmem") + field("VmSwap"),
    0,
  );
  return kib * 1024 > LIMITS.memoryBytes ? OVER.memory : null;
}

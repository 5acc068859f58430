import { execFile } from "node:child_process";
import { realpathSync } from "node:fs";
import { promisify } from "node:util";
import { LIMITS, OVER } from "./limits.ts";
import type { Confinement, Mechanism, Wrapped } from "./mechanism.ts";
import { isWithin } from "./paths.ts";

const SYSTEM_FOLDERS = [
  ...["/bin", "/sbin", "/usr/bin", "/usr/sbin", "/usr/lib", "/usr/libexec", "/usr/share"],
  // Not all of /System, since /System/Volumes/Data holds the home folders.
  ...["/System/Library", "/System/Volumes/Preboot/Cryptexes", "/private/var/db/dyld", "/private/var/select"],
  ...["/Library/Frameworks", "/Library/Developer/CommandLineTools"],
  ...["/usr/local", "/opt/homebrew"].flatMap((prefix) =>
    ["bin", "lib", "opt", "share", "Cellar", "etc/openssl@3/openssl.cnf"].map((one) => `${prefix}/${one}`),
  ),
];

/** By name, because `kern.procargs2` would give away another process's environment. */
const FACTS = `(sysctl-name-prefix "hw.") (sysctl-name-prefix "machdep.cpu.") (sysctl-name-prefix "kern.os")
  (sysctl-name "kern.version" "kern.hostname" "kern.argmax" "kern.maxfilesperproc" "kern.usrstack64")`;

export const SEATBELT: Mechanism = {
  name: "Seatbelt",
  program: "sandbox-exec",
  systemFolders: SYSTEM_FOLDERS,
  ifMissing: "It comes with macOS, as `/usr/bin/sandbox-exec`. Put `/usr/bin` on the PATH.",
  ifBroken: "Start Carrel from Terminal, outside any other sandbox, or run it on Linux with bubblewrap.",
  wrap,
  excess,
};

/** The last rule that matches decides. Forking is not allowed, since nothing here could find a child that hid. */
function wrap(sandboxExec: string, { program, args, sight, folder }: Confinement): Wrapped {
  const own = realpathSync(folder);
  // Paths go in as parameters, so that no name can be read as a rule.
  const paths: string[] = [];
  const rule = (verdict: string) => (path: string) =>
    `(${verdict} (subpath (param "P${paths.push(path) - 1}")))`;
  const readable = rule("allow file-read* file-map-executable process-exec");
  const above = [own, ...program.needs, ...sight.system].flatMap((path) =>
    [...path.matchAll(/(?<=.)\//g)].map(({ index }) => path.slice(0, index)),
  );
  const profile = [
    "(version 1) (deny default)",
    `(allow sysctl-read ${FACTS})`,
    "(allow signal process-info* (target self))",
    '(allow file-read* (literal "/" "/dev/null" "/dev/zero" "/dev/random" "/dev/urandom"))',
    '(allow file-write-data (literal "/dev/null"))',
    ...sight.system.map(readable),
    ...sight.hidden
      .filter((path) => sight.system.some((one) => isWithin(path, one)))
      .map(rule("deny file-read* file-map-executable process-exec")),
    ...program.needs.map(readable),
    ...[...new Set(above)].map(
      (path) => `(allow file-read-metadata (literal (param "P${paths.push(path) - 1}")))`,
    ),
    rule("allow file-read* file-write*")(own),
  ].join("\n");
  const capped = `ulimit -c 0 && ulimit -n ${LIMITS.openFiles} && ulimit -f ${LIMITS.diskBytes / 1024} && exec "$@"`;
  return {
    run: [
      ...["/bin/sh", "-c", capped, "sh", sandboxExec, "-p", profile],
      ...paths.flatMap((path, index) => ["-D", `P${index}=${path}`]),
      ...[program.file, ...args],
    ],
    env: { PATH: "/usr/bin:/bin", HOME: own, TMPDIR: own, LANG: "en_US.UTF-8" },
  };
}

async function excess(pid: number, folder: string): Promise<string | null> {
  const bytes = async (program: string, ...args: string[]): Promise<number> => {
    // Each fails when what it measures goes away meanwhile, and still prints what it found.
    const { stdout } = await promisify(execFile)(program, args).catch((failed: { stdout: string }) => failed);
    return 1024 * Number.parseInt(stdout, 10);
  };
  if ((await bytes("/bin/ps", "-o", "rss=", "-p", String(pid))) > LIMITS.memoryBytes) return OVER.memory;
  return (await bytes("/usr/bin/du", "-sk", folder)) > LIMITS.diskBytes ? OVER.disk : null;
}

import { copyFileSync, existsSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { type Machine, THIS_MACHINE } from "../../../src/base/core/machine.ts";
import { programsNamed } from "../../../src/base/external/sandbox/paths.ts";
import { openSandbox, type Sandbox } from "../../../src/base/external/sandbox/sandbox.ts";
import { sandboxInstaller } from "../../../src/surfaces/action/install-sandbox.ts";
import { folder } from "../git/scratch.ts";

const withEnv = (env: Machine["env"]): Machine => ({ ...THIS_MACHINE, env });

async function confined(
  run: string[],
  machine = THIS_MACHINE,
  hidden: string[] = [],
): ReturnType<Sandbox["run"]> {
  const sandbox = await openSandbox(machine, hidden);
  if ("problem" in sandbox) throw new Error(`${sandbox.problem} ${sandbox.remedy}`);
  const files = [{ path: "calc/x.md", content: Buffer.from("a draft") }];
  return sandbox.run({ run, files, signal: AbortSignal.timeout(60_000) });
}

const node = (script: string): ReturnType<Sandbox["run"]> => confined([process.execPath, "-e", script]);

function script(where: string, name: string, lines: string): void {
  writeFileSync(join(where, name), `#!/bin/sh\n${lines}\n`, { mode: 0o755 });
}

describe.runIf(process.platform === "linux")("bubblewrap", () => {
  test("a command has its drafts, and no other file, process or server", async () => {
    const outside = folder();
    const server = createServer((socket) => socket.end());
    await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
    const { output } = await node(`
      fs.appendFileSync("calc/x.md", ", changed");
      const processes = fs.readdirSync("/proc").filter(Number);
      net.connect(${(server.address() as AddressInfo).port}, "127.0.0.1").on("error", ({ code }) =>
        console.log(fs.readFileSync("calc/x.md", "utf8"), fs.existsSync(${JSON.stringify(outside)}), processes.join(), code));
    `).finally(() => server.close());
    expect(output).toBe("a draft, changed false 1,2 ECONNREFUSED\n");
  });

  test("a library, a home or CARREL_HOME under a system folder is hidden", async () => {
    const list = ["ls", "/usr/share/doc"];
    expect((await confined(list)).output).not.toBe("");
    const empty = { code: 0, output: "" };
    expect(await confined(list, THIS_MACHINE, ["/usr/share/doc"])).toMatchObject(empty);
    for (const name of ["HOME", "CARREL_HOME"])
      expect(await confined(list, withEnv({ [name]: "/usr/share/doc" }))).toMatchObject(empty);
  });

  test.each([
    [".nvm/v20", "bin,lib"],
    [".local", "bin"],
    [".", "bin"],
  ])("a program under ~/%s brings only its %s", async (prefix, shown) => {
    const home = folder();
    for (const name of ["bin", "lib", "etc"]) mkdirSync(join(home, prefix, name), { recursive: true });
    script(join(home, prefix, "bin"), "mine", `ls -m /program /program/bin; test -e ${home} || echo no home`);
    copyFileSync("/bin/true", join(home, prefix, "bin/other"));
    const machine = withEnv({ HOME: home, PATH: `${join(home, prefix, "bin")}:${process.env.PATH}` });
    const { output } = await confined(["mine"], machine);
    expect(output.replaceAll(", ", ",")).toBe(`/program:\n${shown}\n\n/program/bin:\nmine\nno home\n`);
  });

  test("memory is capped for all its processes together", async () => {
    const hold = "globalThis.held = Buffer.alloc(600 * 2 ** 20, 1); setInterval(Date, 999)";
    const { excess } = await node(`child_process.spawn(process.execPath, ["-e", "${hold}"]); ${hold}`);
    expect(excess).toContain("1024 MiB of memory");
  });

  test("so are processes, files and output", async () => {
    expect(
      (await node('for (let n = 0; n < 70; n++) child_process.spawn("sleep", ["50"])')).excess,
    ).toContain("64 processes");
    const { output } = await node(`for (const where of [".", "/tmp", "/dev/shm", "/dev", "/", "/usr/lib"])
      try { for (const name of "ab") fs.writeFileSync(where + "/" + name, Buffer.alloc(40 * 2 ** 20)) }
      catch ({ code }) { console.log(code) }`);
    expect(output).toBe("ENOSPC\n".repeat(3) + "EROFS\n".repeat(3));
    expect((await node('console.log("x".repeat(99999))')).output).toContain("more bytes were not kept");
  });

  test.each([
    ["echo 'bwrap: setting up uid map: Permission denied' >&2; exit 1", "uid map"],
    ['while [ "$1" != -- ]; do shift; done; shift; exec "$@"', "was not confined"],
  ])("a bwrap that does `%s` is not trusted", async (lines, problem) => {
    const bin = folder();
    script(bin, "bwrap", lines);
    expect(await openSandbox(withEnv({ PATH: bin }), [])).toEqual({
      problem: expect.stringContaining(problem),
      remedy: expect.stringContaining("user namespaces"),
    });
  });

  test("the Action installs it on GitHub's runners alone, and changes no more than it must", async () => {
    const bin = folder();
    const [real = ""] = programsNamed("bwrap", process.env.PATH ?? "");
    symlinkSync("/bin/ln", join(bin, "ln"));
    script(
      bin,
      "sudo",
      `case "$*" in *install*bubblewrap) ln -s ${real} ${bin};; *sysctl*) : >${bin}/sysctl;; esac`,
    );
    const opened = async (RUNNER_ENVIRONMENT: string): Promise<unknown> => {
      const runner = withEnv({ PATH: bin, RUNNER_ENVIRONMENT });
      await sandboxInstaller(runner, () => {})();
      return openSandbox(runner, []);
    };
    expect(await opened("self-hosted")).toHaveProperty("problem");
    expect(await opened("github-hosted")).toHaveProperty("run");
    expect(existsSync(join(bin, "sysctl"))).toBe(false);
  });
});

import { spawnSync } from "node:child_process";
import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folder } from "../../base/git/scratch.ts";
import { Cli } from "../../support/cli.ts";

test("the commands of FORMAT.md read and verify a library without Carrel, and notice damage", async () => {
  const dir = folder();
  const cli = new Cli(dir);
  await cli.json("init", dir, "--sample");
  await cli.say("Good morning, library.");
  const text = readFileSync(join(dir, "FORMAT.md"), "utf8");
  const [naming = "", pointer = "", ...steps] = [...text.matchAll(/^```sh\n([\s\S]*?)^```/gm)].map(
    ([, script]) => script,
  );
  const printed = (script: string): string => {
    const { stdout, stderr } = spawnSync("sh", ["-c", `{\n${naming}} >/dev/null\n${script}`], {
      cwd: dir,
      env: { ...process.env, TMPDIR: folder() },
    });
    return `${stdout}${stderr}`;
  };

  expect(printed(pointer)).toBe("morning, librar");
  expect(steps).toHaveLength(5);
  expect(printed(steps.join("\n"))).toBe("");
  const [master = ""] = cli.git("ls-files", "store/masters").split("\n");
  appendFileSync(join(dir, master), "More.");
  expect(printed(steps.join("\n"))).toBe(`${master} is not in the manifest\n`);
});

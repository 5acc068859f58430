import { existsSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { programsNamed } from "../../../src/base/external/sandbox/paths.ts";
import { folder } from "../../base/git/scratch.ts";
import type { Cli } from "../../support/cli.ts";
import type { Script } from "../../support/model-server.ts";
import { stageFor } from "../../support/stage.ts";

const stage = stageFor();

function using(...uses: [name: string, input: object][]): Script {
  return ({ messages }) => {
    const told = messages.filter(({ role }) => role === "tool").map(({ text }) => text);
    const [name, input] = uses[told.length] ?? [];
    return name ? { tool: { name, input } } : { text: told.join("\n\n") };
  };
}

function commitGrant(cli: Cli, terms: object, name = "mine"): void {
  const grant = { role: "performer", reason: "Mine", write: "notes", expires: "2026-02-01", ...terms };
  mkdirSync(join(cli.dir, "grants"), { recursive: true });
  writeFileSync(join(cli.dir, `grants/${name}.yml`), JSON.stringify(grant));
  cli.git("add", "grants");
  cli.git("commit", "-m", "Grant by hand");
}

const listed = async (cli: Cli): Promise<string | undefined> => (await cli.say("/grants")).reply?.text;
const noting = using(["write_draft", { name: "notes/x", text: "Words." }]);

test("a grant that ends in 2099 is reported, never comes into force, and can be mended", async () => {
  const cli = stage.open({ performer: noting });
  commitGrant(cli, { expires: "2099-01-01" });
  expect((await cli.run("say", "Take a note.")).stdout).toContain("must expire within a year");
  expect(cli.events("finding.raised")).toContainEqual(
    expect.objectContaining({ kind: "grant-refused", turn: expect.any(String) }),
  );
  expect((await cli.run("doctor")).stdout).toContain("grants/mine.yml is not in force");
  commitGrant(cli, {});
  expect(await listed(cli)).toContain("performer: in force");
  commitGrant(cli, { expires: "2099-01-01" });
  cli.time = "2098-12-01T00:00:00Z";
  await cli.say("Take a note.");
  expect(cli.events("draft.written")).toEqual([]);
});

test("its year counts from its commit, though Carrel first sees it much later", async () => {
  const cli = stage.open();
  commitGrant(cli, { expires: "2099-01-01" });
  cli.time = "2098-12-01T00:00:00Z";
  expect(await listed(cli)).toContain("performer: refused");
});

test.each([
  [{ role: "scribe" }, "mine", "can use tools"],
  [{ role: "nobody" }, "mine", "has no role"],
  [{ write: "shared/x" }, "mine", "only an individual"],
  [{ conversation: "c9" }, "mine", "no conversation c9"],
  [{ expires: "2020-01-01" }, "mine", "end in the future"],
  [{}, "Mine", "in lower case"],
])("%j in %s.yml is refused", async (terms, name, why) => {
  const cli = stage.open();
  commitGrant(cli, terms, name);
  expect(await listed(cli)).toMatch(new RegExp(`: refused[^]*${why}`));
});

test("a script that the model wrote cannot see the library or a key, and without a sandbox it is not run", async () => {
  const cli = stage.open();
  const text = `const fs = require("fs");
    console.log("library", fs.existsSync(${JSON.stringify(cli.dir)}));
    console.log("key", /API_KEY/.test(fs.readFileSync("/proc/" + process.ppid + "/environ")));`;
  stage.players.performer = using(
    ["write_draft", { name: "calc/x", text }],
    ["run_command", { name: "sums" }],
  );
  await cli.say('/grant performer write calc execute sums "node calc/x.md" to add up');
  await cli.json("merge", "2");
  expect((await cli.say("Add up.")).reply?.text).toContain("library false\nkey false");
  expect((await cli.run("doctor")).stdout).toContain("confined a trial program");

  const [bin, mark] = [folder(), join(folder(), "ran")];
  for (const name of ["git", "node"])
    symlinkSync(programsNamed(name, process.env.PATH ?? "")[0] ?? "", join(bin, name));
  cli.env.PATH = bin;
  const tools = using(
    ["write_draft", { name: "calc/x", text: `require("fs").writeFileSync(${JSON.stringify(mark)}, "")` }],
    ["run_command", { name: "sums" }],
  );
  stage.players.performer = (call) =>
    call.messages.filter(({ role }) => role === "tool").length < 2 ? tools(call) : { text: "All is well." };
  expect((await cli.run("say", "Add up again.")).stdout).toMatch(/Did not run .*apt install bubblewrap/s);
  expect(existsSync(mark)).toBe(false);
  expect((await cli.run("doctor")).stdout).toContain("apt install bubblewrap");
});

import { execSync } from "node:child_process";
import { pathToFileURL } from "node:url";
import { beforeAll, expect, test } from "vitest";
import type { Fault } from "../../../src/features/custody/faults.ts";
import type { Findings } from "../../../src/features/findings/list.ts";
import { runtimeOn } from "../../../src/features.ts";
import { openLibrary } from "../../../src/kernel/library/locate.ts";
import { settleMain } from "../../../src/kernel/proposals/landings.ts";
import { folder, herGit } from "../../base/git/scratch.ts";
import { Cli } from "../../support/cli.ts";

const EGRETS = { "egrets.md": "# Egrets\n\nEgrets stalk frogs at dawn.\n" };
let original: Cli;

beforeAll(async () => {
  original = await Cli.holding({ "herons.md": "# Herons\n\nHerons eat fish at dusk.\n" });
});

async function faults(cli: Cli): Promise<string[]> {
  return JSON.parse((await cli.run("--json", "check")).stdout).faults.map(({ rule }: Fault) => rule);
}

function reset(): Cli {
  const cli = original.copy();
  cli.git("reset", "--hard", "HEAD~1");
  return cli;
}

const commitHers = (cli: Cli): void => cli.amend("README.md", /$/, "\nA line of hers.\n");

/** Runs the git command that Carrel advises. */
async function putBack(cli: Cli): Promise<void> {
  const [, command = ""] = /run `(git [^`]+)`/.exec((await cli.run("proposals")).stderr) ?? [];
  cli.git("config", "user.name", "Reader");
  cli.git("config", "user.email", "reader@localhost");
  execSync(command, { cwd: cli.dir, stdio: "pipe" });
}

test("it stays a fault through turns, new commits, a lost index and a dismissed finding, and nothing is merged", async () => {
  const cli = reset();
  expect(await cli.text("say", "What do herons eat?")).toMatch(/Herons eat fish[\s\S]*Main was rewritten/);
  commitHers(cli);
  await cli.say("/finding 1 expected I know");
  const elsewhere = new Cli(cli.dir);
  await elsewhere.say("Good morning.");
  expect((await elsewhere.run("doctor")).stdout).toMatch(/fault +Main was rewritten/);
  const { proposal } = await cli.add(EGRETS);
  expect(await cli.failure("merge", `${proposal}`)).toMatchObject({
    message: expect.stringContaining("/ratify"),
  });
  expect(await faults(cli)).toContain("main-rewritten");

  await putBack(cli);
  await cli.json("merge", `${proposal}`);
  expect(await faults(cli)).toEqual([]);
  expect(
    cli
      .git("grep", "-l", "-e", "Herons eat", "-e", "A line of hers", "--", "README.md", "store/masters")
      .split("\n"),
  ).toHaveLength(2);
});

test("commits made before Carrel noticed are kept when it is put back, and the finding closes", async () => {
  const cli = reset();
  commitHers(cli);
  expect(await cli.text("findings")).toContain("Main was rewritten");
  cli.git("reflog", "expire", "--expire=now", "--all");
  cli.git("gc", "--prune=now");
  await putBack(cli);
  expect((await cli.json<Findings>("findings")).findings).toMatchObject([
    { kind: "foreign-landing", status: "fixed" },
  ]);
  expect(await faults(cli)).toEqual([]);
  expect(cli.git("for-each-ref", "refs/carrel/approved-main")).toBe("");
});

test.each([false, true])(
  "she may ratify it by the line that she was first given (lost commit pruned: %s)",
  async (pruned) => {
    const cli = reset();
    if (pruned) {
      cli.git("update-ref", "-d", "ORIG_HEAD");
      cli.git("reflog", "expire", "--expire=now", "--all");
      cli.git("gc", "--prune=now");
    }
    const [line = ""] = /\/ratify \w+/.exec(await cli.text("say", "Good morning.")) ?? [];
    commitHers(cli);
    expect(await faults(cli)).toEqual(["main-rewritten"]);
    await cli.say(`${line} It was the wrong paper`);
    expect(await faults(cli)).toEqual([]);
    expect(await cli.json("search", "herons", "--in", "store")).toMatchObject({ hits: [] });
    expect(await cli.add(EGRETS, "--merge")).toMatchObject({ merged: true });
  },
);

test("a source that was cited, and then given up, is no fault in a backup, and replay counts the calls that held it", async () => {
  const cli = original.copy();
  await cli.say("What do herons eat?");
  cli.git("reset", "--hard", "HEAD~1");
  expect(new Set(await faults(cli))).toEqual(new Set(["event-pointer", "main-rewritten"]));
  await cli.say(`/ratify ${cli.git("rev-parse", "main")} It was private`);
  expect(await faults(cli)).toEqual([]);
  const restored = new Cli();
  await cli.json("mirror", "--backup", folder());
  await cli.json("drill", "--into", restored.dir);
  const { calls, matched, givenUp } = await restored.json<{
    calls: number;
    matched: number;
    givenUp: number;
  }>("replay");
  expect([givenUp > 0, matched + givenUp]).toEqual([true, calls]);
});

test("a home that is a plain git repository is held to the same", async () => {
  const [home, cli] = [folder(), new Cli()];
  herGit(home, "clone", "--bare", "--quiet", original.dir, ".");
  cli.git("clone", "--quiet", pathToFileURL(home).href, ".");
  cli.git("reset", "--hard", "HEAD~1");
  cli.git("push", "--force", "origin", "main");
  await cli.say("Good morning.");
  expect(await faults(cli)).toEqual(["main-rewritten"]);
  await putBack(cli);
  expect(await faults(cli)).toEqual([]);
});

test("a merge by another process is not taken for a rewrite", async () => {
  const cli = original.copy();
  const library = await openLibrary(cli.dir, runtimeOn({ env: cli.env, now: () => new Date(cli.time) }));
  await cli.add(EGRETS, "--merge");
  await settleMain(library, null).finally(() => library.close());
  expect(cli.events("finding.raised")).toEqual([]);
});

test("a merge that was stopped after main had moved is finished by running it again", async () => {
  const cli = original.copy();
  const { proposal } = await cli.add(EGRETS);
  cli.git("merge", "--no-ff", `proposal/${proposal}`);
  expect(await cli.json("merge", `${proposal}`, "--reason", "I need it")).toMatchObject({ decided: true });
  expect(cli.events("proposal.merged").at(-1)).toMatchObject({ proposal, reason: "I need it" });
  expect(await cli.json("merge", `${proposal}`)).toMatchObject({ decided: true });
  expect(cli.events("proposal.merged").filter((merge) => merge.proposal === proposal)).toHaveLength(1);
});

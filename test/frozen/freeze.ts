// Makes the frozen library of this version. It is run on purpose: docs/development/testing.md says when and how.
import { execFile, execFileSync } from "node:child_process";
import { constants, copyFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { homedir, hostname, tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { jsonFile, sha256 } from "../../src/base/core/hash.ts";
import { folder } from "../base/git/scratch.ts";
import { Scene } from "../kernel/reconciler/scene.ts";
import { Cli } from "../support/cli.ts";
import { EVENT_TYPES } from "../support/features.ts";
import { startGitHub } from "../support/github/index.ts";
import { startModelServer } from "../support/model-server.ts";
import { QUESTION } from "../support/stage.ts";
import { AT_THE_KEYBOARD_MS, atTheKeyboard } from "./at-the-keyboard.ts";
import { cast, cue, speaking } from "./cast.ts";
import { fieldsLacking } from "./fields.ts";
import { onAForge } from "./on-a-forge.ts";
import { answersOf } from "./questions.ts";
import { eventsIn, eventTypesIn, type Frozen, LIBRARIES, thaw } from "./thaw.ts";

const TARGET = join(LIBRARIES, JSON.parse(readFileSync("package.json", "utf8")).version);
if (existsSync(`${TARGET}.bundle`))
  throw new Error(
    `${TARGET}.bundle is frozen. Raise the version in package.json to freeze another beside it.`,
  );

/** The fields of events that the library need not hold. */
const LEFT_OUT = [
  // These take a race, a broken sandbox, a second move and a dead worker.
  "budget.reserved.spent",
  "command.ended.why",
  "library.moved.afresh",
  "turn.claimed.takenFrom",
  // A new node has none of these. They are given later, by other events.
  "node.proposed.node.hanzi",
  "node.proposed.node.personal",
  "node.proposed.node.same-as",
  // An embedding has no cache.
  "texts.embedded.tokens.cacheWritten",
].sort();

// Carrel asks git who is at the keyboard, even before there is a repository to say.
Object.assign(process.env, {
  GIT_CONFIG_COUNT: "1",
  GIT_CONFIG_KEY_0: "user.name",
  GIT_CONFIG_VALUE_0: "Researcher",
});

// The reading copy is made with it. Without it the freezing would fail only at its end.
execFileSync("rclone", ["version"]);

const git = (cwd: string, ...args: string[]): Promise<unknown> => promisify(execFile)("git", args, { cwd });

const cli = new Cli();
const scene = new Scene();

beforeAll(async () => {
  const [github, models] = await Promise.all([startGitHub(), startModelServer(cast)]);
  const [ada, bob] = [github.account("researcher"), github.account("colleague")];
  const repo = await github.createRepo(ada, "library");
  repo.grant(bob, "write");
  const clone = async (): Promise<string> => {
    const into = folder();
    await git(into, "clone", "--quiet", repo.remote(ada.token), ".");
    return into;
  };
  Object.assign(scene, { models, cache: folder(), hosted: { github, repo, ada, bob, clone } });
  Object.assign(cli.env, models.env("anthropic"), { PATH: process.env.PATH });
  cli.time = new Date(github.clock.ms() - AT_THE_KEYBOARD_MS).toISOString();
});
afterAll(() => Promise.all([scene.github.stop(), scene.models.close()]));

describe("in a folder", () => atTheKeyboard(cli));

test("search by meaning", async () => {
  scene.models.embedder = (texts) => texts.map((text) => [/mulch/i.test(text) ? 3 : 0, 1]);
  Object.assign(cli.env, scene.models.env("openai"));
  const setting = "embeddings:\n  model: openai:text-embedding-3-small\n  floor: 0.4\n";
  cli.amend("carrel.yml", /$/, setting);
  await cli.say(QUESTION);
  cue.seats = speaking;
  await cli.say(`/colloquy tally-alone ${QUESTION}`);
  // Whoever thaws the library has no key.
  cli.amend("carrel.yml", setting, "");
});

test("the move", async () => {
  await git(cli.dir, "push", "--quiet", scene.repo.remote(scene.ada.token), "main", "record");
});

describe("on a forge", () => onAForge(scene));

test("the freezing", async () => {
  const made = join(folder(), "library.bundle");
  await scene.repo.git.run(["bundle", "create", made, "main", "record", "--branches=proposal/*"]);
  const thawed = thaw(made);
  thawed.time = new Date(scene.github.clock.ms()).toISOString();
  const events = eventTypesIn(thawed);
  expect(scene.models.rejections).toEqual([]);
  expect(events).toEqual([...EVENT_TYPES].sort());
  expect(fieldsLacking(eventsIn(thawed))).toEqual(LEFT_OUT);
  expect(await thawed.json("check")).toEqual({ ok: true, faults: [] });

  const everything = thawed.git("log", "--all", "--patch", "--text", "--format=fuller");
  for (const own of [
    `${tmpdir()}/`,
    `${homedir()}/`,
    process.cwd(),
    cli.env.ANTHROPIC_API_KEY,
    cli.env.OPENAI_API_KEY,
  ])
    expect([own, everything.includes(String(own))]).toEqual([own, false]);
  // Git falls back on the machine's name for an e-mail address.
  expect(everything.includes(`@${hostname()}>`)).toBe(false);
  expect(everything.match(/\bgh[a-z]_[0-9a-f]{36}/)).toBeNull();

  const frozen: Frozen = {
    time: thawed.time,
    sha256: sha256(readFileSync(made)),
    events,
    answers: await answersOf(thawed),
  };
  mkdirSync(LIBRARIES, { recursive: true });
  copyFileSync(made, `${TARGET}.bundle`, constants.COPYFILE_EXCL);
  writeFileSync(`${TARGET}.json`, jsonFile(frozen));
});

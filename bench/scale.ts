import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { appendFileSync, existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { packagePath } from "../src/base/core/package-files.ts";
import { say } from "../src/features/conversation/say.ts";
import { runtimeOn } from "../src/features.ts";
import { openLibrary } from "../src/kernel/library/locate.ts";
import { sessionIn } from "../src/kernel/operations/session.ts";
import { type Call, type Reply, startModelServer } from "../test/support/model-server.ts";
import { generateLibrary, writer } from "./generated-library.ts";

const WARM_UP = 3;
const EXCHANGES = 50;
const EXCHANGES_PER_EDGE = 5;
const STARTS = 11;
const MIB = 2 ** 20;
const SAY_PEAK = `data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))`;

const { values } = parseArgs({
  args: process.argv.slice(3),
  strict: false,
  options: { sizes: { type: "string", default: "1000,10000,100000" }, keep: { type: "string" } },
});
const sizes = String(values.sizes).split(",").map(Number);
const root = values.keep ? String(values.keep) : mkdtempSync(join(tmpdir(), "carrel-bench-"));
const home = join(root, "home");
const { sentences, word } = writer(`asked at ${Date.now()}`);
const rows = new Map<string, number[]>();
let edgeIsDue = false;

function note(row: string, place: number, value: number): void {
  rows.set(row, Object.assign(rows.get(row) ?? [], { [place]: value }));
}

function median(times: number[]): number {
  return times.toSorted((a, b) => a - b)[Math.floor(times.length / 2)] ?? 0;
}

async function timed(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

function git(cwd: string, ...args: string[]): string {
  const identity = ["-c", "user.name=Researcher", "-c", "user.email=researcher@localhost", "-c", "gc.auto=0"];
  return execFileSync("git", [...identity, ...args], { cwd, encoding: "utf8", stdio: "pipe" }).trim();
}

/** The built command, in a new process. Returns what it printed last on stderr. */
function carrel(folder: string, args: string[], nodeArgs: string[] = []): string {
  const command = [...nodeArgs, packagePath("bin", "carrel.js"), "-C", folder, "--json", ...args];
  const { status, stderr, stdout } = spawnSync(process.execPath, command, {
    env: { PATH: process.env.PATH, CARREL_HOME: home },
    encoding: "utf8",
  });
  assert.equal(status, 0, stdout + stderr);
  return stderr.trim().split("\n").at(-1) ?? "";
}

/** Every role answers at once. The performer consults the holdings once, and cites what comes back. */
function script({ schema, messages }: Call): Reply {
  const fields = Object.keys(schema?.properties ?? {});
  const last = messages.at(-1);
  if (!schema)
    return last?.role === "tool"
      ? { text: `${sentences(2)} [S1]` }
      : { tool: { name: "consult_research", input: { question: sentences(1) } } };
  if (fields.includes("report")) return { json: { evidence: [1], report: "It bears on this." } };
  if (fields.includes("wrong")) return { json: { wrong: [], missed: [] } };
  const edge = {
    evidence: [1],
    subject: word(),
    operator: "correlates",
    object: `${word()} rate`,
    mechanism: null,
  };
  if (fields.includes("edges")) return { json: { edges: edgeIsDue ? [edge] : [] } };
  const rulings = [...(last?.text ?? "").matchAll(/^(?:# )?(Claim|Edge) (\d+):/gm)].map(
    ([, kind = "", number]) => ({
      [kind.toLowerCase()]: Number(number),
      ...{ evidence: [1], grounds: "", verdict: "supported" },
    }),
  );
  return { json: { rulings } };
}

/** A plain work tree with a file for each turn, and nothing else. */
function plainTree(library: string): string {
  const tree = `${library}-plain`;
  if (existsSync(tree)) return tree;
  git(root, "clone", "--quiet", "--shared", "--no-checkout", library, tree);
  git(tree, "read-tree", "-u", "--reset", "origin/record:transcript");
  git(tree, "commit", "--quiet", "-m", "Turns");
  return tree;
}

function threeRounds(tree: string): void {
  for (let round = 0; round < 3; round++) {
    appendFileSync(join(tree, "00", "00", "000001.md"), "More.");
    git(tree, "add", "-A");
    git(tree, "commit", "--quiet", "-m", "More");
  }
}

/** The sizes take turns, so that whatever else the machine is doing weighs on all alike. */
async function measureTurns(folders: string[]): Promise<void> {
  const server = await startModelServer(script);
  const machine = { env: { ...server.env("anthropic"), CARREL_HOME: home }, now: () => new Date() };
  const agentsByTurn = await Promise.all(
    folders.map(async (folder) => ({
      session: await sessionIn(await openLibrary(folder, runtimeOn(machine))),
      tree: plainTree(folder),
      conversation: undefined as string | undefined,
      from: "",
      times: { plain: [] as number[], edge: [] as number[], git: [] as number[] },
    })),
  );
  for (let exchange = -WARM_UP; exchange < EXCHANGES; exchange++) {
    edgeIsDue = exchange % EXCHANGES_PER_EDGE === 0;
    for (const agents of agentsByTurn) {
      const { session, times, conversation } = agents;
      if (exchange === 0) agents.from = session.library.home.tip("record") ?? "";
      const ms = await timed(async () => {
        const { said } = await say(session, { text: sentences(1), conversation });
        assert.ok(said.reply?.citations.length);
        agents.conversation = said.conversation;
      });
      if (exchange >= 0) times[edgeIsDue ? "edge" : "plain"].push(ms);
      if (edgeIsDue) times.git.push(await timed(() => threeRounds(agents.tree)));
    }
  }
  for (const [place, { session, times, from }] of agentsByTurn.entries()) {
    note("a whole turn, ms", place, median(times.plain));
    note("one that proposes an edge, ms", place, median(times.edge));
    note("three plain git rounds, ms", place, median(times.git));
    const input = `record\n^${from}\n`;
    const pack = execFileSync("git", ["pack-objects", "--revs", "--thin", "--stdout", "-q"], {
      cwd: folders[place],
      input,
      maxBuffer: 64 * MIB,
    });
    note("growth for each exchange, KiB packed", place, pack.length / EXCHANGES / 1024);
    await session.library.close();
  }
  await server.close();
}

try {
  const folders = sizes.map((size) => join(root, String(size)));
  for (const [place, folder] of folders.entries()) {
    console.error(`The library of ${sizes[place]} turns`);
    const turns = sizes[place] ?? 0;
    if (!existsSync(folder))
      await generateLibrary(
        folder,
        { turns, works: turns / 10, edges: turns / 10 },
        {
          env: { CARREL_HOME: join(root, "building") },
          now: () => new Date(),
        },
      );
    if (place === 0) rmSync(home, { recursive: true, force: true });
    for (const [name, args] of Object.entries({
      "index rebuild": ["search", word()],
      check: ["check"],
      replay: ["replay"],
    })) {
      const ms = await timed(() =>
        note(`${name}, peak MiB`, place, Number(carrel(folder, args, ["--import", SAY_PEAK])) / 1024),
      );
      note(`${name}, s`, place, ms / 1000);
    }
    const starts = { search: [] as number[], node: [] as number[] };
    for (let start = 0; start < STARTS; start++) {
      starts.search.push(await timed(() => carrel(folder, ["search", `${word()} ${word()}`])));
      starts.node.push(await timed(() => spawnSync(process.execPath, ["-e", "0"], { env: {} })));
    }
    note("cold search, ms", place, median(starts.search));
    note("node -e 0, ms", place, median(starts.node));
  }
  await measureTurns(folders);
} finally {
  if (!values.keep) rmSync(root, { recursive: true, force: true });
}

const largest = (row: string): number => rows.get(row)?.at(-1) ?? Number.NaN;
const growth = (row: string, from: number): number => largest(row) / (rows.get(row)?.at(from) ?? Number.NaN);
const step = (sizes.at(-1) ?? 1) / (sizes.at(-2) ?? 1);
const chores = ["index rebuild", "check", "replay"];
const targets: [string, number, number][] = [
  ["a whole turn, against the smallest library", growth("a whole turn, ms", 0), 1.3],
  [
    "a whole turn, against three plain git rounds",
    largest("a whole turn, ms") / largest("three plain git rounds, ms"),
    1,
  ],
  ["cold search, against `node -e 0`", largest("cold search, ms") / largest("node -e 0, ms"), 4],
  [
    "rebuild, check or replay: time for each turn, against the size before",
    Math.max(...chores.map((name) => growth(`${name}, s`, -2))) / step,
    1.5,
  ],
  ["peak memory, GiB", Math.max(...chores.map((name) => largest(`${name}, peak MiB`))) / 1024, 1],
];
console.log(
  `| turns | ${sizes.map((size) => size.toLocaleString("en")).join(" | ")} |\n|---|${"--:|".repeat(sizes.length)}`,
);
for (const [row, figures] of rows)
  console.log(`| ${row} | ${figures.map((figure) => figure.toFixed(figure < 30 ? 1 : 0)).join(" | ")} |`);
console.log("\n| at the largest size | measured | needed |\n|---|--:|--:|");
for (const [name, measured, most] of targets)
  console.log(`| ${name} | ${measured.toFixed(2)} | ${most} at most |`);
if (targets.some(([, measured, most]) => !(measured <= most))) process.exitCode = 1;

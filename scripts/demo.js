// `npm run demo`: the whole loop through the real command line, with no key, in a folder that is removed afterwards.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ROOT } from "./fingerprint.js";

const PAPER = "Example Institute 2021";
const QUESTION = "Does a long nap cause grogginess?";
const LATER_QUESTION = "What brings on grogginess?";
const CHAPTER = "../practice/chapter.docx";

/** An installed copy may be named in place of this one. */
const program = process.argv[2] ?? join(ROOT, "bin", "carrel.js");
const scratch = mkdtempSync(join(tmpdir(), "carrel-demo-"));
const library = join(scratch, "library");
const env = { ...process.env, CARREL_HOME: join(scratch, "home"), CARREL_MODEL: "offline" };
let steps = 0;

function step(text) {
  steps += 1;
  console.log(`\n${steps}. ${text}`);
}

function demand(holds, failure) {
  if (!holds) throw new Error(failure);
}

function carrel(args, cwd) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [program, ...args], {
    cwd,
    env,
    encoding: "utf8",
  });
  demand(status === 0, `\`carrel ${args.join(" ")}\` failed.\n${stdout}${stderr}`);
  return stdout;
}

/** Runs a command as she would type it, and shows what she would see. */
function shown(args, cwd = library) {
  console.log(`\n   $ carrel ${args.map((word) => (word.includes(" ") ? `"${word}"` : word)).join(" ")}\n`);
  const output = carrel(args, cwd);
  console.log(output.trimEnd().replace(/^(?=.)/gm, "   "));
  return output;
}

function asked(...args) {
  return JSON.parse(carrel(["--json", ...args], library));
}

/** The edges that the record's context manifests say were shown to a model. */
function recalledEdges() {
  const git = (...args) => execFileSync("git", args, { cwd: library, encoding: "utf8" });
  const paths = git("ls-tree", "-r", "--name-only", "record", "calls/manifests").trim().split("\n");
  return paths.flatMap((path) => JSON.parse(git("show", `record:${path}`)).edges);
}

function walkThrough() {
  console.log("Carrel, with no key: plain rules play every role. The papers are made up, for practice.");

  step("Found a library, which is a git repository, and bring in a Zotero export of three PDFs.");
  shown(["practice", "practice"], scratch);
  shown(["init", "library"], scratch);
  shown(["add", "../practice/My Library", "--merge"]);

  step("Read a paper. Its table comes out of the PDF as a table, with its printed page.");
  demand(
    /\| Nap \| 24 \| 33 \| 29 \|/.test(shown(["read", PAPER, "--table", "1"])),
    "The table was not read.",
  );

  step("Ask. The answer quotes the holdings, and the verifier checks that it does so exactly.");
  demand(/(?:is|are) exact/.test(shown(["say", QUESTION])), "The answer was not checked.");

  step("The scribe has proposed edges for the map. None counts until a person merges it.");
  shown(["proposals"]);
  const [proposal] = asked("proposals").proposals;
  demand(proposal !== undefined, "The scribe proposed nothing.");
  demand(asked("map", "list").edges.length === 0, "An edge is on the map before it was merged.");

  step("Merge the proposal, with a reason.");
  shown(["merge", String(proposal.number), "--reason", "The trial bears it out"]);
  shown(["map", "list"]);
  const approved = asked("map", "list").edges.map((edge) => edge.hash);
  demand(approved.length > 0, "The merged edges are not on the map.");

  step("In a new conversation, the map brings back what was approved.");
  shown(["say", LATER_QUESTION]);
  const recalled = recalledEdges();
  demand(recalled.length > 0, "No call's manifest shows a recalled edge.");
  demand(
    recalled.every((hash) => approved.includes(hash)),
    "An edge was recalled that nobody approved.",
  );

  step("Check a chapter. One sentence cites the wrong paper, and one has a wrong number.");
  shown(["verify", "--file", CHAPTER]);
  const outcomes = asked("verify", "--file", CHAPTER).claims.map(({ outcome }) => outcome);
  demand(
    outcomes.join() === "supported,not-in-source,contradicted,supported",
    `Its sentences were found to be ${outcomes.join(", ")}.`,
  );

  step("Make an evidence table. Each cell has its quotation and its page.");
  const table = shown(["tabulate", "sample size", "--works", "naps"]);
  demand(
    ["48 students", "30 adults", "212 adults"].every((size) => table.includes(size)),
    "A sample size is missing.",
  );

  step("Replay rebuilds what each role was shown from the record alone, and compares the hashes.");
  shown(["replay"]);

  step("Check verifies the record's chain, the holdings, the map and every pointer.");
  shown(["check"]);

  console.log("\nThat is the whole loop. `npm start` opens a sample library in your browser.");
}

try {
  walkThrough();
} catch (error) {
  console.error(`\nThe demo stopped at step ${steps}. ${error.message}`);
  process.exitCode = 1;
} finally {
  rmSync(scratch, { recursive: true, force: true });
}

// `npm run test:package`: installs Carrel outside the checkout, from a packed file and from git, and uses it as a stranger would.
import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { filesUnder, ROOT } from "./fingerprint.js";

/** What Carrel reads as it runs. npm drops or renames some files without a word, `.gitignore` among them. */
const DATA_FOLDERS = ["action", "library-skeleton", "practice", "sample", "styles", "templates"];

const scratch = mkdtempSync(join(tmpdir(), "carrel-package-"));
const project = join(scratch, "project");
const library = join(scratch, "library");
const installed = join(project, "node_modules", "carrel");
const program = join(project, "node_modules", ".bin", "carrel");
/** No key or token of this machine's reaches the installed copy. */
const env = { PATH: process.env.PATH, HOME: scratch, CARREL_HOME: join(scratch, "home") };

async function run(file, args, options = {}) {
  return (await promisify(execFile)(file, args, { cwd: project, env, ...options })).stdout;
}

async function install() {
  await run("npm", ["pack", "--pack-destination", scratch], { cwd: ROOT, env: process.env });
  const packed = readdirSync(scratch).find((name) => name.endsWith(".tgz"));
  mkdirSync(project);
  writeFileSync(join(project, "package.json"), '{ "type": "module" }');
  await run("npm", ["install", "--offline", "--no-audit", "--no-fund", join(scratch, packed)]);
}

function compareFiles() {
  for (const folder of DATA_FOLDERS)
    assert.deepEqual(filesUnder(join(installed, folder)), filesUnder(join(ROOT, folder)));
}

async function completeTheLoop(carrel = program) {
  await run(process.execPath, [join(ROOT, "scripts", "demo.js"), carrel]);
}

/** npm clones the last commit, installs its packages and builds it, so this needs the registry. */
async function completeTheLoopFromGit() {
  const cwd = join(scratch, "from-git");
  mkdirSync(cwd);
  writeFileSync(join(cwd, "package.json"), "{}");
  const commit = (await run("git", ["rev-parse", "HEAD"], { cwd: ROOT, env: process.env })).trim();
  const url = `git+${pathToFileURL(ROOT)}#${commit}`;
  await run("npm", ["install", "--no-audit", "--no-fund", url], { cwd, env: process.env });
  await completeTheLoop(join(cwd, "node_modules", ".bin", "carrel"));
}

async function serveTheWorkbench() {
  await run(program, ["init", library]);
  const args = ["-C", library, "--json", "web", "--port", "0"];
  const server = spawn(program, args, { env, stdio: ["ignore", "pipe", "inherit"] });
  const ended = once(server, "exit");
  try {
    const [printed] = await Promise.race([once(server.stdout, "data"), ended]);
    const { url } = JSON.parse(printed);
    assert.ok(url, `It did not start: ${printed}`);
    const [cookie] = (await fetch(url, { redirect: "manual" })).headers.get("set-cookie").split(";");
    for (const path of ["/", "/assets/workbench.css", "/assets/workbench.js"])
      assert.equal((await fetch(new URL(path, url), { headers: { cookie } })).status, 200, path);
  } finally {
    server.kill();
    await ended;
  }
}

/** The stand-in for GitHub knows one person, who has no repository. */
async function planGitHubSetUp() {
  const github = createServer(({ url }, response) => {
    response.writeHead(url === "/user" ? 200 : 404, { "content-type": "application/json" });
    response.end(JSON.stringify(url === "/user" ? { login: "ada" } : { message: "Not Found" }));
  });
  await once(github.listen(0, "127.0.0.1"), "listening");
  try {
    const site = { GITHUB_API_URL: `http://127.0.0.1:${github.address().port}`, GH_TOKEN: "a-token" };
    const args = ["-C", library, "--json", "github", "setup", "ada/library", "--dry-run"];
    const { steps } = JSON.parse(await run(program, args, { env: { ...env, ...site } }));
    assert.equal(steps.find(({ step }) => step === "files").status, "planned");
  } finally {
    github.close();
  }
}

async function runTheExample() {
  const [, example] = /^```ts\n(.*?)^```/ms.exec(
    readFileSync(join(ROOT, "docs", "reference", "api.md"), "utf8"),
  );
  writeFileSync(join(project, "example.ts"), example);
  const flags = ["--strict", "--module", "nodenext", "--target", "es2023"];
  await run(join(ROOT, "node_modules", ".bin", "tsc"), [...flags, "example.ts"]);
  const printed = await run(process.execPath, ["example.js"]);
  assert.match(printed, /^\S+ (?:causes|raises) \S+$/m);
  assert.match(printed, /\nunsupported\nnot-a-library\n$/);
}

const STEPS = {
  "It packs and installs": install,
  "It has every file": compareFiles,
  "It founds a library and completes the loop": completeTheLoop,
  "It serves the workbench": serveTheWorkbench,
  "It plans a set-up on GitHub": planGitHubSetUp,
  "The API's example type-checks and runs": runTheExample,
  "It installs from a git URL, and completes the loop": completeTheLoopFromGit,
};

try {
  for (const [claim, step] of Object.entries(STEPS)) {
    console.log(claim);
    await step();
  }
} catch (error) {
  console.error(`\nThat failed. ${error.message}\n${error.stdout ?? ""}`);
  process.exitCode = 1;
} finally {
  rmSync(scratch, { recursive: true, force: true });
}

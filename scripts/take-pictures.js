// Takes the manual's pictures, in a library that has followed the first hour. It needs a build, and chromium.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { launch } from "./chromium.js";
import { ROOT } from "./fingerprint.js";
import { CARREL, offlineIn, PRACTICE } from "./sample-library.js";

const home = mkdtempSync(join(tmpdir(), "carrel-pictures-"));
const library = join(home, "practice-library");
const env = { PATH: process.env.PATH, HOME: home, GIT_CONFIG_NOSYSTEM: "1" };

function prepare() {
  writeFileSync(join(home, ".gitconfig"), "[user]\nname = Researcher\n");
  mkdirSync(library);
  const carrel = offlineIn(library, env);
  carrel("init", ".");
  carrel("add", join(PRACTICE, "My Library"), "--merge");
  carrel("say", "Does napping improve word recall?");
  carrel("tabulate", "sample size; duration", "--works", "naps");
}

async function photograph(page, url) {
  const open = async (path, width, height) => {
    await page.setViewportSize({ width, height });
    await page.goto(new URL(path, url).href);
  };
  const take = async (name) => {
    await page.mouse.move(0, 0);
    await page.screenshot({ path: join(ROOT, "docs", "pictures", `${name}.png`), animations: "disabled" });
  };
  await page.goto(url);
  await open("/c/c1", 1280, 880);
  await page.getByRole("link", { name: "Example Institute 2021, p. 12" }).first().click();
  await page.locator(".pdf-view").getByText("Nobody left the trial").waitFor();
  await page.waitForLoadState("networkidle");
  await take("reading");
  await open("/proposals/2", 1000, 850);
  await take("proposal");
  await open("/tables/table-naps", 1000, 720);
  await take("table");
}

let server;
const browser = await launch();
try {
  prepare();
  const args = [CARREL, "-C", library, "--json", "web", "--port", "0"];
  server = spawn(process.execPath, args, { env, stdio: ["ignore", "pipe", "inherit"] });
  const [printed] = await once(server.stdout, "data");
  await photograph(await browser.newPage(), JSON.parse(printed).url);
} finally {
  await browser.close();
  if (server?.kill()) await once(server, "exit");
  rmSync(home, { recursive: true, force: true });
}

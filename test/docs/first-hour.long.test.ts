import { execFile } from "node:child_process";
import { mkdirSync, readFileSync, realpathSync, symlinkSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { promisify } from "node:util";
import { strFromU8, unzipSync } from "fflate";
import { afterAll, expect, test } from "vitest";
import { carrelVersion } from "../../src/base/core/package-files.ts";
import { folder } from "../base/git/scratch.ts";
import { startGitHub } from "../support/github/index.ts";
import { CARREL, endPrograms, eventually, launch } from "../surfaces/programs.ts";
import { blocksOn, shows } from "./shown.ts";

const BLOCKS = blocksOn("first-hour.md");

afterAll(endPrograms);

test("output that differs from the page is noticed", () => {
  expect(shows("4 shelved.\n…\nDone (1).", "4 shelved. More.\n\nDone (1).\n")).toBe(true);
  expect(shows("4 shelved.\n…", "14 shelved. More.")).toBe(false);
  expect(shows("4 shelved.", "4 shelved. More.")).toBe(false);
});

test("the first hour installs this version", () => {
  expect(BLOCKS[0]?.value).toContain(`carrel-${carrelVersion()}.tgz`);
});

test("each command of the first hour works in a new home folder, and prints what the page shows", async () => {
  const [home, github] = [realpathSync(folder()), await startGitHub()];
  mkdirSync(join(home, "bin"));
  symlinkSync(CARREL, join(home, "bin", "carrel"));
  const env = {
    HOME: home,
    PATH: [join(home, "bin"), process.env.PATH].join(delimiter),
    GIT_CONFIG_NOSYSTEM: "1",
    GITHUB_SERVER_URL: github.url,
    GH_TOKEN: github.account("YOUR-NAME").token,
  };
  let cwd = home;

  async function browse(args: string[]): Promise<void> {
    const server = launch([CARREL, ...args], env, cwd);
    await eventually(() => expect(server.output()).toContain("Ctrl+C"));
    const [link = ""] = /http:\S+/.exec(server.output()) ?? [];
    const [cookie = ""] = (await fetch(link, { redirect: "manual" })).headers.getSetCookie();
    const page = await fetch(new URL("/", link), { headers: { cookie: cookie.replace(/;.*/, "") } });
    expect(await page.text()).toContain("Does napping improve word recall?");
    server.child.kill("SIGINT");
    await server.exit;
  }

  async function type(line: string): Promise<string> {
    if (line.startsWith("cd ")) cwd = resolve(cwd, line.slice(3));
    else if (line.startsWith("carrel web")) await browse(line.split(" ").slice(1));
    else return (await promisify(execFile)("sh", ["-c", `${line} 2>&1 </dev/null`], { cwd, env })).stdout;
    return "";
  }

  try {
    let printed = "";
    for (const { lang, value } of BLOCKS) {
      if (lang === "text") expect.soft(shows(value, printed), `${value}\n\nis not\n\n${printed}`).toBe(true);
      if (lang !== "sh") continue;
      printed = "";
      for (const line of value.split("\n")) printed += await type(line);
      printed = printed.replaceAll(home, "/home/you").replaceAll(github.url, "https://github.com");
    }
    expect(await github.repos[0]?.read("main", "artifacts/chapter/draft-1.md")).toContain("Grogginess");
  } finally {
    await github.stop();
  }
  expect(readFileSync(join(home, "naps.csv"), "utf8")).toContain("212 adults");
  const word = unzipSync(readFileSync(join(home, "chapter-chicago.docx")))["word/document.xml"];
  const words = strFromU8(word ?? new Uint8Array()).replace(/<[^>]+>/g, "");
  expect(words).toMatch(/\(Example Institute 2021, 12\).*Sample College\. 2022\./);
}, 400_000);

// How long the server takes over each page of the workbench, in a scholar's library and in a very large one.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { z } from "zod";
import { packagePath } from "../src/base/core/package-files.ts";
import { generateLibrary, HUB, type Shape } from "./generated-library.ts";

const SHAPES: Record<string, Shape> = {
  scholar: { turns: 800, works: 500, edges: 150, atHub: 81, findings: 65, catalogued: true },
  large: { turns: 4000, works: 10_000, edges: 2000, atHub: 400, findings: 65, catalogued: true },
};
const MOST_MS = 500;
const VISITS = 5;
/** One of the commonest made-up words. */
const COMMON = "sebabat";
/** A style sheet, which opens no library. */
const BASELINE = "/assets/workbench.css";

/** A pattern stands for the first link that it matches on an earlier page. */
const PAGES: Record<string, string | RegExp> = {
  "a style sheet, as a baseline": BASELINE,
  Chat: "/",
  "a conversation": "/c/c2",
  "all conversations": "/conversations",
  "a search of them": `/conversations?q=${COMMON}`,
  "what a model saw": "/seen/t2",
  "choosing works": "/scope",
  "the catalogue": "/holdings",
  "sorted by author": "/holdings?sort=author",
  "by title, far down": "/holdings?sort=title&skip=400",
  filtered: "/holdings?tag=topic-7&from=1980&sort=year",
  "a search of the holdings": `/holdings?q=${COMMON}`,
  "far down its hits": `/holdings?q=${COMMON}&skip=100`,
  "shelves and tags": "/holdings/shelves",
  "adding papers": "/holdings/add",
  "a work": /\/works\/[^"]+/,
  "reading it": /\/read\/[^"]+/,
  "a passage": /\/passage\?at=doc[^"]+/,
  "the whole map": "/map",
  "its busiest concept": `/map?node=${HUB}`,
  "a search of the map": `/map?q=${HUB}`,
  "an edge": /\/map\/edges\/[^"]+/,
  Proposals: "/proposals",
  "the proposal that brought the works": "/proposals/1",
  Findings: "/findings",
  Drafts: "/drafts",
  Tables: "/tables",
  "the manuscript check": "/manuscript",
  Exports: "/exports",
  Models: "/models",
  Upkeep: "/upkeep",
  Status: "/status",
  // Its list is made in the background, which would slow the pages after it.
  "what to read next": "/frontier",
};

const { values } = parseArgs({
  args: process.argv.slice(3),
  allowPositionals: true,
  options: { keep: { type: "string" } },
});
const root = values.keep ? resolve(values.keep) : mkdtempSync(join(tmpdir(), "carrel-bench-"));
const env = { PATH: process.env.PATH, CARREL_HOME: join(root, "home") };

interface Timing {
  first: number;
  usual: number;
}

async function timePages(link: string): Promise<Timing[]> {
  const cookie = (await fetch(link, { redirect: "manual" })).headers.get("set-cookie")?.split(";")[0] ?? "";
  const timings: Timing[] = [];
  let seen = "";
  for (const [name, page] of Object.entries(PAGES)) {
    const path = typeof page === "string" ? page : page.exec(seen)?.[0].replaceAll("&amp;", "&");
    assert.ok(path, `Nothing links to ${name}.`);
    const times: number[] = [];
    for (let visit = 0; visit <= VISITS; visit++) {
      const start = performance.now();
      const response = await fetch(new URL(path, link), { headers: { cookie } });
      const text = await response.text();
      times.push(performance.now() - start);
      assert.equal(response.status, 200, path);
      if (visit === 0 && path !== BASELINE) seen += text;
    }
    const [first = 0, ...later] = times;
    timings.push({ first, usual: later.sort((a, b) => a - b)[VISITS >> 1] ?? 0 });
  }
  return timings;
}

async function measure(name: string, shape: Shape): Promise<Timing[]> {
  const folder = join(root, name);
  if (!existsSync(folder)) await generateLibrary(folder, shape, { env, now: () => new Date() });
  const carrel = [packagePath("bin", "carrel.js"), "-C", folder, "--json"];
  const start = performance.now();
  const server = spawn(process.execPath, [...carrel, "web", "--port", "0"], {
    env,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const ended = once(server, "exit");
  try {
    const [printed] = await Promise.race([once(server.stdout, "data"), ended]);
    console.log(`The ${name} library took ${((performance.now() - start) / 1000).toFixed(1)} s to open.\n`);
    return await timePages(z.object({ url: z.string() }).parse(JSON.parse(printed)).url);
  } finally {
    server.kill();
    await ended;
  }
}

try {
  mkdirSync(root, { recursive: true });
  const columns: Timing[][] = [];
  for (const [name, shape] of Object.entries(SHAPES)) columns.push(await measure(name, shape));
  const heads = Object.values(SHAPES).map(({ works }) => `${works.toLocaleString("en")} works | first visit`);
  console.log(`| page, in ms | ${heads.join(" | ")} |\n|---|--:|--:|--:|--:|`);
  for (const [place, name] of Object.keys(PAGES).entries()) {
    const times = columns.flatMap((column) => [column[place]?.usual ?? 0, column[place]?.first ?? 0]);
    const cells = times.map((ms) => (ms > MOST_MS ? `**${ms.toFixed(0)}**` : ms.toFixed(0)));
    console.log(`| ${name} | ${cells.join(" | ")} |`);
    if (times.some((ms) => ms > MOST_MS)) process.exitCode = 1;
  }
} finally {
  if (!values.keep) rmSync(root, { recursive: true, force: true });
}

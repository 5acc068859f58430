import { execFile } from "node:child_process";
import { statSync, truncateSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { zipSync } from "fflate";
import { beforeAll, expect, test } from "vitest";
import { sha256 } from "../../src/base/core/hash.ts";
import { Cli, fileOf, folderOf } from "../support/cli.ts";
import { bytesOf, WRITERS } from "../support/documents.ts";
import { benchFor } from "../support/workbench.ts";
import { CARREL } from "../surfaces/programs.ts";

const MIB = 1024 * 1024;
const HEAP_MIB = 256;
const KILLED_AFTER_MS = 100_000;
let library: Cli;

beforeAll(async () => {
  library = await Cli.holding({ "wool.md": "# Wool\n\nWool rose in price.\n" });
  await library.say("Did wool rise?");
});

/** `status` is the exit code, or the signal that ended it: SIGKILL for the cap on time, and SIGABRT for that on memory. */
function capped(cli: Cli, ...args: string[]): Promise<{ status: unknown; stdout: string }> {
  const command = [`--max-old-space-size=${HEAP_MIB}`, CARREL, "--json", ...args];
  const env = { PATH: process.env.PATH, ...cli.env };
  return new Promise((resolve) => {
    execFile(
      process.execPath,
      command,
      { cwd: cli.dir, env, timeout: KILLED_AFTER_MS, killSignal: "SIGKILL" },
      (error, stdout) => resolve({ status: error ? (error.signal ?? error.code) : 0, stdout }),
    );
  });
}

/** It takes no room on the disk. */
function sparse(name: string, bytes: number): string {
  const file = fileOf(name, "");
  truncateSync(file, bytes);
  return file;
}

/** A manuscript whose bibliography has so many bytes. */
function citing(bytes: number): string {
  const folder = folderOf({ "a.md": "Wool rose in price [@vale].\n", "a.bib": "" });
  truncateSync(join(folder, "a.bib"), bytes);
  return join(folder, "a.md");
}

/** A small zip file whose parts each say that they unpack to so many bytes. */
function claiming(name: string, parts: string[], bytes: number): string {
  // Nothing unpacks to much over a thousand times its size, and a part that says so is taken to be damaged.
  const filling = Array.from({ length: 4000 }, (_, at) => sha256(String(at))).join("");
  const zip = bytesOf(Object.fromEntries(parts.map((part) => [part, filling])));
  for (let at = zip.indexOf("PK\u0001\u0002"); at >= 0; at = zip.indexOf("PK\u0001\u0002", at + 1))
    zip.writeUInt32LE(bytes, at + 24);
  return fileOf(name, zip);
}

/** The end of a ZIP64 file, which is all that is read of one with too many files. */
function zipOfFiles(files: number): Buffer {
  const end = Buffer.alloc(98);
  for (const [mark, at] of [
    ["PK\u0006\u0006", 0],
    ["PK\u0006\u0007", 56],
    ["PK\u0005\u0006", 76],
  ] as const)
    end.write(mark, at);
  for (const at of [24, 32]) end.writeUInt32LE(files, at);
  return end.fill(0xff, 84, 96);
}

test("each file past a limit is named with that limit, and stops no other", async () => {
  const cli = library.fork();
  const inputs = Array.from({ length: 33 }, () => "\\input{part}").join("\n");
  const manyParts = Object.fromEntries(
    Array.from({ length: 20_001 }, (_, at) => [`word/document${at}.xml`, new Uint8Array()]),
  );
  const refused: [string, string][] = [
    [sparse("large.pdf", 200 * MIB + 1), "limit of 200 MiB"],
    [claiming("bomb.docx", ["word/document.xml"], 100 * MIB + 1), "limit of 100 MiB"],
    [claiming("bomb.epub", ["META-INF/container.xml"], 100 * MIB + 1), "limit of 100 MiB"],
    [fileOf("parts.docx", Buffer.from(zipSync(manyParts, { level: 0 }))), "20,000 parts"],
    [claiming("bomb.zip", ["a.md", "b.md"], 2048 * MIB + 1), "4 GiB"],
    [fileOf("many.zip", zipOfFiles(100_001)), "100,000 files"],
    [
      fileOf(
        "thesis.zip",
        bytesOf({ "main.tex": `\\documentclass{book}\n${inputs}`, "part.tex": "wool\n".repeat(MIB / 5) }),
      ),
      "limit of 32 MiB",
    ],
    [fileOf("table.html", `<table><tr>${"<td>1".repeat(1001)}${"<tr><td>1".repeat(999)}`), "1,000,000 cells"],
  ];
  const catalogues: [string, string][] = [
    [sparse("large.bib", 256 * MIB + 1), "may have 256 MiB"],
    [fileOf("many.bib", "@book{a,}\n".repeat(100_001)), "100,000 entries"],
    [fileOf("many.ris", "TY  - BOOK\nER  - \n".repeat(100_001)), "100,000 entries"],
    [fileOf("many.csl.json", `[${"{},".repeat(100_000)}{}]`), "100,000 entries"],
    [fileOf("long.ris", `TY  - BOOK\nTI  - Long\nAB  - ${"w".repeat(2 * MIB)}\nER  - \n`), "limit of 2 MiB"],
  ];
  const sound = fileOf("tides.docx", bytesOf(WRITERS.docx([{ kind: "paragraph", inside: ["It fell."] }])));
  const paths = [...refused, ...catalogues].map(([path]) => path);
  const sizes = paths.map((path) => statSync(path).size);

  const { status, stdout } = await capped(cli, "add", ...paths, sound, "--merge");
  expect(status, stdout).toBe(0);
  const added = JSON.parse(stdout);
  const containing = (words: string): unknown => expect.stringContaining(words);
  expect(added.files).toMatchObject([
    ...refused.map(([, limit]) => ({
      outcome: "quarantined",
      flags: expect.arrayContaining(["over-limit"]),
      reason: containing(limit),
    })),
    { name: "tides.docx", outcome: "shelved" },
  ]);
  expect(added.catalogues).toMatchObject(
    catalogues.map(([, limit]) => ({ entries: 0, faults: [{ problem: containing(limit) }] })),
  );
  expect(paths.map((path) => statSync(path).size)).toEqual(sizes);
  await cli.text("check");
});

const numbered = [1, 2, 3, 4, 5].map((number) => `conversations-00${number}.json`);
const columns = Array.from({ length: 31 }, (_, at) => `dose ${at}`).join(";");

test.each<[string, () => string[], string]>([
  ["a file of chats", () => ["import", sparse("conversations.json", 500 * MIB + 1)], "500 MiB"],
  ["an export of chats", () => ["import", claiming("export.zip", numbered, 410 * MIB)], "2048 MiB"],
  [
    "a manuscript",
    () => ["verify", "--file", fileOf("a.md", "Wool rose in price.\n".repeat(MIB / 5 + 1))],
    "4 MiB",
  ],
  ["a manuscript's source", () => ["verify", "--file", sparse("a.tex", 32 * MIB + 1)], "32 MiB"],
  ["a manuscript's bibliography", () => ["verify", "--file", citing(256 * MIB + 1)], "256 MiB"],
  ["any file that is read whole", () => ["verify", "--file", sparse("a.docx", 500 * MIB + 1)], "500 MiB"],
  ["a style", () => ["export", "c1", "--format", "docx", "--style", sparse("a.csl", 4 * MIB + 1)], "4 MiB"],
  ["a table", () => ["tabulate", columns, "--works", "all"], "30 columns"],
])("%s past its limit is refused, and nothing changes", async (_what, command, limit) => {
  const before = library.git("for-each-ref", "refs/heads");
  const { status, stdout } = await capped(library, ...command());
  expect(status, stdout).toBe(2);
  expect(JSON.parse(stdout).error).toMatchObject({
    code: "over-limit",
    message: expect.stringContaining(limit),
  });
  expect(library.git("for-each-ref", "refs/heads")).toBe(before);
});

test.each([
  ["/holdings", 512],
  ["/manuscript", 200],
  ["/drafts/a/export", 4],
])("an upload to %s of over %d MiB is refused before it is read", async (path, mib) => {
  const { origin, cookie, close } = await benchFor(library);
  const headers = {
    cookie,
    origin,
    "content-type": "multipart/form-data; boundary=a",
    "content-length": mib * MIB + 1,
  };
  const sending = request(`${origin}${path}`, { method: "POST", headers });
  const answer = await new Promise<string>((resolve, reject) => {
    sending
      .on("error", reject)
      .on("response", (response) => response.toArray().then((chunks) => resolve(chunks.join("")), reject));
    sending.write("--a");
  });
  sending.destroy();
  await close();
  expect(answer).toContain(`${mib} MiB`);
});

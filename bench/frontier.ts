import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import type { Frontier } from "../src/features/frontier/ranking.ts";

const SIZES = [125, 500, 2000];
const REFERENCES = 30;

function word(number: number): string {
  return [...String(number)].map((digit) => "bcdfgklmnp"[Number(digit)]).join("a");
}

/** All the cited authors are namesakes, of one year, which is the worst case for telling works apart. */
function paper(number: number): string {
  const cited = Array.from({ length: REFERENCES }, (_, at) => (at < 5 ? at : number * REFERENCES + at));
  return [
    `# Paper ${word(number)}`,
    ...cited.map((_, at) => `The beds of plot ${number} were weeded by hand in each week [${at + 1}].`),
    "## References",
    ...cited.map(
      (id, at) => `[${at + 1}] Vale N. The growth of ${word(id)} in dry soil. Soil Res. 2020;4:${id}-9.`,
    ),
  ].join("\n\n");
}

const scratch = mkdtempSync(join(tmpdir(), "carrel-bench-"));
const env = { ...process.env, CARREL_HOME: join(scratch, "home") };
console.log(`${cpus()[0]?.model}\n\n| works | entries | first run | later run |\n|--:|--:|--:|--:|`);
try {
  for (const size of SIZES) {
    const [papers, cwd] = [join(scratch, `papers-${size}`), join(scratch, `library-${size}`)];
    const carrel = (...args: string[]): string =>
      String(
        execFileSync(process.execPath, [resolve("bin/carrel.js"), ...args], {
          cwd,
          env,
          stdio: "pipe",
          maxBuffer: 2 ** 28,
        }),
      );
    for (const folder of [papers, cwd]) mkdirSync(folder);
    for (let at = 0; at < size; at++) writeFileSync(join(papers, `${at}.md`), paper(at));
    carrel("init", ".");
    carrel("add", papers, "--merge");
    const times = [0, 1].map(() => {
      const start = performance.now();
      const { total, lacking }: Frontier = JSON.parse(carrel("frontier", "--json"));
      assert.deepEqual([total, lacking[0]?.citing], [5 + size * (REFERENCES - 5), size]);
      return `${((performance.now() - start) / 1000).toFixed(1)} s`;
    });
    console.log(
      `| ${size.toLocaleString("en")} | ${(size * REFERENCES).toLocaleString("en")} | ${times.join(" | ")} |`,
    );
  }
} finally {
  rmSync(scratch, { recursive: true, force: true });
}

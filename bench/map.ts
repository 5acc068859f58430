import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { blastRadius } from "../src/features/curation/reliance.ts";
import { mapNeighbours } from "../src/features/map/explore.ts";
import { FEATURES } from "../src/features.ts";
import { hubOf, type Index, PROBES, paperOf, syntheticMap } from "./synthetic-map.ts";

const { values } = parseArgs({
  strict: false,
  options: { sizes: { type: "string", default: "1000,10000,100000" } },
});
const SIZES = String(values.sizes).split(",").map(Number);
const QUERY_RUNS = 21;
const SCAN_RUNS = 1;

/** Each gives the ids of its answer, so that the two ways can be held to the same one. */
type Way = (index: Index, probe: number) => string[];

const QUESTIONS: Record<string, { query: Way; scan: Way }> = {
  neighbours: {
    query: (index, probe) => mapNeighbours(index, hubOf(probe)).value.neighbours.map(({ edge }) => edge.hash),
    scan: ({ main }, probe) =>
      main.map
        .all()
        .flatMap(({ subject, object, hash }) => ([subject, object].includes(hubOf(probe)) ? hash : [])),
  },
  "blast radius": {
    query(index, probe) {
      const { edges, replies } = blastRadius(index, [paperOf(hubOf(probe))]);
      return [...edges.map(({ hash }) => `edge:${hash}`), ...replies.map(({ id }) => `turn:${id}`)];
    },
    // A thing can lean only on what came before it, so one pass in order is enough.
    scan({ state }, probe) {
      const reached = new Set([paperOf(hubOf(probe))]);
      for (const { by, on } of state.map.leaning.all()) if (reached.has(on)) reached.add(by);
      return [...reached].slice(1);
    },
  },
};

/** The median. Each run is one transaction, as a command's is. */
function measure(index: Index, way: Way, probe: number, runs: number): { answer: string[]; ms: string } {
  let answer: string[] = [];
  const times = Array.from({ length: runs }, () => {
    const start = performance.now();
    answer = index.database.transaction(() => way(index, probe));
    return performance.now() - start;
  }).sort((a, b) => a - b);
  return { answer: answer.sort(), ms: (times[Math.floor(runs / 2)] ?? 0).toFixed(1) };
}

await FEATURES.load();
const folder = mkdtempSync(join(tmpdir(), "carrel-bench-"));
const rows = new Map<string, { query: string[]; scan: string[] }>();
try {
  for (const size of SIZES) {
    console.error(`Building a map of ${size.toLocaleString("en")} edges`);
    const index = syntheticMap(join(folder, `${size}.sqlite`), size);
    assert.equal(index.main.map.size(), size);
    for (const [name, ways] of Object.entries(QUESTIONS)) {
      for (const probe of PROBES) {
        const query = measure(index, ways.query, probe, QUERY_RUNS);
        const scan = measure(index, ways.scan, probe, SCAN_RUNS);
        assert.deepEqual(query.answer, scan.answer);
        const heading = `${name} | ${query.answer.length}`;
        const row = rows.get(heading) ?? { query: [], scan: [] };
        rows.set(heading, { query: [...row.query, query.ms], scan: [...row.scan, scan.ms] });
      }
    }
    index.database.close();
  }
} finally {
  rmSync(folder, { recursive: true, force: true });
}

const sizes = SIZES.map((size) => size.toLocaleString("en"));
const columns = [
  "query",
  "answer",
  ...sizes.map((size) => `${size} edges`),
  ...sizes.map((size) => `scan of ${size}`),
];
console.log(
  `Milliseconds, on ${cpus().length} cores of ${cpus()[0]?.model.trim()}, with Node ${process.versions.node}\n`,
);
console.log(`| ${columns.join(" | ")} |\n|---|${"--:|".repeat(columns.length - 1)}`);
for (const [heading, { query, scan }] of rows) console.log(`| ${[heading, ...query, ...scan].join(" | ")} |`);

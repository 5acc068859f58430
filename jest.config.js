/** `npm test` runs all but these, which have scripts of their own. The first two take minutes, and the rest need more than Node and git. */
const SUITES = {
  hosted: ["{reconciler,setup,simulation,governance}/**/*", "entrypoints/{app,action}"],
  scenarios: [
    "{scenarios,upkeep}/**/*",
    "agents/{benchmarks,embeddings,faithfulness,reservations,subjects}",
    "conversation/at-once",
    "git/races",
    "map/{import,merge-order,review}",
    "sittings/{chorus,colloquy,engine,prism,roundtable,voices}",
  ],
  browser: ["live/browser"],
  forge: ["live/gitea/**/*"],
  "github-api": ["live/github-api/**/*"],
  tools: ["live/tools*"],
};

const filesOf = (patterns) => patterns.map((pattern) => `**/test/${pattern}.test.ts`);
const others = filesOf(Object.values(SUITES).flat()).map((pattern) => `!${pattern}`);

function suite(displayName, testMatch) {
  return {
    displayName,
    testMatch,
    roots: ["<rootDir>/test"],
    extensionsToTreatAsEsm: [".ts"],
    transform: { "\\.ts$": ["@swc/jest", { jsc: { target: "es2022", parser: { syntax: "typescript" } } }] },
  };
}

export default {
  projects: [
    suite("quick", [...filesOf(["**/*"]), ...others]),
    ...Object.entries(SUITES).map(([name, patterns]) => suite(name, filesOf(patterns))),
  ],
  testTimeout: 120_000,
  maxWorkers: 2,
  // Jest never frees a file's modules, and a large process is slow to start git.
  workerIdleMemoryLimit: "300MB",
};

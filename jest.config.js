export default {
  roots: ["<rootDir>/test"],
  testMatch: ["**/*.test.ts"],
  // These have scripts of their own: the first needs more than Node and git, and the rest take minutes.
  testPathIgnorePatterns: ["live", "reconciler", "setup", "simulation", "governance", "scenarios"].map(
    (name) => `<rootDir>/test/${name}/`,
  ),
  extensionsToTreatAsEsm: [".ts"],
  transform: { "\\.ts$": ["@swc/jest", { jsc: { target: "es2022", parser: { syntax: "typescript" } } }] },
  testTimeout: 120_000,
  maxWorkers: 2,
};

export default {
  roots: ["<rootDir>/test"],
  testMatch: ["**/*.test.ts"],
  testPathIgnorePatterns: ["<rootDir>/test/live/"],
  extensionsToTreatAsEsm: [".ts"],
  transform: { "\\.ts$": ["@swc/jest", { jsc: { target: "es2022", parser: { syntax: "typescript" } } }] },
  testTimeout: 120_000,
  maxWorkers: 2,
  // The tests start git thousands of times, and starting a process costs more the larger its parent has grown.
  workerIdleMemoryLimit: "200MB",
};

#!/usr/bin/env node
// CommonJS, because starting the loader of ES modules would add to every command.
const { existsSync } = require("node:fs");
const { join } = require("node:path");

const [major, minor] = process.versions.node.split(".").map(Number);
const bundle = join(__dirname, "..", "dist", "cli.cjs");

if (major < 20 || (major === 20 && minor < 18)) {
  console.error(`Carrel needs Node 20.18 or later, and this is ${process.version}. Install a newer Node.`);
  process.exitCode = 1;
} else if (!existsSync(bundle)) {
  console.error("This copy of Carrel has not been built. Run `npm ci` in its folder.");
  process.exitCode = 1;
} else {
  require("./launch.js")(bundle);
}

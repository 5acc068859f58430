#!/usr/bin/env node
import { existsSync } from "node:fs";

const [major, minor] = process.versions.node.split(".").map(Number);
const bundle = new URL("../dist/cli.js", import.meta.url);

if (major < 20 || (major === 20 && minor < 18)) {
  console.error(`Carrel needs Node 20.18 or later, and this is ${process.version}. Install a newer Node.`);
  process.exitCode = 1;
} else if (!existsSync(bundle)) {
  console.error("This copy of Carrel has not been built. Run `npm ci` in its folder.");
  process.exitCode = 1;
} else {
  await import(bundle.href);
}

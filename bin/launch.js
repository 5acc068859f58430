// Runs the bundle, and keeps what V8 compiled of it, so that the next command starts sooner.
const { createHash } = require("node:crypto");
const { readFileSync, renameSync, rmSync, writeFileSync } = require("node:fs");
const { dirname } = require("node:path");
const { setFlagsFromString } = require("node:v8");
const { Script } = require("node:vm");

/** V8 soon sets about optimising SQLite, and Node waits for that before it exits. It takes longer than a search. */
const OPTIMISE_LATE = ["--wasm-tiering-budget=2000000000"];
const OPTIMISE_NEVER = ["--no-wasm-dynamic-tiering", "--no-wasm-tier-up"];
/** Node's own compiled modules stop being valid once a flag is set, so those that every command needs come first. */
const ALWAYS_NEEDED = ["child_process", "fs/promises", "os", "stream/consumers", "timers/promises"];
const CHECKSUM_BYTES = 32;

module.exports = function launch(bundle) {
  for (const name of ALWAYS_NEEDED) require(`node:${name}`);
  const isOneSearch = process.argv.includes("search") && !process.argv.includes("--batch");
  for (const flag of isOneSearch ? OPTIMISE_NEVER : OPTIMISE_LATE) setFlagsFromString(flag);
  const source = readFileSync(bundle, "latin1");
  const cache = cacheFor(bundle, source);
  const cachedData = unlessRefused(() => intact(readFileSync(cache)));
  const script = new Script(source, { filename: bundle, cachedData });
  if (!cachedData || script.cachedDataRejected) {
    process.once("exit", (code) => {
      if (code === 0 && !process.argv.some((arg) => /^(-h|-V|(--)?help|--version)$/.test(arg)))
        keep(script, cache);
    });
  }
  script.runInThisContext()(require, bundle, dirname(bundle));
};

/**
 * V8 does not notice a changed source, so the name has the build's fingerprint, which begins the bundle. A cache holds
 * only what its first run used, so a search, whose time is nearly all start-up, has its own.
 */
function cacheFor(bundle, source) {
  const use = ["search", "--batch", "--json"].filter((word) => process.argv.includes(word)).join("");
  return `${bundle}.${source.slice(3, 15)}${use}.cache`;
}

function keep(script, cache) {
  const partial = `${cache}.${process.pid}.cache`;
  unlessRefused(() => {
    const code = script.createCachedData();
    writeFileSync(partial, Buffer.concat([checksumOf(code), code]));
    renameSync(partial, cache);
  });
  unlessRefused(() => rmSync(partial, { force: true }));
}

/** V8 trusts the code that it is given, and crashes on a damaged byte. */
function intact(stored) {
  const code = stored.subarray(CHECKSUM_BYTES);
  return checksumOf(code).equals(stored.subarray(0, CHECKSUM_BYTES)) ? code : undefined;
}

function checksumOf(code) {
  return createHash("sha256").update(code).digest();
}

/** Without its cache, as where the package's folder is read-only, Carrel is only slower to start. */
function unlessRefused(work) {
  try {
    return work();
  } catch {
    return undefined;
  }
}

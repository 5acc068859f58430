import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { ROOT } from "./fingerprint.js";

export const CARREL = join(ROOT, "bin", "carrel.js");
export const PRACTICE = join(ROOT, "practice");

/** Runs commands in a library, with plain rules in every role so that no key is spent. */
export function offlineIn(library, env = process.env) {
  return (...args) => {
    const options = { cwd: library, env: { ...env, CARREL_MODEL: "offline" }, stdio: "pipe" };
    return JSON.parse(execFileSync(process.execPath, [CARREL, "--json", ...args], options));
  };
}

/** Fills an empty folder with a library in which a table is made, a paper read and a miscitation caught. */
export function foundSample(library) {
  const carrel = offlineIn(library);
  const talk = (first, second) => carrel("say", second, "--conversation", carrel("say", first).conversation);
  carrel("init", ".", "--sample");
  carrel("add", join(PRACTICE, "My Library"), "--merge");
  carrel("tabulate", "sample size; duration; main outcome", "--works", "naps");
  carrel("draft", join(PRACTICE, "chapter.docx"));
  talk("Does a long nap cause grogginess?", "/verify --draft chapter");
  talk("Summarise Example Institute 2021", "And Table 1?");
  carrel("say", "Does caffeine cause longer sleep latency?");
}

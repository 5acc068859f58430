import { runCli } from "../../../src/surfaces/cli/program.ts";
import type { Speech } from "../crowd.ts";
import { given, report } from "../processes.ts";

const { library, cache, texts } = given<Speech>();
const machine = { env: { CARREL_HOME: cache }, now: () => new Date() };
const streams = { stdin: process.stdin, stdout: process.stdout, stderr: process.stderr };
for (const text of texts) {
  const code = await runCli(["say", text], streams, machine, library);
  if (code !== 0) throw new Error(`carrel say "${text}" exited with ${code}.`);
}
report("done");

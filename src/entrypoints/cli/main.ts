import { systemCode } from "../../core/errors.ts";
import { THIS_MACHINE } from "../../core/machine.ts";
import { runCli } from "./program.ts";

// A reader such as `head` may leave early. The work goes on to its end all the same.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error) => {
    if (systemCode(error) !== "EPIPE") throw error;
  });
}

process.exitCode = await runCli(process.argv.slice(2), process, THIS_MACHINE, process.cwd());

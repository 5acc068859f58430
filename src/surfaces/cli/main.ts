import { systemCode } from "../../base/core/errors.ts";
import { THIS_MACHINE } from "../../base/core/machine.ts";
import { runCli } from "./program.ts";

// A reader such as `head` may leave early. The work goes on to its end all the same.
for (const stream of [process.stdout, process.stderr]) {
  stream.on("error", (error) => {
    if (systemCode(error) !== "EPIPE") throw error;
  });
}

// Should the work be left waiting for something that never comes, Node must not exit as if it were done.
process.exitCode = 1;
runCli(process.argv.slice(2), process, THIS_MACHINE, process.cwd()).then((code) => {
  process.exitCode = code;
});

import { THIS_MACHINE } from "../../base/core/machine.ts";
import { runAction } from "./run.ts";

// A cancelled job gets SIGINT, then SIGTERM, and some seconds in which to give up its claims.
const cancelled = new AbortController();
for (const name of ["SIGINT", "SIGTERM"]) process.on(name, () => cancelled.abort());

process.exitCode = await runAction(THIS_MACHINE, (text) => process.stdout.write(text), cancelled.signal);

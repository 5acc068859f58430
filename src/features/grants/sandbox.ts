import { isAbsolute } from "node:path";
import { type NoSandbox, openSandbox, type Sandbox } from "../../base/external/sandbox/sandbox.ts";
import type { Library } from "../../kernel/library/library.ts";

/** A sandbox from which this library is hidden, and so is its origin if that is a folder. */
export async function sandboxFor({ machine, repository }: Library): Promise<Sandbox | NoSandbox> {
  const origin = (await repository.origin())?.replace(/^file:\/\//, "") ?? "";
  return openSandbox(machine, [
    repository.dir,
    repository.commonDir,
    ...(isAbsolute(origin) ? [origin] : []),
  ]);
}

import { resolve } from "node:path";
import type { Machine } from "../../base/core/machine.ts";
import { packagePath } from "../../base/core/package-files.ts";
import { foundLibrary } from "../../kernel/library/found.ts";
import { sessionIn } from "../../kernel/operations/session.ts";
import { add } from "./add.ts";

/** Founds a library, and returns its folder. The sample goes in as any files would, through a proposal. */
export async function init(
  folder: string,
  machine: Machine,
  options: { sample?: boolean | undefined; lookUps?: boolean | undefined } = {},
): Promise<string> {
  const library = await foundLibrary(folder, machine, options);
  try {
    const reason = "Begin with the sample notes on caffeine and sleep";
    if (options.sample) await add(await sessionIn(library), [packagePath("sample")], { merge: true, reason });
  } finally {
    await library.close();
  }
  return resolve(folder);
}

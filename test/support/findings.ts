import { CARREL } from "../../src/base/core/actor.ts";
import { runtimeOn } from "../../src/features.ts";
import { openLibrary } from "../../src/kernel/library/locate.ts";
import type { Cli } from "./cli.ts";

/** So many new findings, about `x1`, `x2` and so on, of a kind that code cannot test. */
export async function raiseFindings(cli: Cli, length: number): Promise<void> {
  const library = await openLibrary(cli.dir, runtimeOn({ env: cli.env, now: () => new Date(cli.time) }));
  await library.append({ subject: "Raise findings", actor: CARREL, reason: "To be listed" }, (draft) => {
    for (let number = 1; number <= length; number++)
      draft.finding({ kind: "secret-removed", about: `x${number}`, message: "A key was taken out." }, CARREL);
  });
  await library.close();
}

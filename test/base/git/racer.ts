import { setTimeout as sleep } from "node:timers/promises";
import { homeOf } from "../../../src/base/git/home-of.ts";
import { Repository } from "../../../src/base/git/repository.ts";

/** Adds one file a round to a branch. It never closes the repository: an idle reader must let Node end. */
async function race([dir = "", branch = "", name = "", rounds = ""]: string[]): Promise<void> {
  const repository = await Repository.open(dir);
  if (!repository) throw new Error(`No repository in ${dir}`);
  const home = await homeOf(repository);
  await home.refresh();
  for (let round = 0, losses = 0; round < Number(rounds); ) {
    const tip = home.tip(branch);
    const commit = await repository.commit({
      parents: tip ? [tip] : [],
      files: [{ path: `${name}-${round}`, content: Buffer.from(name) }],
      subject: "Race",
      actor: name,
      reason: "testing",
      at: "2026-01-02T03:04:05Z",
    });
    if (await home.advance(branch, tip, commit)) {
      round++;
      losses = 0;
    } else {
      await sleep(Math.random() * 50 * 2 ** Math.min(++losses, 5));
      await home.refresh();
    }
  }
}

void race(process.argv.slice(2));

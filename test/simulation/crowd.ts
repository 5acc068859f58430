import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { sha256 } from "../../src/base/core/hash.ts";
import { init } from "../../src/features/holdings/init.ts";
import { runtimeOn } from "../../src/features.ts";
import { custodyFaults, eventsIn } from "./custody.ts";
import { start } from "./processes.ts";

export interface Speech {
  library: string;
  cache: string;
  texts: string[];
}

/** Real processes take whole turns in one library, all at once, with the offline roles. Returns the breaches. */
export async function crowd(processes: number, turns: number): Promise<string[]> {
  const folder = await mkdtemp(join(tmpdir(), "carrel-crowd-"));
  try {
    const cache = (name: number): string => join(folder, `cache-${name}`);
    const machine = { env: { CARREL_HOME: cache(0) }, now: () => new Date() };
    const library = await init(join(folder, "library"), runtimeOn(machine), { sample: true });
    // They share an index in pairs, so that both the lock and the catching up are under strain.
    const speeches = Array.from({ length: processes }, (_, who): Speech => {
      const texts = Array.from(
        { length: turns },
        (_, nth) => `Question ${nth} of speaker ${who}: what is caffeine?`,
      );
      return { library, cache: cache(who >> 1), texts };
    });
    const ends = await Promise.allSettled(speeches.map((speech) => start("speaker", speech).result));
    const breaches = ends.flatMap((end) => (end.status === "rejected" ? [String(end.reason)] : []));

    const events = await eventsIn(library);
    const recorded = events("turn.recorded");
    for (const text of speeches.flatMap(({ texts }) => texts)) {
      const asked = recorded.filter((turn) => turn.kind === "message" && turn.sha256 === sha256(text));
      const replies = recorded.filter(({ kind, answers }) => kind === "reply" && answers === asked[0]?.turn);
      const scores = events("text.verified").filter((event) => event.text === `turn:${replies[0]?.turn}`);
      const counts = [asked, replies, scores].map(({ length }) => length).join(", ");
      if (counts !== "1, 1, 1") breaches.push(`Turns, replies and scores of "${text}": ${counts}.`);
    }
    const ids = new Set(recorded.map(({ turn }) => turn));
    if (ids.size !== 2 * processes * turns) breaches.push(`The record has ${ids.size} messages and replies.`);
    return [...breaches, ...(await custodyFaults(library))];
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

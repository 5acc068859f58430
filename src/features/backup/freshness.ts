import { z } from "zod";
import { readJson } from "../../base/core/hash.ts";
import type { Library } from "../../kernel/library/library.ts";
import { entryPath, RECORD_BRANCH } from "../../kernel/record/paths.ts";
import { DAY_MS } from "./lapses.ts";
import { BackupTables } from "./record.ts";
import type { Restored } from "./restore.ts";
import { type Problem, WORK } from "./results.ts";

const STALE_DAYS = 7;

const Entry = z.object({ time: z.string(), events: z.array(z.object({ type: z.string() })) });

/** A backup can be whole and still be no use: another library's, put back to an earlier day, or long out of date. */
export async function freshnessOf(library: Library, restored: Restored, place: string): Promise<Problem[]> {
  const { repository, home, state } = library;
  if (!(await repository.isAncestor(restored.record, home.tip(RECORD_BRANCH) ?? ""))) {
    const message =
      "The backup's record is not this library's. Either it is another library's backup, or one of the two was rewritten.";
    return [{ code: "other-library", message }];
  }
  const sent = state.of(BackupTables).at("backup.sent", place)?.good;
  if (sent?.event.type === "backup.sent") {
    for (const branch of ["record", "main"] as const) {
      if (await repository.isAncestor(sent.event[branch], restored[branch])) continue;
      const message = `The backup's ${branch} has lost what was sent to it on ${sent.time.slice(0, 10)}. Run \`carrel mirror\`.`;
      return [{ code: "rewound", message }];
    }
  }
  const since = await oldestMissing(library, restored);
  if (!since || library.machine.now().getTime() - Date.parse(since) <= STALE_DAYS * DAY_MS) return [];
  const message = `The backup lacks what has happened since ${since.slice(0, 10)}. Run \`carrel mirror\`.`;
  return [{ code: "stale", message }];
}

/** The time of the oldest change that the backup lacks. Entries about backups and chores follow every backup, so they do not count. */
async function oldestMissing(
  { repository, home, main }: Library,
  restored: Restored,
): Promise<string | null> {
  const times: string[] = [];
  for (let number = restored.entries + 1; times.length === 0; number++) {
    const entry = readJson(await repository.read(home.tip(RECORD_BRANCH) ?? "", entryPath(number)), Entry);
    if (!entry) break;
    if (!entry.events.some(({ type }) => Object.hasOwn(WORK, type) || type.startsWith("chore.")))
      times.push(entry.time);
  }
  // Her own commits to a library in a folder leave no entry.
  if (await repository.isAncestor(restored.main, main.commit)) {
    const args = ["rev-list", "--first-parent", "--timestamp", `${restored.main}..${main.commit}`];
    const seconds = Number.parseInt((await repository.git(args)).split("\n").at(-1) ?? "", 10);
    if (seconds) times.push(new Date(seconds * 1000).toISOString());
  }
  return times.sort()[0] ?? null;
}

import { z } from "zod";
import { plain } from "../../base/core/markdown-text.ts";
import { count, paragraphs } from "../../base/core/words.ts";
import { NO_INPUT, operation, Reason } from "../../kernel/operations/operation.ts";
import { assertPrivate, catchUp, judgeLandings } from "../../kernel/operations/session.ts";
import { takeInInbox } from "../holdings/folder-inbox.ts";
import { crawl, withFolderDamage } from "./crawl/crawl.ts";
import { crawlText } from "./crawl/text.ts";
import type { Fault } from "./faults.ts";
import { replayLibrary } from "./replay.ts";

function faultsText(faults: Fault[]): string {
  return faults
    .map(({ rule, where, message }) => `**${rule}** at ${plain(where)}\n  ${plain(message)}`)
    .join("\n");
}

export const check = operation({
  name: "check",
  does: "verifies the record, the map and the holdings",
  returns: "`{ok, faults: [{rule, where, message}]}`",
  needs: "machine",
  input: NO_INPUT,
  run: async ({ folder, machine }) => (await import("./check.ts")).checkLibrary(folder, machine),
  text: ({ ok, faults }) =>
    ok ? "The library is whole." : paragraphs(faultsText(faults), `${count(faults.length, "fault")}.`),
  exit: ({ ok }) => (ok ? 0 : 1),
  on: { cli: {} },
});

export const replay = operation({
  name: "replay",
  does: "rebuilds what every model was shown, and compares the hashes",
  returns: "`{calls, matched, givenUp?, faults}`",
  needs: "machine",
  input: NO_INPUT,
  run: ({ folder, machine }) => replayLibrary(folder, machine),
  text: ({ calls, matched, givenUp = 0, faults }) =>
    paragraphs(
      faultsText(faults),
      `${matched} of ${count(calls, "call")} matched.`,
      givenUp > 0 &&
        `${count(givenUp, "call")} held a source that was given up when a rewrite of main was ratified, and cannot be rebuilt.`,
    ),
  exit: ({ faults }) => (faults.length > 0 ? 1 : 0),
  on: { cli: {} },
});

export const crawlNow = operation({
  name: "crawl",
  does: "hashes every file against the manifest, reports or mends what differs, and takes in the inbox",
  returns: "`{ok, commit, listed, hashed, damage, …}`",
  needs: "session",
  input: z.object({ reason: Reason.optional() }),
  async run({ session, model }, input) {
    const { library, actor, progress } = session;
    await assertPrivate(session);
    await judgeLandings(session);
    const reason = input.reason?.trim() || "Hold every file against the manifest";
    const crawled = await crawl(library, { scope: "everything", actor, reason, progress });
    const inbox = await takeInInbox(library, { progress, model });
    await catchUp(session);
    return { ...(await withFolderDamage(library, crawled)), inbox };
  },
  text: (crawled, { library }) => crawlText(library, crawled),
  exit: ({ ok }) => (ok ? 0 : 1),
  verbatim: true,
  on: { cli: { usage: "--reason <text>" } },
});

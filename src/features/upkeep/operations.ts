import { z } from "zod";
import { paragraphs } from "../../base/core/words.ts";
import { operation } from "../../kernel/operations/operation.ts";
import { assertPrivate, judgeLandings, localWorker } from "../../kernel/operations/session.ts";
import { maintain } from "./maintain.ts";
import { choreLine } from "./report.ts";

export const doUpkeep = operation({
  name: "maintain",
  does: "does whichever upkeep is due: the inbox, the crawl, the backup, the drill",
  returns: "`{ok, chores}`",
  needs: "session",
  input: z.object({ dryRun: z.boolean().optional().describe("only say what is due") }),
  async run({ session, model }, { dryRun }) {
    if (!dryRun) {
      await assertPrivate(session);
      await judgeLandings(session);
    }
    return maintain(localWorker(session), { dryRun, model });
  },
  text: ({ chores }) =>
    paragraphs(
      chores.map(choreLine).join("\n"),
      chores.some(({ outcome, restore }) => outcome === "failed" && !restore) &&
        "`carrel findings` and `carrel proposals` list what waits for you.",
    ),
  exit: ({ ok }) => (ok ? 0 : 1),
  on: { cli: { usage: "--dry-run" } },
});

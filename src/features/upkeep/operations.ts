import { z } from "zod";
import { plain } from "../../base/core/markdown-text.ts";
import { paragraphs } from "../../base/core/words.ts";
import { operation } from "../../kernel/operations/operation.ts";
import { assertPrivate, judgeLandings, localWorker } from "../../kernel/operations/session.ts";
import { type ChoreReport, maintain } from "./maintain.ts";

function choreLine({ name, outcome, summary, due }: ChoreReport): string {
  const words = {
    done: "",
    failed: "Needs your attention. ",
    due: due ? `Due since ${due.slice(0, 10)}.` : "",
    "not-due": `Not due until ${due?.slice(0, 10)}.`,
    claimed: "Another run is doing this now.",
  };
  return `- **${name}**: ${words[outcome]}${plain(summary ?? "")}`;
}

export const doUpkeep = operation({
  name: "maintain",
  does: "does whichever upkeep is due: the crawl, the backup, the drill",
  returns: "`{ok, chores}`",
  needs: "session",
  input: z.object({ dryRun: z.boolean().optional().describe("only say what is due") }),
  async run({ session }, { dryRun }) {
    if (!dryRun) {
      await assertPrivate(session);
      await judgeLandings(session);
    }
    return maintain(localWorker(session), { dryRun });
  },
  text: ({ ok, chores }) =>
    paragraphs(
      chores.map(choreLine).join("\n"),
      !ok && "`carrel findings` and `carrel proposals` list what waits for you.",
    ),
  exit: ({ ok }) => (ok ? 0 : 1),
  on: { cli: { usage: "--dry-run" } },
});

import { z } from "zod";
import { count, paragraphs } from "../../base/core/words.ts";
import { isPersonal } from "../../kernel/disclosure/personal.ts";
import { isVeiled } from "../../kernel/disclosure/personal-turns.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import { operation } from "../../kernel/operations/operation.ts";
import type { Session } from "../../kernel/operations/session.ts";
import { settleMain } from "../../kernel/proposals/landings.ts";
import { raiseWarnings } from "../../kernel/reconciler/warnings.ts";
import type { Finding } from "../../kernel/record/rows.ts";
import { draftLook } from "./disposal.ts";
import { findingList, HOW_TO_DISPOSE, tallyText, unsettledText } from "./text.ts";

export interface ListedFinding
  extends Pick<Finding, "number" | "kind" | "about" | "turn" | "time" | "status"> {
  new: boolean;
  by: string;
  /** Null when it might repeat a withheld turn; and so is `why`. */
  message: string | null;
  history: { step: string; by: string; time: string; why: string | null }[];
}

export interface Findings {
  new: number;
  proposals: number;
  /** How many replies the library has had, for working out a rate. */
  replies: number;
  findings: ListedFinding[];
}

/** Every finding ever raised, oldest first. */
function listFindings(view: LibraryView): Findings {
  const { state } = view;
  const withheld = state.turns.where("withdrawn", "withheld");
  const [turns, conversations] = [withheld.map(({ id }) => id), withheld.map((turn) => turn.conversation)];
  const findings = state.findings.all().map((finding): ListedFinding => {
    const { number, kind, about, turn, time, status } = finding;
    const edge = state.edges.get(about.replace(/^edge:/, ""));
    const source = state.turns.get(turn ?? "") ?? edge;
    const isHidden =
      conversations.includes(source?.conversation ?? "") ||
      isVeiled(view, turn ?? "") ||
      (edge && isPersonal(view, edge.tuple));
    return {
      ...{ number, kind, about, turn, time, status },
      new: finding.unseen,
      by: finding.by.name,
      message: isHidden ? null : finding.message,
      history: finding.history.map(({ step, by, time, why, command = "" }) => ({
        ...{ step, time, by: by.name },
        why: turns.includes(command) ? null : why,
      })),
    };
  });
  const tally = state.tally();
  const { replies } = state.counters.get();
  return { new: tally.findings, proposals: tally.proposals, replies, findings };
}

/** `all` adds those that are fixed or expected. `most` bounds each list. */
export function findingsText(view: LibraryView, { all, most }: { all: boolean; most?: number }): string {
  const { findings } = view.state;

  const unsettled = unsettledText(view, most);
  const [first] = findings.first(1);
  const replies = count(view.state.counters.get().replies, "reply", "replies");
  return paragraphs(
    `**${tallyText(view.state.tally())}**`,
    unsettled,
    all && findingList(view, "Fixed", findings.where("status", "fixed"), most),
    all && findingList(view, "Expected", findings.where("status", "expected"), most),
    first &&
      `In all: ${count(findings.size(), "finding")} over ${replies}, the first on ${first.time.slice(0, 10)}.`,
    unsettled && HOW_TO_DISPOSE,
  );
}

/** Starts the count of new findings again, or takes those that were `shown` out of it. False when the library has a forge, which alone knows who is looking. */
export async function markFindingsSeen(
  { library, administrator }: Session,
  shown?: number[],
): Promise<boolean> {
  if (!administrator) return false;
  const heading = { subject: "Look at the findings", actor: administrator.actor, reason: "They were listed" };
  await library.append(heading, (draft) => draftLook(draft, administrator, shown));
  return true;
}

export const showFindings = operation({
  name: "findings",
  does: "lists what the watchers have found, and starts the count again",
  returns:
    "`{new, proposals, replies, findings: [{number, kind, about, turn, time, status, new, by, message, history}]}`",
  needs: "session",
  input: z.object({
    all: z.boolean().default(false).describe("also list those that are fixed or expected"),
    peek: z.boolean().optional().describe("leave the count as it is"),
  }),
  async run({ session, library, warn }, { all, peek }) {
    // With a forge, its bot raises these.
    if (session.administrator) {
      await settleMain(library, null);
      await raiseWarnings(library);
    }
    const [value, text] = [listFindings(library), findingsText(library, { all, most: 2 ** 31 })];
    if (value.new > 0 && !peek && !(await markFindingsSeen(session)))
      warn("They stay new until an administrator writes /findings in an issue.");
    return { value, text };
  },
  json: ({ value }) => value,
  text: ({ text }) => text,
  on: { cli: { usage: "--all --peek" } },
});

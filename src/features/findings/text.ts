import { count, paragraphs } from "../../base/core/words.ts";
import { threadUrl } from "../../base/forge/address.ts";
import { kindOf } from "../../kernel/library/finding-kind.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import type { Finding, Tally } from "../../kernel/record/rows.ts";

/** The most findings that one list names. */
const LISTED = 30;

export const HOW_TO_DISPOSE =
  "To dispose of one, an administrator writes `/finding NUMBER fixed`, `later` or `expected`, and a reason.";

export function tallyText({ findings, proposals }: Tally): string {
  return `${count(findings, "new finding")} · ${count(proposals, "proposal")} awaiting a decision`;
}

/** A turn's id, leading to its thread. What is kept for good links to a turn, and never quotes it. */
export function turnLink({ state, forge }: LibraryView, id: string): string {
  const thread = state.conversations.get(state.turns.get(id)?.conversation ?? "")?.thread;
  return forge && thread !== undefined ? `[${id}](${threadUrl(forge, thread)})` : id;
}

export function findingLine(view: LibraryView, finding: Finding): string {
  const { number, time, turn } = finding;
  const summary = kindOf(view, finding).summary(view, finding);
  const where = turn ? `, at ${turnLink(view, turn)}` : "";
  return `**Finding ${number}** (${time.slice(0, 10)}${where}): ${summary} ${standing(view, finding)}`.trim();
}

function standing(view: LibraryView, { history }: Finding): string {
  const last = history.at(-1);
  if (!last) return "";
  const asked = history.findLast(({ command }) => command)?.command;
  const when = `${last.time.slice(0, 10)}${asked ? ` (reason in ${turnLink(view, asked)})` : ""}`;
  return {
    later: `Put off on ${when}.`,
    expected: `Marked as expected on ${when}.`,
    fixed: `Said to be fixed on ${when}, and not confirmed yet.`,
    confirmed: `Fixed, and confirmed on ${when}.`,
    unverifiable: `Said to be fixed on ${when}; code cannot tell.`,
    reopened: `Reopened on ${last.time.slice(0, 10)}: ${last.why}`,
  }[last.step];
}

/** Newest first, under a heading. Empty when there are none. */
export function findingList(view: LibraryView, heading: string, findings: Finding[], most = LISTED): string {
  if (findings.length === 0) return "";
  const lines = findings.slice(-most).map((finding) => `- ${findingLine(view, finding)}`);
  return paragraphs(
    `### ${heading}`,
    lines.reverse().join("\n"),
    findings.length > most && `These are the latest ${most}. \`carrel findings\` lists them all.`,
  );
}

/** All that is not settled, in groups. It reads no more rows than it shows, unless many are new. */
export function unsettledText(view: LibraryView, most = LISTED): string {
  const { findings } = view.state;

  const fresh = view.state.tally().findings;
  const seen = findings.last("status", "open", fresh + most + 1).filter(({ unseen }) => !unseen);
  return paragraphs(
    findingList(view, "New", findings.last("unseen", true, most + 1), most),
    findingList(view, "Seen, and still open", seen, most),
    findingList(view, "Waiting to be confirmed", findings.last("status", "checking", most + 1), most),
    findingList(view, "For later", findings.last("status", "later", most + 1), most),
  );
}

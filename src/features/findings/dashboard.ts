import { CARREL } from "../../base/core/actor.ts";
import { sha256 } from "../../base/core/hash.ts";
import { isAhead, timestamp } from "../../base/core/machine.ts";
import { paragraphs } from "../../base/core/words.ts";
import { compareUrl } from "../../base/forge/address.ts";
import type { Display, Thread } from "../../base/forge/forge.ts";
import { branchOf } from "../../kernel/proposals/contents.ts";
import type { Round } from "../../kernel/reconciler/duties.ts";
import { justBefore } from "../../kernel/reconciler/own-comments.ts";
import type { Connection, Worker } from "../../kernel/reconciler/worker.ts";
import { FindingTables } from "./record.ts";
import { HOW_TO_DISPOSE, tallyText, unsettledText } from "./text.ts";

const DASHBOARD_MARKER = "dashboard";

const TITLE = "Carrel: findings and proposals";
const LABEL = "carrel-dashboard";
const PROPOSALS_LISTED = 50;
const CLAIM_MS = 5 * 60_000;
const MEMO = "dashboard";

/**
 * Keeps one issue equal to the record's counts. It is opened with the first finding, the first look, or the first sweep
 * that finds a proposal waiting. Between sweeps the forge is asked only when the text has changed, or someone touched it.
 */
export async function showDashboard(
  worker: Worker,
  connection: Connection,
  { sweeping }: Round,
): Promise<void> {
  const { state, main, memo } = worker.library;
  const { forge } = connection;
  const { thread: number } = state.of(FindingTables).dashboard.get();
  const due =
    number !== null ||
    state.findings.first(1).length > 0 ||
    state.of(FindingTables).pace.get().looked ||
    (sweeping && state.tally().proposals > 0);
  if (!due || !main.rules.settings().dashboard) return;

  const display = dashboardDisplay(worker, connection);
  const shown = (thread: number | null): string => `${thread} ${sha256(display.text)}`;
  const listed = connection.listed.get(number ?? 0);
  if (!sweeping && !listed && memo.get(MEMO)?.value === shown(number)) return;

  const known = number === null ? null : (!sweeping && listed) || (await forge.thread(number));
  const issue = known ?? (await openDashboard(worker, connection, display, number));
  if (!issue) return;
  if (!issue.open || issue.title !== TITLE || !forge.shows(issue.body, display))
    await forge.editIssue(issue.number, { title: TITLE, display, open: true });
  memo.put(MEMO, { value: shown(issue.number) });
}

/** Null when it is left to another worker. `lost` is the issue that was deleted, if there was one. */
async function openDashboard(
  { library, id }: Worker,
  { forge }: Connection,
  display: Display,
  lost: number | null,
): Promise<Thread | null> {
  const { dashboard } = library.state.of(FindingTables);
  const reason = "Findings and proposals are shown in one issue";
  const heading = { subject: "Claim the dashboard", actor: CARREL, reason };
  const claimed = await library.append(heading, (draft, time) => {
    const { thread, claim } = dashboard.get();
    const now = new Date(time);
    const isClaimed = claim && new Date(claim.until) > now && !isAhead(claim.until, now, CLAIM_MS);
    if (thread !== lost || isClaimed) return false;
    const until = timestamp(new Date(now.getTime() + CLAIM_MS));
    draft.add({ type: "dashboard.claimed", worker: id, until });
    return true;
  });
  if (!claimed) return null;

  // An earlier claimant may have opened it, and died before it could say so.
  const recent = await forge.threadsSince(justBefore(dashboard.get().claim?.since ?? null));
  const issue =
    recent.find(({ marker, number }) => marker === DASHBOARD_MARKER && number !== lost) ??
    (await forge.createIssue(TITLE, display, [LABEL]));
  await library.append({ subject: "Note the dashboard", actor: CARREL, reason }, (draft) => {
    if (dashboard.get().thread === lost) draft.add({ type: "dashboard.shown", thread: issue.number });
  });
  if (dashboard.get().thread === issue.number) return issue;
  // This worker outlived its claim, and its successor's issue is the one.
  await forge.editIssue(issue.number, { open: false });
  return null;
}

/** An issue keeps its edit history, so this holds no title or other words that came from a turn. */
function dashboardDisplay({ library }: Worker, { forge, pulls }: Connection): Display {
  const { proposals } = library.state;

  const waiting = proposals.last("status", "open", PROPOSALS_LISTED).map((proposal) => {
    const pull = pulls.numberOf(proposal);
    const where = pull
      ? `#${pull}`
      : `[no pull request yet](${compareUrl(forge.address, branchOf(proposal.number))})`;
    return `- ${where} (${proposal.kind})`;
  });
  const findings = unsettledText(library);
  const text = paragraphs(
    `**${tallyText(library.state.tally())}**`,
    findings,
    findings && `A finding is new until an administrator writes \`/findings\`. ${HOW_TO_DISPOSE}`,
    waiting.length > 0 && `### Awaiting a decision\n\n${waiting.join("\n")}`,
    "<sub>Carrel keeps this issue current, and undoes changes to it. Commands work here; ask questions in an issue of your own. " +
      "To do without it, set `dashboard: false` in carrel.yml.</sub>",
  );
  return { marker: DASHBOARD_MARKER, text };
}

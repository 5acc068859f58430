import { CARREL } from "../../base/core/actor.ts";
import { sha256 } from "../../base/core/hash.ts";
import { plain } from "../../base/core/markdown-text.ts";
import { count, paragraphs } from "../../base/core/words.ts";
import type { Display, Forge, Thread } from "../../base/forge/forge.ts";
import type { Library } from "../../kernel/library/library.ts";
import { FOREIGN_LANDING } from "../../kernel/proposals/landings.ts";
import { REWRITTEN } from "../../kernel/proposals/rewritten-main.ts";
import { justBefore } from "../../kernel/reconciler/own-comments.ts";
import { isLeftToRaiser } from "../../kernel/reconciler/warnings.ts";
import type { Connection, Worker } from "../../kernel/reconciler/worker.ts";
import type { Drafting } from "../../kernel/record/drafting.ts";
import type { Finding } from "../../kernel/record/rows.ts";
import { findingKey } from "../../kernel/record/state.ts";
import { ALTERED_FILE } from "../custody/crawl/findings.ts";
import { draftFixCheck } from "../findings/disposal.ts";
import { BROKEN_RULES, INTRUSION } from "./finding-kinds.ts";

export const ALARM_LABEL = "carrel-alarm";

const RECORD_ALARM = "alarm:record";
const LATEST_ALARMS = 3;
const LATEST_CAUSES = 10;

/** Findings that she must not miss, each with the title of its issue and the test of whether it still holds. */
const ALARMS: Record<string, { title: string; holds(library: Library, about: string): boolean }> = {
  [FOREIGN_LANDING]: {
    title: "Main has a change that no administrator approved",
    holds: ({ state }, about) => state.standing.get().foreign?.to === about,
  },
  [BROKEN_RULES]: {
    title: "One of the library's rule files cannot be read",
    holds: ({ main }, about) =>
      main.rules.faults().some(({ path, version }) => `${path}@${version}` === about),
  },
  [INTRUSION]: { title: "Someone changed the record", holds: () => true },
  // A crawl marks it fixed once the file is whole.
  [ALTERED_FILE]: { title: "A file in the holdings was altered", holds: () => true },
};

/** Raises a finding for each rule file that does not parse, and each commit that meddled with the record. */
export async function noteFaults(library: Library): Promise<void> {
  await library.append(
    { subject: "Raise findings", actor: CARREL, reason: "Something in the library is not as it should be" },
    (draft) => {
      for (const { path, version, message } of library.main.rules.faults()) {
        const remedy = "Its last good version stays in force until the file is mended.";
        draft.finding(
          { kind: BROKEN_RULES, about: `${path}@${version}`, message: `${message} ${remedy}` },
          CARREL,
        );
      }
      for (const { commit, paths } of draft.state.intrusions.all()) {
        // The commit is there for good, so finding it again is no news.
        if (draft.state.findings.get(findingKey({ kind: INTRUSION, about: commit }))) continue;
        const message =
          `Commit ${commit.slice(0, 12)} on the record branch was not Carrel's, and touched ${paths.slice(0, 5).join(", ")}. ` +
          "Carrel goes on using what was first recorded. Run carrel check in a clone to see the damage.";
        draft.finding({ kind: INTRUSION, about: commit, message }, CARREL);
      }
    },
  );
}

/** Opens an issue for each alarm that holds, and closes it when it no longer does. */
export async function showAlarms({ library }: Worker, connection: Connection): Promise<void> {
  const { forge } = connection;
  for (const [kind, { title, holds }] of Object.entries(ALARMS)) {
    for (const finding of findingsToShow(library, kind)) {
      // While main is held up nothing can be merged, so that alarm cannot be silenced.
      const isSettled = kind !== FOREIGN_LANDING && ["expected", "fixed"].includes(finding.status);
      const [key, wanted] = [
        `alarm ${finding.number}`,
        !isSettled && holds(library, finding.about) ? "open" : "over",
      ];
      if (library.memo.get(key)?.value === wanted || (wanted === "open" && isLeftToRaiser(library, finding)))
        continue;
      const display = alarmDisplay(finding);
      const issues = await alarmIssues(forge, display.marker, justBefore(finding.time));
      const issue = issues.at(-1);
      for (const open of wanted === "over" ? issues.filter(({ open }) => open) : [])
        await endAlarm(connection, open, finding);
      if (wanted === "open" && !issue) await forge.createIssue(title, display, [ALARM_LABEL]);
      // The same trouble has come back. An alarm that a person closed stays closed.
      if (wanted === "open" && issue?.open === false && (await forge.lastActor(issue.number, "closed"))?.bot)
        await forge.editIssue(issue.number, { open: true });
      if (wanted === "open" && kind === FOREIGN_LANDING) await notePulls(library, connection, finding);
      library.memo.put(key, { value: wanted });
    }
  }
}

/** One commit may alter a thousand files. Its first speaks for the rest, which are findings all the same. */
function findingsToShow({ state: { findings } }: Library, kind: string): Finding[] {
  if (kind !== ALTERED_FILE) return findings.last("kind", kind, LATEST_ALARMS);
  const byCause = new Map<string, Finding[]>();
  for (const finding of findings.where("kind", kind)) {
    const cause = finding.about.endsWith("@storage")
      ? `${finding.entry}`
      : finding.about.slice(finding.about.lastIndexOf("@"));
    byCause.set(cause, [...(byCause.get(cause) ?? []), finding]);
  }
  return [...byCause.values()].slice(-LATEST_CAUSES).flatMap(([first, ...rest]) => {
    if (!first) return [];
    const { status } =
      [first, ...rest].find(({ status }) => !["expected", "fixed"].includes(status)) ?? first;
    const others =
      rest.length > 0 ? ` The same befell ${count(rest.length, "other file")}: /findings lists them.` : "";
    return { ...first, status, message: first.message + others };
  });
}

/** The notes on pull requests go first, so that a run that stops here leaves the issue open for the next. */
async function endAlarm({ forge, ownComments }: Connection, issue: Thread, finding: Finding): Promise<void> {
  const { marker } = alarmDisplay(finding);
  const comments =
    finding.kind === FOREIGN_LANDING ? await forge.commentsSince(justBefore(finding.time)) : [];
  const text = `Main had a change that no administrator had approved. That was settled in #${issue.number}.`;
  for (const note of comments.filter((comment) => comment.marker === marker))
    await ownComments.put(note.thread, { marker, text }, note);
  await forge.editIssue(issue.number, { open: false });
}

/** For when the record itself cannot be read, and so cannot hold the finding. One open issue stands for it. */
export async function soundAlarm(forge: Forge, message: string): Promise<void> {
  const display = {
    marker: RECORD_ALARM,
    text: paragraphs(
      message,
      "If you cannot reach the copy that has it, the repository's Activity page shows who changed the branch, and its last good commit.",
      "Carrel records and answers nothing until this is mended.",
    ),
  };
  if ((await alarmIssues(forge, display.marker, null)).at(-1)?.open) return;
  await forge.createIssue("The library's history is missing or damaged", display, [ALARM_LABEL]);
}

/** The cursor stood still while the record was unreadable, so the first run that works finds its alarm among the changed threads. */
export async function endRecordAlarm({ connection }: Worker): Promise<void> {
  for (const { thread } of connection?.changed ?? []) {
    if (thread.open && thread.marker === RECORD_ALARM)
      await connection?.forge.editIssue(thread.number, { open: false });
  }
}

function alarmDisplay({ kind, about, message }: Finding): Display {
  return {
    marker: `alarm:${sha256(`${kind} ${about}`).slice(0, 16)}`,
    text: kind === FOREIGN_LANDING ? message : plain(message),
  };
}

async function alarmIssues(forge: Forge, marker: string, since: string | null): Promise<Thread[]> {
  return (await forge.threadsSince(since)).filter((thread) => thread.marker === marker);
}

async function notePulls(
  library: Library,
  { pulls, ownComments }: Connection,
  finding: Finding,
): Promise<void> {
  const display = alarmDisplay(finding);
  const merged = library.state.standing.get().foreign?.pull;
  for (const thread of [...(merged ? [merged] : []), ...(await pulls.open()).map(({ number }) => number)]) {
    await ownComments.put(thread, display, await ownComments.lookFor(thread, display.marker, finding.time));
  }
}

export function draftRewrite(draft: Drafting, library: Library, turn?: string): void {
  // On a forge, an alarm issue opens and closes for this.
  for (const finding of library.forge ? [] : draft.state.findings.where("kind", FOREIGN_LANDING)) {
    const { kind, about, message, status } = finding;
    if (!message.startsWith(REWRITTEN)) continue;
    if (draft.state.standing.get().foreign?.to === about)
      draft.findingUnder(turn, { kind, about, message }, CARREL);
    else if (status === "open") draftFixCheck(draft, library, finding);
  }
}

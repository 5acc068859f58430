import { CARREL } from "../../base/core/actor.ts";
import { sha256 } from "../../base/core/hash.ts";
import { plain } from "../../base/core/markdown-text.ts";
import { count, paragraphs } from "../../base/core/words.ts";
import type { Display, Forge } from "../../base/forge/forge.ts";
import type { Library } from "../../kernel/library/library.ts";
import { HELD_UP } from "../../kernel/proposals/display/held-up.ts";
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
import { alarmIssues, openAlarm, settleAlarm } from "./alarm-issue.ts";
import { BROKEN_RULES, INTRUSION } from "./finding-kinds.ts";

const RECORD_ALARM = "alarm:record";
const RECORD_TITLE = "The library's history is missing or damaged";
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
          "Carrel goes on using what was first recorded. Run `carrel check` in a clone to see the damage.";
        draft.finding({ kind: INTRUSION, about: commit, message }, CARREL);
      }
    },
  );
}

/** Opens an issue for each alarm that holds, and marks it as settled when it no longer does. */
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
      if (kind === FOREIGN_LANDING && (wanted === "open" || issue))
        await notePulls(library, connection, finding);
      // Each further landing on an unapproved main is a finding of its own, and the same alarm.
      const successor = kind === FOREIGN_LANDING ? heldUpBy(library) : null;
      for (const open of wanted === "over" ? issues.filter(({ open }) => open) : [])
        await (successor
          ? forge.editIssue(open.number, { display: alarmDisplay(successor) })
          : settleAlarm(forge, open, title, pastText(finding)));
      // An alarm that a person closed stays closed.
      const isDue = wanted === "open" && !issue?.open;
      if (isDue && (!issue || (await forge.lastActor(issue.number, "closed"))?.bot))
        await openAlarm(forge, title, display);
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

function heldUpBy({ state }: Library): Finding | null {
  const { foreign } = state.standing.get();
  return (foreign && state.findings.get(findingKey({ kind: FOREIGN_LANDING, about: foreign.to }))) ?? null;
}

function pastText({ kind, about, message }: Finding): string {
  return kind === FOREIGN_LANDING
    ? `Commit ${about.slice(0, 12)} had come to main without an administrator's approval.`
    : `It said: ${plain(message)}`;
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
  await openAlarm(forge, RECORD_TITLE, display);
}

/** The cursor stood still while the record was unreadable, so the first run that works finds its alarm among the changed threads. */
export async function endRecordAlarm({ connection }: Worker): Promise<void> {
  for (const { thread } of connection?.changed ?? []) {
    if (connection && thread.open && thread.marker === RECORD_ALARM)
      await settleAlarm(connection.forge, thread, RECORD_TITLE, "The record can be read again.");
  }
}

function alarmDisplay({ kind, about, message }: Finding): Display {
  return {
    marker: `alarm:${sha256(`${kind} ${about}`).slice(0, 16)}`,
    text: kind === FOREIGN_LANDING ? message : plain(message),
  };
}

/** Proposals are not shown while main is held up, so their descriptions gain the note here, and afterwards lose it. */
async function notePulls(library: Library, { forge, pulls }: Connection, finding: Finding): Promise<void> {
  const { proposals } = library.state;
  const noted = (await forge.threadsSince(justBefore(finding.time))).flatMap(({ marker, body }) =>
    body.includes(HELD_UP) ? (/^proposal:(\d+)$/.exec(marker ?? "")?.[1] ?? []) : [],
  );
  const waiting = library.mainIsApproved
    ? []
    : proposals.where("status", "open").map(({ number }) => String(number));
  for (const proposal of proposals.among([...new Set([...noted, ...waiting])])) {
    const number = pulls.numberOf(proposal);
    const pull = number ? await forge.pull(number) : null;
    if (!pull) continue;
    const described = await pulls.describe(proposal, pull);
    if (!forge.shows(pull.body, described.display)) await forge.editPull(pull.number, described);
  }
}

export function draftRewrite(draft: Drafting, library: Library, turn?: string): void {
  // On a forge, an alarm issue is opened and settled for this.
  for (const finding of library.forge ? [] : draft.state.findings.where("kind", FOREIGN_LANDING)) {
    const { kind, about, message, status } = finding;
    if (!message.startsWith(REWRITTEN)) continue;
    if (draft.state.standing.get().foreign?.to === about)
      draft.findingUnder(turn, { kind, about, message }, CARREL);
    else if (status === "open") draftFixCheck(draft, library, finding);
  }
}

import { paragraphs } from "../../base/core/words.ts";
import type { Display, Forge, Thread } from "../../base/forge/forge.ts";
import { callingOwner } from "../../base/forge/quiet.ts";

export const ALARM_LABEL = "carrel-alarm";

/** An alarm's one e-mail. All that follows it is an edit, which notifies nobody. */
export async function openAlarm(forge: Forge, title: string, display: Display): Promise<void> {
  await forge.createIssue(title, callingOwner(forge.address, display), [ALARM_LABEL]);
}

/** Closing it would be a second e-mail, so that is left to her. The marker goes last, so a run that stops is made good. */
export async function settleAlarm(forge: Forge, issue: Thread, title: string, was: string): Promise<void> {
  if (issue.labels.includes(ALARM_LABEL)) await forge.removeLabel(issue.number, ALARM_LABEL);
  const text = paragraphs(
    "**This is settled.** Close it when you like: if Carrel did, you would get another e-mail.",
    was,
  );
  await forge.editIssue(issue.number, { title: `Settled: ${title}`, display: { marker: "settled", text } });
}

export async function alarmIssues(forge: Forge, marker: string, since: string | null): Promise<Thread[]> {
  return (await forge.threadsSince(since)).filter((thread) => thread.marker === marker);
}

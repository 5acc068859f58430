import { ofEdges, ofProposals } from "./checks/decisions.ts";
import { ofRereads, ofSittings, ofTables, ofUploads } from "./checks/long-work.ts";
import { answersRecorded, ofPayments } from "./checks/payments.ts";
import { ofPost, ofReplies } from "./checks/turns.ts";
import { custodyFaults, eventsIn } from "./custody.ts";
import type { Ground } from "./ground.ts";
import type { Payment } from "./models.ts";
import type { People } from "./people.ts";
import type { Role } from "./schedule.ts";

/** What only the simulation knows of how things went. */
export interface Witnessed {
  payments: Payment[];
  failedRoles: Set<Role>;
  rereads: boolean;
  wasRereadCutShort: boolean;
  /** Some run was given a stale answer. */
  wasMisled: boolean;
}

/** Holds the record and the forge against what people know that they did, and what the models know that they answered. */
export async function breachesIn(
  { repo, models }: Ground,
  people: People,
  { payments, failedRoles, rereads, wasRereadCutShort, wasMisled }: Witnessed,
): Promise<string[]> {
  const events = await eventsIn(repo.git.dir);
  const labelled = (label: string): string[] =>
    repo.issues.filter(({ labels }) => labels.includes(label)).map(({ title }) => title);
  const dashboards = labelled("carrel-dashboard").length;
  const isTrue = ({ kind, message }: { kind: string; message: string }): boolean =>
    kind === "files-not-sent"
      ? wasRereadCutShort && message.startsWith("“Reread")
      : kind === "watcher-failed" &&
        [...failedRoles].some((role) => message.startsWith(`The ${role} could not`));
  return [
    ...people.written.flatMap((post) => [...ofPost(post, events, wasMisled)]),
    ...ofReplies(repo, events, people.written, failedRoles),
    ...ofProposals(repo, events, people),
    ...ofEdges(repo, events, people),
    ...ofSittings(events, people, failedRoles),
    ...ofTables(events, people),
    ...ofRereads(events, rereads),
    ...(await ofUploads(repo, events, people)),
    ...ofPayments(payments, await answersRecorded(repo), events),
    ...labelled("carrel-alarm").map((title) => `Alarm: ${title}`),
    ...(dashboards > 1 ? [`There are ${dashboards} dashboards.`] : []),
    ...events("finding.raised")
      .filter((finding) => !isTrue(finding))
      .map(({ kind, message }) => `Finding (${kind}): ${message}`),
    ...models.rejections,
    ...(await custodyFaults(repo.git.dir)),
  ];
}

import type { Repo } from "../../support/github/index.ts";
import type { Events } from "../custody.ts";
import type { Payment } from "../models.ts";
import type { Breaches } from "./once.ts";

/** The ids of the answers whose raw responses are on the record. */
export async function answersRecorded(repo: Repo): Promise<Set<number>> {
  const { out } = await repo.git.attempt(["grep", "-ho", "msg_[0-9]*", "record", "--", "calls/responses"]);
  return new Set(out.toString().match(/\d+/g)?.map(Number));
}

/**
 * Every answer is on the record, and none is asked for again. There are two excuses. A run that is cut off from the record
 * loses what it had not yet written there; and a run that has lost its claim is repeated by the one that took it.
 */
export function* ofPayments(payments: Payment[], recorded: Set<number>, events: Events): Breaches {
  const billed = events("call.made").filter(({ outcome }) => outcome === "complete");
  for (const [place, { role, manifest }] of billed.entries())
    if (billed.findIndex((call) => call.manifest === manifest) < place)
      yield `A call of the ${role} is on the record twice.`;
  for (const [place, { serial, task, isSound, run }] of payments.entries()) {
    const isLost = !recorded.has(serial);
    if (isLost && !run.wasCutOff) yield `${task} was paid for, and is not on the record.`;
    const again = payments.slice(place + 1).find((later) => later.task === task && later.isSound);
    const isExcused =
      (isLost && run.wasCutOff) || (again?.run !== run && (run.wasOvertaken || again?.run.wasOvertaken));
    if (isSound && again && !isExcused) yield `${task} was paid for twice.`;
  }
}

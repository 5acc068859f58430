import type { Repo } from "../../support/github/index.ts";
import type { Events } from "../custody.ts";
import type { Payment } from "../models.ts";
import type { Breaches } from "./once.ts";

/** The ids of the answers whose raw responses are on the record, each with whether a later run put it there, from a note. */
export async function answersRecorded(repo: Repo): Promise<Map<number, boolean>> {
  const { out } = await repo.git.attempt(["grep", "-o", "msg_[0-9]*", "record", "--", "calls/responses"]);
  const late = await repo.git.run(["log", "--format=", "--name-only", "--grep=that was cut off", "record"]);
  const found = [...out.toString().matchAll(/^record:(.+):msg_(\d+)$/gm)];
  return new Map(found.map(([, path = "", serial]) => [Number(serial), late.includes(path)]));
}

/**
 * Every answer is on the record, and none is asked for again. There are two excuses. What a run that is cut off had not yet
 * recorded is only on its own disk; and a run that has lost its claim is repeated by the one that took it.
 */
export function* ofPayments(payments: Payment[], recorded: Map<number, boolean>, events: Events): Breaches {
  const billed = events("call.made").filter(({ outcome }) => outcome === "complete");
  for (const [place, { role, manifest }] of billed.entries())
    if (billed.findIndex((call) => call.manifest === manifest) < place)
      yield `A call of the ${role} is on the record twice.`;
  for (const [place, { serial, task, isSound, run }] of payments.entries()) {
    const isLost = !recorded.has(serial);
    if (isLost && !run.wasCutOff) yield `${task} was paid for, and is not on the record.`;
    const again = payments.slice(place + 1).find((later) => later.task === task && later.isSound);
    const wasOutOfReach = (isLost || recorded.get(serial)) && run.wasCutOff;
    const isExcused = wasOutOfReach || (again?.run !== run && (run.wasOvertaken || again?.run.wasOvertaken));
    if (isSound && again && !isExcused) yield `${task} was paid for twice.`;
  }
}

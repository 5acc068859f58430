import type { Ruling } from "../../../../kernel/record/events/agents.ts";
import type { Judged } from "../checks.ts";

/** Only a claim that the first verifier settled can be disputed. */
export function isSettled(judged: Judged): judged is Ruling {
  return (
    "verdict" in judged && judged.kind === undefined && judged.verdict !== "unsupported" && !judged.miscited
  );
}

/** The first ruling, with the second beside it where one confirms what the other contradicts. No verdict changes. */
export function withSecondOpinion(first: Judged, seconds: Judged[]): Judged {
  const second = seconds.find(({ claim }) => claim === first.claim);
  if (!second || !isSettled(first) || !isSettled(second) || first.verdict === second.verdict) return first;
  const { verdict, evidence, entailment } = second;
  return { ...first, secondOpinion: { verdict, evidence, model: entailment?.model ?? null } };
}

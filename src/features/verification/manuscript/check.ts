import { type Actor, agent } from "../../../base/core/actor.ts";
import { pointerTo } from "../../../base/core/pointer.ts";
import { paragraphs } from "../../../base/core/words.ts";
import type { AgentContext } from "../../../kernel/agents/calling/task.ts";
import { OFFLINE } from "../../../kernel/library/governance/binding.ts";
import type { Library } from "../../../kernel/library/library.ts";
import { oneAtATime } from "../../../kernel/library/one-at-a-time.ts";
import { draftRemoval } from "../../../kernel/library/pasted-secrets.ts";
import { assertPrivate, type Session } from "../../../kernel/operations/session.ts";
import { agentsFor, callsOf } from "../../../kernel/reconciler/agent-context.ts";
import type { Drafting } from "../../../kernel/record/drafting.ts";
import type { OtherSentence, Ruling, Verification } from "../../../kernel/record/events/agents.ts";
import { Search } from "../../../kernel/search/search.ts";
import type { Judged } from "../roles/checks.ts";
import { judge } from "../roles/judge.ts";
import { claimsAmong, isUpheld } from "../tally.ts";
import { type Report, reportOn, scoreOf } from "./findings.ts";
import {
  type Estimate,
  estimateText,
  type Job,
  openAmong,
  type Plan,
  planFor,
  SENTENCES_PER_CALL,
} from "./plan.ts";
import { reportText } from "./report.ts";
import type { Manuscript } from "./roles/citing-sentences.ts";

const STOPPED = "Carrel was stopped.";
const FAILURES_IN_A_ROW = 3;
/** Only these are about the sentences that were sent. After any other, the next call would fare no better. */
const OF_ONE_CALL = ["refused", "invalid", "truncated"];
/** Offline checks cost nothing, so many share an entry. */
const OFFLINE_SENTENCES_PER_ENTRY = 100;

/** Who is checking a manuscript, and how she is asked. */
export interface Checker {
  library: Library;
  actor: Actor;
  /** New for each call, so that one turn's budget and time limit hold for a call, and not for the manuscript. */
  agents(): AgentContext;
  progress(message: string): void;
  confirm(cost: string, estimate: Estimate): Promise<boolean>;
  /** What she does to accept the cost. */
  accept: string;
  /** Runs in each entry. False once the work has passed to another. */
  keepClaim?(draft: Drafting, time: string): boolean;
}

export type Checked = Report & { text: string };

export async function checkerIn(
  session: Session,
  model: string | undefined,
  dialogue: Pick<Checker, "confirm" | "accept">,
): Promise<Checker> {
  await assertPrivate(session);
  const { library, actor, progress } = session;
  const terms = { setUp: { template: library.main.rules.settings().template, model }, payer: actor };
  const search = new Search(library);
  return { library, actor, progress, agents: () => agentsFor(library, search, terms), ...dialogue };
}

/** Nothing is spent, and nothing is recorded, until she has accepted the cost. */
export async function checkManuscript(checker: Checker, manuscript: Manuscript): Promise<Checked> {
  const { library, confirm, accept } = checker;
  const plan = planFor(library, checker.agents(), manuscript);
  const cost = estimateText(library, plan);
  if (plan.estimate.calls > 0 && !(await confirm(cost, plan.estimate))) {
    const text = paragraphs(cost, `Nothing has been spent. To go ahead: ${accept}`);
    return { ...reportOn(library, plan, null), status: "estimated", text };
  }
  const onWait = (): void => checker.progress("Waiting for another check to end");
  const problem = await oneAtATime(library, { kind: "manuscript", onWait }, () =>
    ruleOnAll(checker, { ...plan, open: openAmong(library, plan.open) }),
  );
  const report = reportOn(library, plan, problem);
  return { ...report, text: reportText(library, report) };
}

/** Returns why some sentences have no ruling, if any have none. */
async function ruleOnAll(checker: Checker, plan: Plan): Promise<string | null> {
  const { open, estimate } = plan;
  const size = estimate.model === OFFLINE ? OFFLINE_SENTENCES_PER_ENTRY : SENTENCES_PER_CALL;
  let [problem, inARow]: [string | null, number] = [null, 0];
  for (let start = 0; start < open.length; start += size) {
    if (checker.library.machine.interrupted?.aborted) return STOPPED;
    const jobs = open.slice(start, start + size);
    checker.progress(`Checking sentences ${start + 1} to ${start + jobs.length} of ${open.length}`);
    const failure = await ruleOn(checker, plan, jobs, start === 0);
    if (failure && checker.library.machine.interrupted?.aborted) return STOPPED;
    inARow = failure ? inARow + 1 : 0;
    problem = failure?.message ?? problem;
    if (failure && (!OF_ONE_CALL.includes(failure.cause) || inARow === FAILURES_IN_A_ROW)) break;
  }
  return problem;
}

/** One call, which is recorded with its rulings before the next is made. */
async function ruleOn(
  checker: Checker,
  plan: Plan,
  jobs: Job[],
  isFirst: boolean,
): Promise<Verification["unscored"]> {
  const { library, actor, keepClaim } = checker;
  const { blob, reading, evidence, removed } = plan;
  const fresh = checker.agents();
  const agents = { ...fresh, view: { ...fresh.view, only: evidence }, search: fresh.search.among(evidence) };
  const part = agents.cast.partOf("verifier");
  const statements = jobs.flatMap(({ statement }) => statement ?? []);
  const context = jobs.flatMap(({ before, statement }) => {
    const isShown = statements.some(({ span }) => span.start === before?.span.start);
    return [isShown ? null : before, statement].flatMap((one) => one ?? []);
  });
  // She waits for a manuscript, and can stop it, so every sentence is read.
  const allowance = { pairs: Number.POSITIVE_INFINITY };
  const ruled = await judge(agents, part, { text: reading, statements, context, question: null, allowance });
  const failure = "cause" in ruled ? ruled : null;
  const verification = verificationOf(
    agents.caller.playing(part).binding,
    "cause" in ruled ? [] : ruled.judged,
    failure,
  );
  const bases = Object.fromEntries(
    jobs.map(({ sentence, basis }) => [reading.pointer(sentence.span), basis]),
  );
  const addCalls = callsOf(agents);
  const heading = { subject: "Verify part of a manuscript", actor, reason: `${actor.name} asked` };
  const isHeld = await library.append(heading, (draft, time) => {
    const text = pointerTo("blob", blob.id);
    addCalls(draft);
    draft.attach(blob);
    if (isFirst) draftRemoval(draft, { removed, about: text, place: "A text that was checked" });
    draft.add({ type: "text.verified", text, verification, threshold: 100, bases, actor: agent("verifier") });
    return keepClaim?.(draft, time) ?? true;
  });
  return failure ?? (isHeld ? null : { cause: "stopped", message: "Another run has taken this over." });
}

function verificationOf(binding: string, judged: Judged[], failure: Verification["unscored"]): Verification {
  const rulings = judged.filter((one): one is Ruling => "verdict" in one);
  const others = judged.filter((one): one is OtherSentence => !("verdict" in one));
  const claims = claimsAmong(rulings);
  const score = scoreOf(claims.filter(isUpheld).length, claims.length);
  const none = { cause: "no-claims", message: "No score: there is no claim here to check." };
  return { binding, score, rulings, others, skipped: 0, unscored: score === null ? (failure ?? none) : null };
}

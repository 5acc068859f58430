import { type Job, runJob } from "../../kernel/reconciler/job.ts";
import { outcomeOf } from "../outcome.ts";
import { given, report } from "../processes.ts";

const { job, ms } = given<{ job: Job; ms: number }>();
let now = ms;
const advance = (seconds: number): void => {
  now += seconds * 1000;
};
report(await outcomeOf(runJob(job, { ms: () => now, advance })));

import { CARREL } from "../../base/core/actor.ts";
import { timestamp } from "../../base/core/machine.ts";
import { count } from "../../base/core/words.ts";
import { localModels } from "../../base/local-models/installed.ts";
import type { Shortfall } from "../../kernel/agents/calling/failure.ts";
import { KEYWORDS_ONLY } from "../../kernel/agents/embeddings/embeddings.ts";
import type { FindingKind } from "../../kernel/library/finding-kind.ts";
import type { Library } from "../../kernel/library/library.ts";
import { agentsFor, callsOf } from "../../kernel/reconciler/agent-context.ts";
import type { Chore } from "../../kernel/reconciler/duties.ts";
import type { Worker } from "../../kernel/reconciler/worker.ts";
import { LARGEST_BACKLOG } from "../../kernel/search/embeddings/meaning.ts";
import { localSource } from "../../kernel/search/embeddings/vector-source.ts";
import { Vectors } from "../../kernel/search/embeddings/vectors.ts";
import { Search } from "../../kernel/search/search.ts";

const DAY_MS = 86_400_000;

export const EMBEDDING_CHORE: Chore = {
  name: "embedding",
  command: "carrel maintain",
  schedule,
  run,
  needsNoClaim: (library) => !hostedVectors(library)?.vectors.backlog(),
};

/** One model's work on one scope. */
interface Job {
  vectors: Vectors;
  /** Puts a batch on the record. A local model's leave nothing there. */
  record?(shortfall: Shortfall | null): Promise<void>;
}

function hostedVectors(library: Library, signal?: AbortSignal): Job | null {
  const { template, embeddings } = library.main.rules.settings();
  const agents =
    embeddings && agentsFor(library, new Search(library), { setUp: { template }, payer: CARREL, signal });
  const source = agents?.embeddings;
  if (!source) return null;
  source.waitLeftMs = null;
  const heading = { subject: "Embed passages", actor: CARREL, reason: "They had no vectors" };
  const record: Job["record"] = async (shortfall) => {
    if (shortfall && !signal?.aborted) source.report(shortfall);
    await library.append(heading, callsOf(agents));
  };
  return { vectors: new Vectors(library, "store", source), record };
}

/** A local model embeds the holdings beside a hosted one, for the searches that may send nothing. */
function jobsOf(library: Library, signal?: AbortSignal): Job[] {
  const { embedding } = localModels(library.machine);
  const local = (["store", "transcript"] as const).flatMap((scope) =>
    embedding ? { vectors: new Vectors(library, scope, localSource(library, embedding)) } : [],
  );
  return [hostedVectors(library, signal) ?? [], local].flat();
}

function backlogOf(jobs: Job[]): number {
  return jobs.reduce((sum, { vectors }) => sum + vectors.backlog(), 0);
}

/** It is due whenever this machine lacks a vector. */
function schedule(library: Library): ReturnType<Chore["schedule"]> {
  const jobs = jobsOf(library);
  if (jobs.length === 0) return null;
  const due = timestamp(new Date(library.machine.now().getTime() + (backlogOf(jobs) > 0 ? 0 : DAY_MS)));
  return { last: library.state.usage.embedded.get().time, due };
}

/** Each batch is kept, and a hosted one recorded, before the next: the budgets see it, and a stop loses little. */
async function run({ library, signal, progress }: Worker): ReturnType<Chore["run"]> {
  const jobs = jobsOf(library, signal);
  const total = backlogOf(jobs);
  const problems = new Set<string>();
  for (const { vectors, record } of jobs) {
    while (vectors.backlog() > 0 && !signal?.aborted) {
      const done = Math.max(0, total - backlogOf(jobs));
      progress(`Embedding passages: ${done.toLocaleString("en")} of ${total.toLocaleString("en")}`);
      const result = await vectors.fill(LARGEST_BACKLOG, false, signal);
      await record?.("cause" in result ? result : null);
      if ("cause" in result) {
        problems.add(result.message);
        break;
      }
    }
  }
  const left = backlogOf(jobs);
  if (left === 0) return { ok: true, summary: `${count(total, "passage was", "passages were")} embedded.` };
  const why = [...problems].join(" ") || "`carrel maintain` goes on from here.";
  return { ok: false, summary: `${count(left, "passage is", "passages are")} still to be embedded. ${why}` };
}

export const EMBEDDING_FINDINGS: FindingKind[] = [
  {
    kind: KEYWORDS_ONLY,
    summary: () =>
      "Embeddings could not be used in full, so some or all of the holdings were searched by keyword alone. `carrel search` with any words says why.",
  },
];

import { CARREL } from "../../base/core/actor.ts";
import { timestamp } from "../../base/core/machine.ts";
import { count } from "../../base/core/words.ts";
import { KEYWORDS_ONLY, LARGEST_BACKLOG } from "../../kernel/agents/embeddings/embeddings.ts";
import type { FindingKind } from "../../kernel/library/finding-kind.ts";
import type { Library } from "../../kernel/library/library.ts";
import { agentsFor, callsOf } from "../../kernel/reconciler/agent-context.ts";
import type { Chore } from "../../kernel/reconciler/duties.ts";
import type { Worker } from "../../kernel/reconciler/worker.ts";
import { Search } from "../../kernel/search/search.ts";

const DAY_MS = 86_400_000;

export const EMBEDDING_CHORE: Chore = { name: "embedding", command: "carrel maintain", schedule, run };

function embeddingAgents(library: Library, signal?: AbortSignal): ReturnType<typeof agentsFor> {
  const setUp = { template: library.main.rules.settings().template };
  return agentsFor(library, new Search(library), { setUp, payer: CARREL, signal });
}

/** It is due whenever this machine lacks a vector. */
function schedule(library: Library): ReturnType<Chore["schedule"]> {
  if (!library.main.rules.settings().embeddings) return null;
  const wait = embeddingAgents(library).embeddings?.backlog().length ? 0 : DAY_MS;
  const due = timestamp(new Date(library.machine.now().getTime() + wait));
  return { last: library.state.usage.embedded.get().time, due };
}

/** Each batch is recorded before the next is sent, so that the budgets see it and a stop loses little. */
async function run({ library, signal }: Worker): ReturnType<Chore["run"]> {
  const backlog = embeddingAgents(library).embeddings?.backlog() ?? [];
  const heading = { subject: "Embed passages", actor: CARREL, reason: "They had no vectors" };
  for (let done = 0; done < backlog.length; done += LARGEST_BACKLOG) {
    const agents = embeddingAgents(library, signal);
    const shortfall = await agents.embeddings?.embedPassages(backlog.slice(done, done + LARGEST_BACKLOG));
    if (shortfall && !signal?.aborted) agents.embeddings?.report(shortfall);
    await library.append(heading, callsOf(agents));
    if (!shortfall) continue;
    const left = count(agents.embeddings?.backlog().length ?? 0, "passage is", "passages are");
    return { ok: false, summary: `${left} still to be embedded. ${shortfall.message}` };
  }
  return { ok: true, summary: `${count(backlog.length, "passage was", "passages were")} embedded.` };
}

export const EMBEDDING_FINDINGS: FindingKind[] = [
  {
    kind: KEYWORDS_ONLY,
    summary: () =>
      "Embeddings could not be used in full, so some or all of the holdings were searched by keyword alone. `carrel search` with any words says why.",
  },
];

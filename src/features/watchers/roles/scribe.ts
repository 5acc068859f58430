import { z } from "zod";
import { LIMITS } from "../../../base/core/limits.ts";
import type { Part } from "../../../kernel/agents/calling/cast.ts";
import type { Failure } from "../../../kernel/agents/calling/failure.ts";
import { type AgentContext, ask } from "../../../kernel/agents/calling/task.ts";
import { type Candidate, type Candidates, EdgeDraft } from "../../../kernel/agents/candidates.ts";
import type { Turn } from "../../../kernel/record/rows.ts";
import { TurnSentences } from "./turn-sentences.ts";

const Edges = z.object({ edges: z.array(EdgeDraft) });

/** Proposes edges from the new turns. It is shown nothing that was recalled, so it cannot file that again. */
export async function scribe(
  agents: AgentContext,
  part: Part,
  turns: Turn[],
  candidates: Candidates,
): Promise<Candidate[] | Failure> {
  const sentences = new TurnSentences(agents, turns, candidates);
  const result = await ask(agents, {
    part,
    codec: "new-turns/v1",
    material: sentences.material(part),
    shape: Edges,
    offline: () => ({ edges: sentences.byCuePhrases() }),
  });
  if ("cause" in result) return result;
  return sentences.take(result.answer.edges, part, LIMITS.edgesPerTurn);
}

import { z } from "zod";
import { LIMITS } from "../../../base/core/limits.ts";
import type { Part } from "../../../kernel/agents/calling/cast.ts";
import type { Failure } from "../../../kernel/agents/calling/failure.ts";
import { type AgentContext, ask } from "../../../kernel/agents/calling/task.ts";
import {
  type Candidate,
  type Candidates,
  EdgeDraft,
  type EdgeInHand,
  sayEdge,
} from "../../../kernel/agents/candidates.ts";
import { OFFLINE } from "../../../kernel/library/governance/binding.ts";
import type { EdgeJudgement } from "../../../kernel/record/events/agents.ts";
import type { Turn } from "../../../kernel/record/rows.ts";
import { conflictWith } from "../../offline/edge-rules.ts";
import { TurnSentences } from "./turn-sentences.ts";

const Audit = z.object({
  wrong: z.array(
    z.object({
      edge: z.int(),
      evidence: z.array(z.int()).describe("The numbers of the sentences that show it to be wrong."),
      grounds: z.string().describe("What is wrong, in one sentence."),
    }),
  ),
  missed: z.array(EdgeDraft),
});

interface AuditScope {
  turns: Turn[];
  edges: EdgeInHand[];
  /** A regular audit, and not only a look at the edges that a pull request is about to gain. */
  periodic: boolean;
}

/** Compares the edges that were drawn from some turns with the turns themselves. */
export async function audit(
  agents: AgentContext,
  part: Part,
  scope: AuditScope,
  candidates: Candidates,
): Promise<{ judgements: EdgeJudgement[]; missed: Candidate[] } | Failure> {
  const { view } = agents;
  const { edges } = scope;
  const sentences = new TurnSentences(agents, scope.turns, candidates);
  const listed = edges.map((edge, place) => `Edge ${place + 1}: ${sayEdge(view, edge)}\n`).join("");
  const result = await ask(agents, {
    part,
    codec: "audit/v1",
    material: [...sentences.material(part), `# Edges drawn from these turns\n\n${listed || "None.\n"}`],
    shape: Audit,
    offline: () => ({
      wrong: edges.flatMap((edge, place) => {
        const grounds = conflictWith(view, edge, edges);
        return grounds ? { edge: place + 1, evidence: [], grounds } : [];
      }),
      // These are the scribe's own rules, so they can only find what its limit for one turn left over.
      missed: scope.periodic ? sentences.byCuePhrases() : [],
    }),
  });
  if ("cause" in result) return result;
  const judgements = edges.map(({ hash }, place): EdgeJudgement => {
    const fault = result.answer.wrong.find(({ edge }) => edge === place + 1);
    return {
      edge: hash,
      role: "auditor",
      binding: agents.caller.playing(part).binding,
      evidence: sentences.numbering.pointers(fault?.evidence ?? []),
      grounds: fault?.grounds ?? "",
      verdict: fault ? "wrong" : "sound",
    };
  });
  const most = part.binding === OFFLINE ? LIMITS.edgesPerTurn : LIMITS.edgesPerProposal;
  const mayPropose = part.contract.may.includes("propose");
  return {
    judgements: part.contract.may.includes("annotate") ? judgements : [],
    missed: mayPropose ? sentences.take(result.answer.missed, part, most) : [],
  };
}

import { z } from "zod";
import { parsePointer } from "../../../base/core/pointer.ts";
import { UNREADABLE_GROUNDS } from "../../../base/core/unreadable.ts";
import type { Part } from "../../../kernel/agents/calling/cast.ts";
import { type AgentContext, ask } from "../../../kernel/agents/calling/task.ts";
import { type EdgeInHand, sayEdge } from "../../../kernel/agents/candidates.ts";
import { Numbering, type Shown } from "../../../kernel/agents/numbering.ts";
import { showPassage } from "../../../kernel/agents/sources.ts";
import { Reading } from "../../../kernel/disclosure/reading.ts";
import { quotable } from "../../../kernel/disclosure/withdrawn.ts";
import { operatorOf } from "../../../kernel/map/tuple.ts";
import type { EdgeJudgement } from "../../../kernel/record/events/agents.ts";
import { isTestimony } from "../../../kernel/record/testimony.ts";
import { namesBoth } from "../../offline/edge-rules.ts";

const EdgeRulings = z.object({
  rulings: z.array(
    z.object({
      edge: z.int(),
      evidence: z.array(z.int()).describe("The numbers of the sentences that decide it."),
      grounds: z.string().describe("How the text fares under the operator's test, in one sentence."),
      verdict: z.enum(["supported", "partial", "unsupported", "contradicted"]),
    }),
  ),
});

type Opinion = Pick<EdgeJudgement, "evidence" | "grounds" | "verdict">;

const UNFOUNDED: Opinion = {
  evidence: [],
  verdict: "unsupported",
  grounds: "No source stands behind it, and a model's own words are not evidence.",
};

/** Holds each edge to its operator's own test, on the text that it cites: sources, and what people said. */
export async function verifyEdges(
  agents: AgentContext,
  part: Part,
  edges: EdgeInHand[],
): Promise<EdgeJudgement[]> {
  const founded = edges.filter((edge) => evidenceOf(agents, part, edge).length > 0);
  const opinions = founded.length > 0 ? await opinionsOn(agents, part, founded) : [];
  return edges.map((edge) => ({
    edge: edge.hash,
    role: "verifier",
    binding: agents.caller.playing(part).binding,
    ...(opinions[founded.indexOf(edge)] ?? UNFOUNDED),
  }));
}

function evidenceOf({ view, caller }: AgentContext, part: Part, edge: EdgeInHand): string[] {
  return edge.pointers.filter((pointer) => {
    const { kind, id } = parsePointer(pointer);
    if (kind === "doc") return quotable(view, pointer);
    const mayRead = caller.exchange.has(id) || part.sees.includes("transcript");
    return mayRead && quotable(view, pointer) && isTestimony(view.state.turns.get(id));
  });
}

async function opinionsOn(agents: AgentContext, part: Part, edges: EdgeInHand[]): Promise<Opinion[]> {
  const { view } = agents;
  const numbering = new Numbering();
  const cited = edges.map((edge, place): Shown[] => {
    const test = operatorOf(edge.tuple, view.main.rules.legend())["verify-by"].trim();
    numbering.pieces.push(`# Edge ${place + 1}: ${sayEdge(view, edge)}\n\nThe test: ${test}\n\n`);
    return evidenceOf(agents, part, edge).map((pointer) =>
      pointer.startsWith("doc:")
        ? showPassage(view, numbering, pointer)
        : numbering.show("A researcher said:", Reading.at(view, pointer)),
    );
  });
  const result = await ask(agents, {
    part,
    prompt: "verifier-edges",
    codec: "edges/v1",
    material: numbering.pieces,
    shape: EdgeRulings,
    complete: ({ rulings }) => edges.every((_, place) => rulings.some((ruling) => ruling.edge === place + 1)),
    offline: () => ({
      rulings: edges.map((edge, place) => ({
        edge: place + 1,
        ...namesBoth(view, edge, cited[place] ?? []),
      })),
    }),
  });
  return edges.map((_, place): Opinion => {
    if ("cause" in result) return { evidence: [], verdict: "unchecked", grounds: result.message };
    const ruling = result.answer.rulings.find(({ edge }) => edge === place + 1);
    const own = (cited[place] ?? []).flatMap(({ sentences }) => sentences.map(({ n }) => n));
    const deciding = own.filter((n) => ruling?.evidence.includes(n));
    const evidence = numbering.pointers(deciding);
    if (numbering.hasUnreadable(deciding))
      return { evidence, verdict: "unsupported", grounds: UNREADABLE_GROUNDS };
    if (ruling && (evidence.length > 0 || ruling.verdict === "unsupported"))
      return { evidence, verdict: ruling.verdict, grounds: ruling.grounds };
    const grounds = "The verifier pointed to no sentence of the cited text.";
    return { evidence, verdict: "unsupported", grounds };
  });
}

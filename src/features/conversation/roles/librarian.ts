import { z } from "zod";
import type { Part } from "../../../kernel/agents/calling/cast.ts";
import type { Failure } from "../../../kernel/agents/calling/failure.ts";
import { type AgentContext, ask } from "../../../kernel/agents/calling/task.ts";
import { Numbering } from "../../../kernel/agents/numbering.ts";
import { type Sources, showPassage } from "../../../kernel/agents/sources.ts";
import { legible, Reading } from "../../../kernel/disclosure/reading.ts";
import { referenceTo } from "../../../kernel/library/citation.ts";
import { type LibraryView, waitingNotice } from "../../../kernel/library/view.ts";
import { evidenceFor } from "../../offline/evidence.ts";
import { readingList } from "../../offline/reading-list.ts";

const Report = z.object({
  evidence: z
    .array(z.int())
    .describe("The numbers of the sentences that bear on the question, the most useful first."),
  report: z
    .string()
    .describe("What those sentences say in answer, in a few lines. Empty when there is no evidence."),
});

/** `nothing` is code's account of why there is no passage to cite. */
export type Consultation = { pointers: string[]; report: string } | { nothing: string } | Failure;

/** Searches first. With no hits, code answers; otherwise the librarian cites them, or finds that they do not bear. */
export async function consult(
  agents: AgentContext,
  question: string,
  sources: Sources,
  part: Part | undefined = agents.cast.parts.get("librarian"),
): Promise<Consultation> {
  const consultation = await lookUp(agents, question, sources, part);
  sources.consulted.push({ question, passages: "pointers" in consultation ? consultation.pointers : [] });
  return consultation;
}

async function lookUp(
  agents: AgentContext,
  question: string,
  sources: Sources,
  part: Part | undefined,
): Promise<Consultation> {
  if (!part) return { nothing: "This conversation has no librarian, so the holdings were not consulted." };
  const { passages, ofNamedWork } = await readingList(agents.view, agents.search, question);
  if (passages.length === 0)
    return { nothing: nothingFound(agents.view, "No holdings match this question.") };

  for (const { pointer } of passages) {
    sources.retrieved.add(pointer);
    if (Reading.at(agents.view, pointer).hiddenLines().length === 0) continue;
    const { title } = referenceTo(agents.view, pointer);
    agents.caller.tell(
      `“${legible(title)}” has text that its page does not show, such as a comment. No model was shown it.`,
    );
  }
  const numbering = new Numbering();
  const shown = passages.map(({ pointer, ...place }) => ({
    ...showPassage(agents.view, numbering, pointer),
    ...place,
  }));
  const result = await ask(agents, {
    part,
    codec: "passages/v1",
    material: ["# Passages\n\n", ...numbering.pieces, "# Question\n\n", question],
    shape: Report,
    offline: async (models) => {
      const { evidence, reranker } = await evidenceFor(
        agents,
        models,
        ofNamedWork ?? question,
        shown,
        ofNamedWork !== null,
      );
      if (models.embedding || models.reranker) sources.chosenBy = reranker ? { reranker } : {};
      return { evidence, report: "" };
    },
  });
  if ("cause" in result) return result;
  if (result.manifest) sources.chosenBy = { binding: agents.caller.playing(part).binding };
  const pointers = numbering.pointers(result.answer.evidence);
  if (pointers.length > 0) return { pointers, report: result.answer.report };
  const finding = "No answer was found in the holdings: the nearest passages did not seem to bear on it.";
  return { nothing: nothingFound(agents.view, finding) };
}

function nothingFound(view: LibraryView, finding: string): string {
  if (view.only) return `${finding} Only the works to which this conversation is kept were searched.`;
  const waiting = waitingNotice(view);
  if (waiting) return `${finding} ${waiting}`;
  const empty = view.main.manifest.copies.first(1).length === 0;
  return empty ? "The library has no holdings yet. Add papers or notes with `carrel add`." : finding;
}

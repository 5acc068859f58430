import type { LocalModels } from "../../base/local-models/models.ts";
import type { AgentContext } from "../../kernel/agents/calling/task.ts";
import { aliasesIn } from "../../kernel/search/aliases.ts";
import { failureOf } from "../../kernel/search/embeddings/vector-source.ts";
import type { Placed } from "./answer-sentences.ts";
import { chooseSentences } from "./extractive-answer.ts";
import { rerankSentences } from "./reranked-answer.ts";

/** The `offline` librarian's choice of sentences, and the name of the reranker if that made it. */
export async function evidenceFor(
  { view, caller }: Pick<AgentContext, "view" | "caller">,
  { reranker }: LocalModels,
  question: string,
  passages: Placed[],
  ofOneWork: boolean,
): Promise<{ evidence: number[]; reranker?: string }> {
  // A source may know the thing asked about by another of its node's names.
  const wordings = [question, ...aliasesIn(view, question).flatMap(({ reworded }) => reworded)];
  let choice: { evidence: number[]; reranker?: string } = { evidence: [] };
  for (const wording of wordings) {
    const evidence = await (reranker &&
      rerankSentences(reranker, wording, passages, ofOneWork).catch((error: unknown) => {
        caller.tell(`Plain rules chose the quotations. ${failureOf(reranker, error).message}`);
        return null;
      }));
    choice =
      reranker && evidence
        ? { evidence, reranker: reranker.name }
        : { evidence: chooseSentences(wording, passages, ofOneWork) };
    if (choice.evidence.length > 0) break;
  }
  return choice;
}

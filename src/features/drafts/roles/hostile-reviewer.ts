import { z } from "zod";
import { clip } from "../../../base/core/markdown-text.ts";
import type { Part } from "../../../kernel/agents/calling/cast.ts";
import type { Failure } from "../../../kernel/agents/calling/failure.ts";
import { type AgentContext, ask } from "../../../kernel/agents/calling/task.ts";
import { type Objection, Severity } from "../record.ts";
import { DraftReading } from "./draft-reading.ts";

const MOST_OBJECTIONS = 10;
const MOST_QUOTATIONS = 3;
const PROSE_CHARACTERS = 1000;

const Objections = z.object({
  objections: z.array(
    z.object({
      sentences: z.array(z.int()).describe("The numbers of the draft's sentences that you attack."),
      evidence: z.array(z.int()).describe("The numbers of source sentences on your side. May be empty."),
      objection: z.string().describe("At most three sentences, with no quotation and no sentence number."),
      remedy: z.string().describe("One sentence: what would make you withdraw it."),
      severity: Severity,
    }),
  ),
});

export interface Review {
  /** The gravest first. */
  objections: Objection[];
  /** Objections that named no sentence of the draft, or came past the most that are kept. */
  discarded: number;
  unread: number;
}

export async function attack(agents: AgentContext, part: Part, from: string): Promise<Review | Failure> {
  const draft = new DraftReading(agents, from, { holdings: part.sees.includes("holdings") });
  const material = draft.numbering.pieces;
  const result = await ask(agents, { part, codec: "draft/v1", material, shape: Objections });
  if ("cause" in result) return result;
  const objections = result.answer.objections
    .map(({ severity, sentences, evidence, objection, remedy }) => ({
      severity,
      against: draft.inDraft(sentences).slice(0, MOST_QUOTATIONS),
      evidence: draft.inSources(evidence).slice(0, MOST_QUOTATIONS),
      objection: clip(objection, PROSE_CHARACTERS),
      remedy: clip(remedy, PROSE_CHARACTERS),
    }))
    .filter(({ against, objection }) => against.length > 0 && objection !== "")
    .sort((a, b) => Severity.options.indexOf(a.severity) - Severity.options.indexOf(b.severity))
    .slice(0, MOST_OBJECTIONS);
  return { objections, discarded: result.answer.objections.length - objections.length, unread: draft.unread };
}

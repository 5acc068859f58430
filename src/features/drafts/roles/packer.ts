import { z } from "zod";
import { contains } from "../../../base/core/pointer.ts";
import { overlaps } from "../../../base/core/span.ts";
import type { Part } from "../../../kernel/agents/calling/cast.ts";
import type { Failure } from "../../../kernel/agents/calling/failure.ts";
import { type AgentContext, ask } from "../../../kernel/agents/calling/task.ts";
import { OFFLINE } from "../../../kernel/library/governance/binding.ts";
import { termsOf } from "../../../kernel/search/terms.ts";
import { claimsOf } from "../../verification/roles/claims.ts";
import { DraftReading, type DraftSentence } from "./draft-reading.ts";

const MOST_QUOTATIONS = 3;
/** Offline, a sentence is worth showing when it has this share of a statement's terms. */
const SHARED_TERMS = 0.5;

const Choices = z.object({
  statements: z.array(
    z.object({
      sentence: z.int().describe("The number of a sentence of the draft."),
      supporting: z.array(z.int()).describe("The numbers of source sentences that bear it out."),
      opposing: z
        .array(z.int())
        .describe("The numbers of source sentences that tell against it or limit it."),
    }),
  ),
});
type Choice = z.infer<typeof Choices>["statements"][number];

/** Why a passage is in a packet. Plain rules only find; they do not say which way a passage tells. */
export type Bearing = "cited" | "supporting" | "opposing" | "found";

export interface Packing {
  statements: { pointer: string; evidence: { pointer: string; bearing: Bearing }[] }[];
  unread: number;
}

/** The packer only adds: it cannot leave out a claim, or a passage that the draft cites. */
export async function pack(agents: AgentContext, part: Part, from: string): Promise<Packing | Failure> {
  const draft = new DraftReading(agents, from, { holdings: true });
  const result = await ask(agents, {
    part,
    codec: "draft/v1",
    material: draft.numbering.pieces,
    shape: Choices,
    offline: () => ({ statements: draft.sentences.map((sentence) => byWording(draft, sentence)) }),
  });
  if ("cause" in result) return result;
  const claims = draft.reading.sentences(claimsOf);
  const statements = draft.sentences.flatMap(({ n, span, cited }) => {
    const choices = result.answer.statements.filter(({ sentence }) => sentence === n);
    const isCited = (number: number): boolean =>
      draft.inSources([number]).some((pointer) => cited.some((own) => contains(own, pointer)));
    const chosen = (numbers: number[]): string[] => draft.inSources(numbers).slice(0, MOST_QUOTATIONS);
    const supporting = choices.flatMap((choice) => choice.supporting);
    const further = chosen(supporting.filter((number) => !isCited(number)));
    const as = (bearing: Bearing, pointers: string[]) => pointers.map((pointer) => ({ pointer, bearing }));
    const evidence = [
      ...as("cited", cited),
      ...as(part.binding === OFFLINE ? "found" : "supporting", further),
      ...as("opposing", chosen(choices.flatMap(({ opposing }) => opposing))),
    ];
    const listed =
      claims.some((claim) => overlaps(claim, span)) || (part.binding !== OFFLINE && evidence.length > 0);
    return listed ? { pointer: draft.reading.pointer(span), evidence } : [];
  });
  return { statements, unread: draft.unread };
}

function byWording({ passages }: DraftReading, { n, text }: DraftSentence): Choice {
  const terms = new Set(termsOf(text));
  const supporting = passages
    .flatMap(({ sentences }) => sentences)
    .map((source) => ({
      n: source.n,
      shared: new Set(termsOf(source.text).filter((term) => terms.has(term))).size,
    }))
    .filter(({ shared }) => shared >= Math.max(2, SHARED_TERMS * terms.size))
    .sort((a, b) => b.shared - a.shared)
    .slice(0, 2)
    .map((source) => source.n);
  return { sentence: n, supporting, opposing: [] };
}

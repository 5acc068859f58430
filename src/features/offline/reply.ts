import { plain } from "../../base/core/markdown-text.ts";
import type { Span } from "../../base/core/span.ts";
import type { Sources } from "../../kernel/agents/sources.ts";
import { labelOf, readAloud } from "../../kernel/disclosure/personal.ts";
import { quotedText } from "../../kernel/disclosure/reading.ts";
import type { MapEdge } from "../../kernel/library/edge-file.ts";
import { filesWaiting, type LibraryView } from "../../kernel/library/view.ts";
import { shortSeq } from "../../kernel/map/filing.ts";
import { termsOf } from "../../kernel/search/terms.ts";
import { isStatement, smallTalkReply } from "./small-talk.ts";

const FOLLOW_UP =
  /^(and|but|so|why|what about|how about)\b|\b(it|its|they|them|their|those)\b|\b(this|that)\s*[?.]?$/i;
const FEW_TERMS = 3;
const EDGES_NAMED = 3;
const AFTER_A_MISS =
  "Try the words that a source would use, look for one term with `/search`, or see what is held with `/holdings`.";

/** A short follow-up such as "and in children?" is searched for together with the question before it. */
export function standalone(question: string, previous: string | null): string {
  const isFollowUp =
    question.includes("?") && FOLLOW_UP.test(question) && termsOf(question).length <= FEW_TERMS;
  return previous && isFollowUp ? `${question} ${previous}` : question;
}

export interface Findings {
  question: string;
  consultation: { pointers: string[] } | { nothing: string };
  edges: MapEdge[];
}

/** A paragraph of a reply, and the passage that it quotes. */
export interface Block {
  text: string;
  framing: boolean;
  pointer?: string;
}

/** An answer made only of quotations. Every other word is marked as framing. */
export function composeReply(
  view: LibraryView,
  findings: Findings,
  sources: Sources,
): { text: string; framing: Span[] } {
  const { consultation } = findings;
  const blocks: Block[] =
    "nothing" in consultation
      ? [{ text: withoutQuotations(view, findings.question, consultation.nothing), framing: true }]
      : [
          { text: "From your holdings:", framing: true },
          ...consultation.pointers.map((pointer) => quotationOf(view, pointer, sources)),
        ];

  const named = edgesNamed(view, findings).map(
    (edge) => `- ${plain(readAloud(view, edge.tuple))} (edge ${shortSeq(edge.seq)})`,
  );
  if (named.length > 0) blocks.push({ text: `On your map:\n\n${named.join("\n")}`, framing: true });
  return joined(blocks);
}

export function quotationOf(view: LibraryView, pointer: string, sources: Sources): Block {
  return { text: `> ${plain(quotedText(view, pointer))} ${sources.label(pointer)}`, framing: false, pointer };
}

export function joined(blocks: Block[]): { text: string; framing: Span[] } {
  let start = 0;
  const framing = blocks.flatMap((block) => {
    const span = { start, end: start + Buffer.byteLength(block.text) };
    start = span.end + "\n\n".length;
    return block.framing ? span : [];
  });
  return { text: blocks.map((block) => block.text).join("\n\n"), framing };
}

function withoutQuotations(view: LibraryView, message: string, nothing: string): string {
  const courtesy = smallTalkReply(message);
  if (courtesy) return courtesy;
  const searchable = view.main.manifest.copies.first(1).length > 0;
  if (isStatement(message))
    return `Noted, and kept on the record. ${searchable && filesWaiting(view).files === 0 ? "I have no passage to set beside it." : nothing}`;
  return searchable ? `${nothing} ${AFTER_A_MISS}` : nothing;
}

/** A model can pass over an edge that shares one word with the question. These rules must leave it out themselves. */
function edgesNamed(view: LibraryView, { question, edges }: Findings): MapEdge[] {
  const asked = new Set(termsOf(question));
  const isAsked = (code: string): boolean =>
    [labelOf(view, code), ...(view.main.registry.get(code)?.aliases ?? [])]
      .map(termsOf)
      .some((terms) => terms.length > 0 && terms.every((term) => asked.has(term)));
  return edges.filter(({ tuple }) => isAsked(tuple.subject) || isAsked(tuple.object)).slice(0, EDGES_NAMED);
}

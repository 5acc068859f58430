import { z } from "zod";
import { contains } from "../../../base/core/pointer.ts";
import { overlaps, type Span } from "../../../base/core/span.ts";
import { UNREADABLE, UNREADABLE_GROUNDS } from "../../../base/core/unreadable.ts";
import type { Part } from "../../../kernel/agents/calling/cast.ts";
import type { Failure } from "../../../kernel/agents/calling/failure.ts";
import { type AgentContext, ask } from "../../../kernel/agents/calling/task.ts";
import { Numbering, type Shown } from "../../../kernel/agents/numbering.ts";
import { showPassage } from "../../../kernel/agents/sources.ts";
import type { Reading } from "../../../kernel/disclosure/reading.ts";

import { isSourceInScope, waitingNotice } from "../../../kernel/library/view.ts";
import { ClaimVerdict, type Ruling, type Verification } from "../../../kernel/record/events/agents.ts";
import type { Answer } from "../../../kernel/record/events/conversation.ts";
import { checkClaim } from "../../offline/quotation-check.ts";
import { claimsOf } from "./claims.ts";

export const PASSAGES_PER_CLAIM = 4;
const CLAIMS_PER_CALL = 8;
const MOST_CLAIMS = 64;

const Rulings = z.object({
  rulings: z.array(
    z.object({
      claim: z.int(),
      evidence: z
        .array(z.int())
        .describe("The numbers of the sentences that decide it. Empty when none does."),
      grounds: z.string().describe("One short sentence. Empty for a claim that is plainly supported."),
      verdict: ClaimVerdict,
    }),
  ),
});

interface Claim {
  span: Span;
  passages: string[];
}

/** Code finds the claims and their passages, the verifier rules on each, and code does the sum. */
export async function verify(
  agents: AgentContext,
  part: Part,
  text: Reading,
  answer?: Answer,
): Promise<Verification> {
  const all = text
    .sentences(claimsOf)
    .filter((span) => !answer?.framing.some((frame) => overlaps(frame, span)));
  const ofPictures = answer?.citations.filter((citation) => citation.pictured) ?? [];
  const found = all.filter((span) => !ofPictures.some((citation) => overlaps(citation, span)));
  const pictured = all.length > found.length ? { pictured: all.length - found.length } : null;
  const spans = (found.length === 0 && !answer ? text.sentences() : found).slice(0, MOST_CLAIMS);
  const skipped = Math.max(0, found.length - MOST_CLAIMS);
  const scope = agents.keptTo && { keptTo: agents.keptTo };
  const unscored = (failure: Failure, rulings: Ruling[] = []): Verification => ({
    binding: agents.caller.playing(part).binding,
    score: null,
    rulings,
    skipped,
    ...pictured,
    unscored: failure,
    ...scope,
  });
  if (spans.length === 0)
    return unscored({
      cause: "no-claims",
      message: pictured ? "No score." : "No score: there is no claim here to check.",
    });

  const claims = spans.map((span) => ({ span, passages: passagesFor(agents, text, span, answer) }));
  if (claims.every((claim) => claim.passages.length === 0)) {
    const message = ["There is nothing in the holdings to check this against.", waitingNotice(agents.view)]
      .join(" ")
      .trim();
    const rulings = spans.map(
      (span): Ruling => ({ claim: text.pointer(span), evidence: [], grounds: "", verdict: "unsupported" }),
    );
    return unscored({ cause: "no-holdings", message }, rulings);
  }

  const rulings: Ruling[] = [];
  for (let start = 0; start < claims.length; start += CLAIMS_PER_CALL) {
    const ruled = await ruleOn(agents, part, text, claims.slice(start, start + CLAIMS_PER_CALL));
    if ("cause" in ruled) return unscored(ruled);
    rulings.push(...ruled);
  }
  const supported = rulings.filter((ruling) => ruling.verdict === "supported").length;
  const { binding } = agents.caller.playing(part);
  return {
    binding,
    score: Math.round((100 * supported) / rulings.length),
    rulings,
    skipped,
    ...pictured,
    ...scope,
    unscored: null,
  };
}

/** What the claim cites comes first, unless a passage that search found already contains it. */
function passagesFor({ view, search }: AgentContext, text: Reading, span: Span, answer?: Answer): string[] {
  const found = search.find(text.text(span), "store", PASSAGES_PER_CLAIM).map((hit) => hit.pointer);
  const cited = (answer?.citations ?? [])
    .filter((citation) => overlaps(citation, span))
    .flatMap(({ pointers }) => pointers.filter((pointer) => isSourceInScope(view, pointer)));
  const widened = cited.map((pointer) => found.find((passage) => contains(passage, pointer)) ?? pointer);
  return [...new Set([...widened, ...found])];
}

async function ruleOn(
  agents: AgentContext,
  part: Part,
  text: Reading,
  claims: Claim[],
): Promise<Ruling[] | Failure> {
  const numbering = new Numbering();
  const distinct = new Set(claims.flatMap((claim) => claim.passages));
  const shown = new Map(
    [...distinct].map((pointer) => [pointer, showPassage(agents.view, numbering, pointer)]),
  );
  const shownFor = (claim: Claim): Shown[] => claim.passages.flatMap((pointer) => shown.get(pointer) ?? []);
  const listed = claims.flatMap(({ span }, place) => [
    `Claim ${place + 1}: `,
    ...text.quotations(span),
    "\n",
  ]);
  const result = await ask(agents, {
    part,
    codec: "claims/v1",
    material: ["# Passages\n\n", ...numbering.pieces, "# Claims\n\n", ...listed],
    shape: Rulings,
    complete: ({ rulings }) =>
      claims.every((_, place) => rulings.some((ruling) => ruling.claim === place + 1)),
    offline: () => ({
      rulings: claims.map((claim, place) => ({
        claim: place + 1,
        grounds: "",
        ...checkClaim(text.text(claim.span), shownFor(claim)),
      })),
    }),
  });
  if ("cause" in result) return result;
  return claims.map(({ span }, place) => {
    const ruling = result.answer.rulings.find(({ claim }) => claim === place + 1);
    const evidence = numbering.pointers(ruling?.evidence ?? []);
    if (text.text(span).includes(UNREADABLE) || numbering.hasUnreadable(ruling?.evidence ?? []))
      return { claim: text.pointer(span), evidence, grounds: UNREADABLE_GROUNDS, verdict: "unsupported" };
    // A verdict counts only when it points at a sentence of the holdings.
    const verdict = ruling && evidence.length > 0 ? ruling.verdict : "unsupported";
    const grounds = ruling?.verdict === verdict ? ruling.grounds : "";
    return { claim: text.pointer(span), evidence, grounds, verdict };
  });
}

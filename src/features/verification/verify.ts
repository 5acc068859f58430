import { agent } from "../../base/core/actor.ts";
import { CarrelError } from "../../base/core/errors.ts";
import { inMib, LIMITS } from "../../base/core/limits.ts";
import { parsePointer, pointerTo } from "../../base/core/pointer.ts";
import { count } from "../../base/core/words.ts";
import { blobOf } from "../../kernel/agents/calling/context.ts";
import { Reading } from "../../kernel/disclosure/reading.ts";
import { OFFLINE } from "../../kernel/library/governance/binding.ts";
import { draftRemoval, withoutKeys } from "../../kernel/library/pasted-secrets.ts";
import { assertPrivate, type Session } from "../../kernel/operations/session.ts";
import { agentsFor, callsOf } from "../../kernel/reconciler/agent-context.ts";
import type { Drafting } from "../../kernel/record/drafting.ts";
import type { Ruling, Verification } from "../../kernel/record/events/agents.ts";
import { Search } from "../../kernel/search/search.ts";
import { type ListedRuling, listedRuling } from "./listed.ts";
import { verify } from "./roles/verifier.ts";

/** Offline checks cost nothing, so many share an entry. A model's are recorded one by one, so that the budgets see them. */
const OFFLINE_TEXTS_PER_ENTRY = 100;

export interface Verified {
  verification: Verification;
  /** What was changed on the way, such as a model that declined. */
  notes: string[];
  /** The words of a claim that a ruling points to. */
  wordsOf(claim: string): string;
  listed(ruling: Ruling): ListedRuling;
}

/** Having nothing to check is no failure. */
export function failureOf({ verification: { unscored } }: Verified): CarrelError | null {
  if (!unscored || unscored.cause.startsWith("no-")) return null;
  const code = unscored.cause === "over-budget" ? "over-budget" : "model-failed";
  return new CarrelError(code, unscored.message, "");
}

/** Records the verification of a text that someone asked to have checked. */
export function draftVerified(
  draft: Drafting,
  text: string,
  verification: Verification,
  role = "verifier",
): void {
  draft.add({ type: "text.verified", text, verification, threshold: 100, actor: agent(role) });
}

/** Checks pasted texts against the holdings. Each text, its calls and its rulings go on the record. */
export async function verifyTexts(session: Session, texts: string[], model?: string): Promise<Verified[]> {
  const { library, actor } = session;
  for (const text of texts) {
    if (!text.trim())
      throw new CarrelError("bad-input", "There is no claim to check.", "Give one in quotes.");
    if (Buffer.byteLength(text) > LIMITS.messageBytes) {
      throw new CarrelError(
        "over-limit",
        `The text is over the limit of ${inMib(LIMITS.messageBytes)}.`,
        "Check it in parts.",
      );
    }
  }
  await assertPrivate(session);
  const search = new Search(library);
  const setUp = { template: library.main.rules.settings().template, model };
  const results: Verified[] = [];
  const unrecorded: ((draft: Drafting) => void)[] = [];
  for (const [place, text] of texts.entries()) {
    if (texts.length > 1) session.progress(`Checking ${place + 1} of ${texts.length}`);
    const agents = agentsFor(library, search, { setUp, payer: actor });
    const { text: words, removed } = withoutKeys(library, text);
    const blob = blobOf(words);
    const reading = Reading.pasted(blob.id, blob.content);
    const verification = await verify(agents, agents.cast.partOf("verifier"), reading);
    const wordsOf = (claim: string): string => reading.text(parsePointer(claim).span ?? reading.span);
    const listed = (ruling: Ruling): ListedRuling => listedRuling(library, ruling, wordsOf(ruling.claim));
    results.push({ verification, notes: [...agents.caller.notes], wordsOf, listed });
    const addCalls = callsOf(agents);
    unrecorded.push((draft) => {
      addCalls(draft);
      draft.attach(blob);
      draftRemoval(draft, { removed, about: `blob:${blob.id}`, place: "A text that was checked" });
      draftVerified(draft, pointerTo("blob", blob.id), verification);
    });
    const mayWait = verification.binding === OFFLINE && unrecorded.length < OFFLINE_TEXTS_PER_ENTRY;
    if (mayWait && place < texts.length - 1) continue;
    const steps = unrecorded.splice(0);
    const heading = {
      subject: `Verify ${count(steps.length, "text")}`,
      actor,
      reason: `${actor.name} asked`,
    };
    await library.append(heading, (draft) => {
      for (const step of steps) step(draft);
    });
  }
  return results;
}

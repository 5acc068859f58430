import { plain } from "../../base/core/markdown-text.ts";
import { count, paragraphs } from "../../base/core/words.ts";
import { staleScore } from "../../kernel/disclosure/retracted.ts";
import { describeBinding, OFFLINE } from "../../kernel/library/governance/binding.ts";
import { describeKeptTo } from "../../kernel/library/scope.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import { quotationOf, wordsAt } from "../../kernel/proposals/display/quotation.ts";
import type { Ruling, Verification } from "../../kernel/record/events/agents.ts";

const REMARKS_SHOWN = 8;

export const VERDICT_WORDS: Record<Ruling["verdict"], string> = {
  supported: "Supported",
  contradicted: "Contradicted",
  unsupported: "Not found in the holdings",
};

/** "86% · 6 of 7 claims", with who checked; or why there is no number. */
export function scoreLine(view: LibraryView, verification: Verification): string {
  const { score, rulings, skipped, unscored, binding, keptTo } = verification;
  const scope = keptTo ? ` · against only ${plain(describeKeptTo(view, keptTo))}` : "";
  const pictures = restingOnPictures(verification);
  if (unscored)
    return `${unscored.cause.startsWith("no-") ? "" : "Not checked. "}${plain(unscored.message)}${unscored.cause === "no-holdings" ? scope : ""}${pictures && ` ${pictures}.`}`;
  const supported = rulings.filter(({ verdict }) => verdict === "supported").length;
  const checker =
    binding === OFFLINE
      ? "offline quotation check, which misses paraphrase"
      : `checked by ${plain(describeBinding(binding))}`;
  const rest = skipped > 0 ? ` (${skipped} more were not checked)` : "";
  return `${scoreFigure(score, staleScore(view, verification))} · ${supported} of ${count(rulings.length, "claim")}${rest} · ${checker}${scope}${pictures && ` · ${pictures}`}`;
}

/** Empty when no claim does. */
export function restingOnPictures({ pictured, rulings }: Verification): string {
  if (!pictured) return "";
  const more = rulings.length > 0 ? "more " : "";
  return `${count(pictured, `${more}claim rests`, `${more}claims rest`)} on a picture, which the verifier cannot check`;
}

/** A score that no longer holds is struck out, with the reason. */
function scoreFigure(score: number | null, stale: string | null): string {
  return stale ? `~~${score}%~~ **${stale}**` : `**${score}%**`;
}

/** `claim` is the claim's own words. */
function rulingText(view: LibraryView, { verdict, grounds, evidence }: Ruling, claim: string): string {
  return paragraphs(
    `**${VERDICT_WORDS[verdict]}:** “${plain(claim)}”${grounds ? ` ${plain(grounds)}` : ""}`,
    ...evidence.slice(0, 2).map((pointer) => quotationOf(view, pointer)),
  );
}

/** The verifier's comment. There is none unless the score is below the threshold. */
export function verifierComment(
  view: LibraryView,
  { score, rulings }: Verification,
  threshold: number,
): string | null {
  if (score === null || score >= threshold) return null;
  const doubtful = ["contradicted", "unsupported"].flatMap((verdict) =>
    rulings.filter((ruling) => ruling.verdict === verdict),
  );
  const more = doubtful.length - REMARKS_SHOWN;
  return paragraphs(
    ...doubtful
      .slice(0, REMARKS_SHOWN)
      .map((ruling) => rulingText(view, ruling, wordsAt(view, ruling.claim))),
    more > 0 && `${count(more, "more claim is", "more claims are")} not supported.`,
  );
}

/** Every ruling, for a text that someone asked to have checked. */
export function verificationText(
  view: LibraryView,
  verification: Verification,
  wordsOf: (claim: string) => string,
): string {
  const rulings = verification.unscored ? [] : verification.rulings;
  return paragraphs(
    scoreLine(view, verification),
    ...rulings.map((ruling) => rulingText(view, ruling, wordsOf(ruling.claim))),
  );
}

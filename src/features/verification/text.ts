import { plain } from "../../base/core/markdown-text.ts";
import { parsePointer } from "../../base/core/pointer.ts";
import { count, paragraphs, series } from "../../base/core/words.ts";
import { staleScore } from "../../kernel/disclosure/retracted.ts";
import { describeReference, referenceTo } from "../../kernel/library/citation.ts";
import { describeBinding, OFFLINE } from "../../kernel/library/governance/binding.ts";
import { describeKeptTo } from "../../kernel/library/scope.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import { quotationOf, wordsAt } from "../../kernel/proposals/display/quotation.ts";
import type { Ruling, Verification } from "../../kernel/record/events/agents.ts";
import { entailmentWords, offlineChecker, secondOpinionWords } from "./kind-of-check.ts";
import { claimsTally, isFault, isUpheld, othersTally, verdictWords } from "./tally.ts";

/** Of claims that were only not found. Every fault is shown. */
const DOUBTS_SHOWN = 8;
const QUOTATIONS_SHOWN = 2;

/** The score in plain words, with who checked; or why there is no number. */
export function scoreLine(view: LibraryView, verification: Verification): string {
  const { score, unscored, binding, keptTo } = verification;
  const scope = keptTo ? [`against only ${plain(describeKeptTo(view, keptTo))}`] : [];
  const others = othersTally(verification);
  if (unscored && !unscored.cause.startsWith("no-")) return `Not checked. ${plain(unscored.message)}`;
  if (unscored)
    return [plain(unscored.message), ...others, ...(unscored.cause === "no-holdings" ? scope : [])].join(
      " · ",
    );
  const checker =
    binding === OFFLINE
      ? plain(offlineChecker(verification.rulings))
      : `checked by ${plain(describeBinding(binding))}`;
  const stale = staleScore(view, verification);
  const figure = stale ? `~~${score}%~~ **${stale}**` : `**${score}%**`;
  return [figure, claimsTally(verification), ...others, checker, ...scope].join(" · ");
}

/** As plain text: why it was so ruled. For a miscited claim, that is whom it cites and who does say it. */
export function groundsOf(view: LibraryView, { grounds, miscited, cites = [], evidence }: Ruling): string {
  if (!miscited) return grounds;
  const nameOf = (pointer: string): string => {
    const reference = referenceTo(view, pointer);
    return reference.byline ?? `“${describeReference({ ...reference, page: null })}”`;
  };
  const cited = [...new Set(cites.map(nameOf))];
  const right = [...new Set(evidence.map(nameOf))].filter((name) => !cited.includes(name));
  return right.length > 0 ? `It cites ${series(cited)}, but it is ${series(right)} that says so.` : grounds;
}

/** The source's words to show with a ruling: its evidence, or for a fault that has none, the passages that it cites. */
export function passagesShown({ evidence, fault, cites = [] }: Ruling): string[] {
  const passages = cites.filter((pointer) => parsePointer(pointer).span);
  return (evidence.length > 0 || !fault ? evidence : passages).slice(0, QUOTATIONS_SHOWN);
}

/** `claim` is the claim's own words. */
export function rulingText(view: LibraryView, ruling: Ruling, binding: string, claim: string): string {
  const grounds = [groundsOf(view, ruling), entailmentWords(ruling)].filter(Boolean).join(" ");
  const shown = passagesShown(ruling);
  const other = ruling.secondOpinion?.evidence.slice(0, 1).filter((pointer) => !shown.includes(pointer));
  return paragraphs(
    `**${verdictWords(ruling, binding)}:** “${plain(claim)}”${grounds ? ` ${plain(grounds)}` : ""}`,
    ...shown.map((pointer) => quotationOf(view, pointer)),
    plain(secondOpinionWords(ruling)),
    ...(other ?? []).map((pointer) => quotationOf(view, pointer)),
  );
}

/** The verifier's comment on a reply: every fault and disagreement, and when the score is low, the claims that were only not found. */
export function verifierComment(
  view: LibraryView,
  verification: Verification,
  threshold: number,
): string | null {
  const { score, rulings, binding } = verification;
  const weight = ({ verdict, miscited }: Ruling): number =>
    verdict === "contradicted" ? 0 : miscited ? 1 : 2;
  const faults = rulings
    .filter((ruling) => isFault(ruling, verification) || ruling.secondOpinion)
    .sort((a, b) => weight(a) - weight(b));
  const doubts =
    score !== null && score < threshold
      ? rulings.filter((one) => !isUpheld(one) && !faults.includes(one))
      : [];
  const more = doubts.length - DOUBTS_SHOWN;
  return (
    paragraphs(
      ...[...faults, ...doubts.slice(0, DOUBTS_SHOWN)].map((one) =>
        rulingText(view, one, binding, wordsAt(view, one.claim)),
      ),
      more > 0 && `${count(more, "more claim is", "more claims are")} not supported.`,
    ) || null
  );
}

/** Every ruling, for a text that someone asked to have checked. */
export function verificationText(
  view: LibraryView,
  verification: Verification,
  wordsOf: (claim: string) => string,
): string {
  const { unscored, rulings, binding } = verification;
  const shown = unscored ? rulings.filter((ruling) => isFault(ruling, verification)) : rulings;
  return paragraphs(
    scoreLine(view, verification),
    ...shown.map((ruling) => rulingText(view, ruling, binding, wordsOf(ruling.claim))),
  );
}

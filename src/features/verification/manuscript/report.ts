import { clip, code, plain } from "../../../base/core/markdown-text.ts";
import { bullets, count, paragraphs, series } from "../../../base/core/words.ts";
import { describeBinding, OFFLINE } from "../../../kernel/library/governance/binding.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { quotationOf } from "../../../kernel/proposals/display/quotation.ts";
import { entailerOf, entailmentWords, offlineChecker, secondOpinionWords } from "../kind-of-check.ts";
import { noteWords } from "../tally.ts";
import { type Finding, type ListedCitation, OUTCOMES, type Report } from "./findings.ts";

const QUOTATIONS_SHOWN = 3;
const ENTRY_CHARACTERS = 300;
const STANDINGS: Record<ListedCitation["standing"], string> = {
  held: "",
  "not-held": "is not held.",
  retracted: "is evidence no more.",
  ambiguous: "is ambiguous, and was not checked.",
  unresolved: "could not be resolved.",
};
const BY_WORDING =
  "With no model, only wording was compared. A sentence that is not confirmed may be a fair paraphrase: that is no sign that its source lacks it.";

const BY_ENTAILMENT =
  "A sentence that is not confirmed may still be a fair paraphrase. Read the source's words under each that entailment confirmed.";

/** The report for people. Within `mostBytes`, supported sentences are left out first, and it says what was. */
export function reportText(view: LibraryView, report: Report, mostBytes = Number.POSITIVE_INFINITY): string {
  const { name, claims, lacking, notes } = report;
  if (claims.length === 0) {
    const forms =
      "Carrel reads citations by author and year, by number, by pandoc or LaTeX key, and in footnotes.";
    return paragraphs(
      `No citation was found in ${code(name)}, so nothing was checked. ${forms}`,
      ...notes.map(plain),
    );
  }
  const head = paragraphs(summary(report), ...notes.map(plain));
  const lacks = lacking.map(({ name, entry, sentences }) =>
    plain(`${name}${entry ? `: ${clip(entry, ENTRY_CHARACTERS)}` : ""} (${count(sentences, "sentence")})`),
  );
  const tail = paragraphs("### Cited works that you lack", lacks.length > 0 ? bullets(lacks) : "None.");
  const all = claims.flatMap((claim, at) =>
    claim.outcome === "unchecked" ? [] : { claim, text: findingText(view, claim, at + 1) },
  );
  const whole = paragraphs(head, ...all.map(({ text }) => text), tail);
  if (Buffer.byteLength(whole) <= mostBytes) return whole;

  let room = mostBytes - Buffer.byteLength(head + tail);
  const shown = all
    .filter(
      ({ claim }) =>
        claim.outcome !== "supported" ||
        claim.secondOpinion ||
        claim.citations.some(({ standing }) => standing !== "held"),
    )
    .filter(({ text }) => {
      room -= Buffer.byteLength(text) + 2;
      return room >= 0;
    });
  const rest = `There is no room here for ${count(all.length - shown.length, "more sentence")}, the supported ones among them. ${code("carrel verify")} gives the whole report, at no further cost.`;
  return paragraphs(head, rest, ...shown.map(({ text }) => text), tail);
}

export function summary({ name, claims, bindings, uncited, skipped, unscored }: Report): string {
  const tally = Object.entries(OUTCOMES).flatMap(([outcome, words]) => {
    const number = claims.filter((claim) => claim.outcome === outcome).length;
    const label = outcome === "unconfirmed" && claims.some(entailerOf) ? "Not confirmed" : words;
    return number > 0 ? `${label.toLowerCase()}: ${number}` : [];
  });
  const retracted = claims.filter(({ citations }) =>
    citations.some(({ standing }) => standing === "retracted"),
  ).length;
  const models = bindings
    .filter((binding) => binding !== OFFLINE)
    .map((binding) => plain(describeBinding(binding)));
  return paragraphs(
    `${code(name)} has **${count(claims.length, "citing sentence")}** · ${tally.join(" · ")}${models.length > 0 ? ` · checked by ${series(models)}` : ""}`,
    retracted > 0 &&
      `**${count(retracted, "sentence cites", "sentences cite")} a work that was retracted or superseded.**`,
    skipped > 0 &&
      `**It stopped early.** ${plain(unscored?.message ?? "")} Ask again, and it goes on from there. What was checked is not paid for twice.`,
    bindings.includes(OFFLINE) &&
      (claims.some(({ entailment }) => entailment)
        ? `This was an ${plain(offlineChecker(claims))}. ${BY_ENTAILMENT}`
        : BY_WORDING),
    uncited > 0 &&
      `${count(uncited, "sentence or heading cites nothing, and was", "sentences and headings cite nothing, and were")} not checked.`,
  );
}

/** What is said of a sentence, in plain text. */
export function wordsOn(finding: Finding): { ruling: string; grounds: string; marks: string[] } {
  const { outcome, grounds, evidence, citations, fromNotes } = finding;
  const marks = citations.flatMap(({ name, standing, note }) =>
    standing === "held" ? (note ?? []) : `${name} ${STANDINGS[standing]} ${note ?? ""}`.trim(),
  );
  const held = citations.flatMap(({ standing, title }) => (standing === "held" && title) || []);
  const isBare = evidence.length === 0 && held.length > 0;
  const words = outcome === "unconfirmed" && entailerOf(finding) ? "Not confirmed" : OUTCOMES[outcome];
  return {
    ruling: `${words}${fromNotes ? `, by ${noteWords(finding.unsigned)}` : ""}`,
    grounds: [grounds, isBare && `Checked against ${series(held)}.`, entailmentWords(finding)]
      .filter(Boolean)
      .join(" "),
    marks,
  };
}

function findingText(view: LibraryView, finding: Finding, number: number): string {
  const { text, evidence } = finding;
  const { ruling, grounds, marks } = wordsOn(finding);
  return paragraphs(
    `**${number}. ${ruling}:** “${plain(text)}” ${plain(grounds)}`.trim(),
    marks.length > 0 && bullets(marks.map(plain)),
    ...evidence.slice(0, QUOTATIONS_SHOWN).map((pointer) => quotationOf(view, pointer)),
    plain(secondOpinionWords(finding)),
    ...(finding.secondOpinion?.evidence.slice(0, 1) ?? []).map((pointer) => quotationOf(view, pointer)),
  );
}

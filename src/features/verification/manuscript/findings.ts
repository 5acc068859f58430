import { plainText } from "../../../base/core/plain-text.ts";
import { parsePointer } from "../../../base/core/pointer.ts";
import { standsIn } from "../../../base/core/quotations.ts";
import { flattened } from "../../../base/core/words.ts";
import { quotedText } from "../../../kernel/disclosure/reading.ts";
import { describeRetraction, retractedWorks } from "../../../kernel/disclosure/retracted.ts";
import { describeWork, referenceTo } from "../../../kernel/library/citation.ts";
import { OFFLINE } from "../../../kernel/library/governance/binding.ts";
import type { Work } from "../../../kernel/library/manifest.ts";
import { joinedPages, pagesAt } from "../../../kernel/library/pages.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { hasText } from "../../../kernel/library/without-text.ts";
import type { Ruling, Verification } from "../../../kernel/record/events/agents.ts";
import { type ListedRuling, listedRuling } from "../listed.ts";
import { isGiven, numbersOf } from "../roles/numbers.ts";
import type { Statement } from "../roles/statements.ts";
import { isUpheld } from "../tally.ts";
import type { Estimate, Job, Plan } from "./plan.ts";
import { type Kept, ManuscriptTables } from "./record.ts";
import { isAmong } from "./roles/cited-pages.ts";
import type { Sentence } from "./roles/citing-sentences.ts";
import type { Cited } from "./roles/resolver.ts";

/** What became of a citing sentence, and what she is told. */
export const OUTCOMES = {
  supported: "Supported",
  "other-page": "Supported, but found on another page",
  "partly-confirmed": "Confirmed in only some of its sources",
  overstated: "Overstated",
  contradicted: "Contradicted",
  "not-in-source": "Not in that source",
  unconfirmed: "Not confirmed by its wording",
  retracted: "Source retracted",
  "not-held": "Source not held",
  unclear: "Citation unclear",
  "no-claim": "Claims nothing",
  unchecked: "Not checked yet",
};
export type Outcome = keyof typeof OUTCOMES;
const JUDGED: Outcome[] = [
  "supported",
  "other-page",
  "partly-confirmed",
  "overstated",
  "contradicted",
  "not-in-source",
  "unconfirmed",
];

export interface ListedCitation extends Omit<Cited, "work" | "standing"> {
  standing: Cited["standing"] | "retracted";
  /** The id of the work, and its authors and title. */
  work: string | null;
  title: string | null;
}

export interface Finding extends ListedRuling {
  outcome: Outcome;
  citations: ListedCitation[];
  quotations: { text: string; page: string | null; pointer: string }[];
}

export interface Report extends Pick<Verification, "score" | "unscored"> {
  name: string;
  status: "estimated" | "stopped" | "done";
  estimate: Estimate;
  /** Who ruled. */
  bindings: string[];
  claims: Finding[];
  /** The cited works that she does not hold. */
  lacking: { name: string; entry: string | null; sentences: number }[];
  /** How many sentences cite nothing. */
  uncited: number;
  /** How many citing sentences wait for a ruling. */
  skipped: number;
  others: { text: string; kind: "none" }[];
  notes: string[];
}

/** One fault in 300 claims is not 100%. */
export function scoreOf(upheld: number, claims: number): number | null {
  return claims === 0 ? null : Math.min(upheld < claims ? 99 : 100, Math.round((100 * upheld) / claims));
}

/** Made from the record alone, so it is the same whether the rulings are new or old. */
export function reportOn(view: LibraryView, plan: Plan, problem: string | null): Report {
  const { name, estimate, jobs, uncited, notes } = plan;
  const kept = jobs.map(({ basis }) => view.state.of(ManuscriptTables).rulings.get(basis));
  const claims = jobs.map((job, at) => findingOn(view, plan, job, kept[at] ?? null));
  const many = (...outcomes: Outcome[]): number =>
    claims.filter(({ outcome }) => outcomes.includes(outcome)).length;
  const skipped = many("unchecked");
  const score = skipped > 0 ? null : scoreOf(many("supported", "other-page"), many(...JUDGED));
  const lacking = new Map<string, Report["lacking"][number]>();
  for (const { name, entry, standing } of claims.flatMap(({ citations }) => citations)) {
    const known = lacking.get(entry ?? name) ?? { name, entry, sentences: 0 };
    if (standing === "not-held") lacking.set(entry ?? name, { ...known, sentences: known.sentences + 1 });
  }
  const unscored =
    skipped > 0
      ? { cause: "unfinished", message: problem ?? "The check has not been made yet." }
      : { cause: "no-claims", message: "No score: no sentence was checked against a work that you hold." };
  return {
    name,
    status: skipped > 0 ? "stopped" : "done",
    estimate,
    bindings: [...new Set(kept.flatMap((one) => one?.binding ?? []))],
    score,
    unscored: score === null ? unscored : null,
    claims,
    lacking: [...lacking.values()],
    uncited,
    skipped,
    others: claims.flatMap(({ outcome, text }) =>
      outcome === "no-claim" ? { text, kind: "none" as const } : [],
    ),
    notes,
  };
}

function findingOn(view: LibraryView, plan: Plan, job: Job, kept: Kept | null): Finding {
  const { sentence, statement } = job;
  const judged = kept && "verdict" in kept.judged ? kept.judged : null;
  const citations = sentence.cited.map((cited) => listedCitation(view, plan, cited, job, judged));
  const has = (standing: ListedCitation["standing"]): boolean =>
    citations.some((one) => one.standing === standing);
  const lack = has("retracted") ? "retracted" : has("not-held") ? "not-held" : null;
  const outcome = statement ? outcomeOf(view, statement, sentence, kept) : (lack ?? "unclear");
  const ruling: Ruling = judged ?? {
    claim: plan.reading.pointer(sentence.span),
    evidence: [],
    grounds: "",
    verdict: "unsupported",
    ...(!statement && lack && { fault: lack }),
  };
  const quotations = ruling.evidence.map((pointer) => ({
    text: quotedText(view, pointer),
    page: referenceTo(view, pointer).page,
    pointer,
  }));
  const text = flattened(plainText(plan.reading.text(sentence.span).replace(/\[\^[^\]\s]+\]/g, "")));
  return { ...listedRuling(view, ruling, text), outcome, citations, quotations };
}

function outcomeOf(
  view: LibraryView,
  { words, written }: Statement,
  sentence: Sentence,
  kept: Kept | null,
): Outcome {
  if (!kept) return "unchecked";
  const { judged, binding } = kept;
  if (!("verdict" in judged)) return "no-claim";
  if (judged.verdict === "contradicted") return "contradicted";
  if (judged.fault === "overstated") return "overstated";
  // Rules cannot tell that a source says the same in other words, or that it is silent.
  if (binding === OFFLINE && (judged.verdict === "unsupported" || judged.evidence.length === 0))
    return "unconfirmed";
  if (binding === OFFLINE && judged.miscited) {
    const elsewhere = judged.evidence.map((pointer) => quotedText(view, pointer)).join(" ");
    return standsIn(words, elsewhere) ? "not-in-source" : "unconfirmed";
  }
  if (judged.verdict !== "supported" || judged.miscited) return "not-in-source";
  if (written.flatMap(({ works }) => works).some((work) => shortfallOf(view, sentence, judged, work)))
    return "partly-confirmed";
  return sentence.cited.some((one) => pagesFound(view, judged, one)?.isElsewhere)
    ? "other-page"
    : "supported";
}

function evidenceFrom(view: LibraryView, { evidence }: Ruling, work: Work): string[] {
  return evidence.filter((pointer) => view.main.held(parsePointer(pointer).id)?.work.id === work.id);
}

/** Why one of the works that a sentence cites has no share in its being upheld. Null if it has. */
function shortfallOf(
  view: LibraryView,
  { words, cited, citesTogether }: Sentence,
  ruling: Ruling,
  work: Work,
): string | null {
  if (!isUpheld(ruling) || ruling.evidence.length === 0) return null;
  const own = evidenceFrom(view, ruling, work).map((pointer) => quotedText(view, pointer));
  if (own.length === 0) return `None of the evidence is from ${describeWork(work)}.`;
  const numbers =
    citesTogether && cited.filter(({ standing }) => standing === "held").length > 1 ? numbersOf(words) : [];
  return numbers.length > 0 && !numbers.some((number) => isGiven(number, words, own))
    ? `The evidence from ${describeWork(work)} has none of this sentence's numbers.`
    : null;
}

/** The printed pages of a work's evidence. Null unless she gave pages, and the work bore the sentence out. */
function pagesFound(
  view: LibraryView,
  ruling: Ruling,
  { work, pages }: Cited,
): { printed: string; isElsewhere: boolean } | null {
  const own = work && isUpheld(ruling) ? evidenceFrom(view, ruling, work) : [];
  if (!pages || own.length === 0) return null;
  const found = own
    .flatMap((pointer) => pagesAt(view, pointer, work?.csl?.page))
    .flatMap(({ sheet, printed }) => (printed ? { sheet, label: printed } : []));
  const isElsewhere = found.length > 0 && !found.some(({ label }) => isAmong(label, pages));
  return { printed: joinedPages(found), isElsewhere };
}

function pageNote(view: LibraryView, ruling: Ruling, cited: Cited): string | null {
  const found = pagesFound(view, ruling, cited);
  if (found?.printed === "")
    return `The page that you give for ${cited.name} was not checked: your copy's printed pages are not known.`;
  return found?.isElsewhere
    ? `You give p. ${cited.pages} for ${cited.name}, and the evidence is on p. ${found.printed}.`
    : null;
}

function listedCitation(
  view: LibraryView,
  plan: Plan,
  { work, ...cited }: Cited,
  { sentence, statement }: Job,
  ruling: Ruling | null,
): ListedCitation {
  const listed = { ...cited, work: work?.id ?? null, title: work && describeWork(work) };
  if (!work) return listed;
  const retraction = retractedWorks(view.main).find((one) => one.work.id === work.id);
  if (retraction)
    return {
      ...listed,
      standing: "retracted",
      note: `${listed.title} was ${describeRetraction(retraction)}`,
    };
  if (!hasText(view.main, work))
    return {
      ...listed,
      standing: "not-held",
      note: "It is in the catalogue, but has no text to check against. Add its file.",
    };
  if (!plan.evidence.has(work.id))
    return { ...listed, standing: "unresolved", note: "It leads to this very text." };
  if (!ruling || !statement) return listed;
  const note = shortfallOf(view, sentence, ruling, work) ?? pageNote(view, ruling, { work, ...cited });
  return note ? { ...listed, note } : listed;
}

import { pointerTo } from "../../../base/core/pointer.ts";
import type { Quantity } from "../../../base/core/quantities.ts";
import { quotationsIn, standsIn } from "../../../base/core/quotations.ts";
import { UNREADABLE, UNREADABLE_GROUNDS } from "../../../base/core/unreadable.ts";
import { series } from "../../../base/core/words.ts";
import { isEnglish } from "../../../base/local-models/language.ts";
import type { Reading } from "../../../kernel/disclosure/reading.ts";
import { describeRetraction, retractedWorks } from "../../../kernel/disclosure/retracted.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { hasText } from "../../../kernel/library/without-text.ts";
import { textOfWork } from "../../../kernel/library/work-names.ts";
import type { OtherSentence, Ruling } from "../../../kernel/record/events/agents.ts";
import { termsOf } from "../../../kernel/search/terms.ts";
import type { Dossier, Exhibit } from "./dossier.ts";
import { worksCited } from "./evidence.ts";
import { countsToCheck, isGiven, isWorkedOut, numbersBesideAbsence, numbersOf } from "./numbers.ts";
import type { Opinion } from "./opinion.ts";
import { passagesCited, type Statement } from "./statements.ts";

export type Judged = Ruling | OtherSentence;
type Finding = Pick<Ruling, "verdict" | "grounds" | "fault" | "miscited">;

/** A sum may draw on the numbers of so many statements before it. */
const STATEMENTS_BACK = 2;
/** A cited passage with less than this share of a claim's words is about something else. */
const LEAST_SHARED = 0.15;

export interface Matter {
  text: Reading;
  /** What she asked. Null when the text is not a reply, and she has put it forward to be checked. */
  question: string | null;
}

/** Turns the verifier's opinions into rulings. It can make one worse, and never better. Give it statements in order. */
export class Checks {
  private readonly view: LibraryView;
  private readonly matter: Matter;
  private readonly dossier: Dossier;
  /** For each statement so far, its numbers that were found or worked out. */
  private readonly sound: Quantity[][] = [];
  private readonly workedOut = new Set<number>();

  constructor(view: LibraryView, matter: Matter, dossier: Dossier) {
    this.view = view;
    this.matter = matter;
    this.dossier = dossier;
  }

  judge(given: Statement, opinion: Opinion): Judged {
    const { labels, written } = (opinion.verdict === "miscited" && given.neighbour) || given;
    const statement = { ...given, labels, written };
    const claim = this.matter.text.pointer(statement.span);
    const evidence = this.dossier.exhibits.filter(({ n }) => opinion.evidence.includes(n));
    const kind = this.kindOf(statement, opinion, evidence);
    const isPictured = statement.labels.some(({ pictured }) => pictured);
    this.sound.push([]);
    if (kind === "general" || kind === "none") return { claim, kind: isPictured ? "picture" : kind };

    const finding =
      kind === "not-found"
        ? this.findingOnAbsence(statement, opinion, evidence)
        : this.findingOn(statement, kind, opinion, evidence);
    if (isPictured && finding.verdict !== "contradicted") return { claim, kind: "picture" };
    const whole = statement.written.flatMap(({ works }) =>
      works.flatMap((work) => textOfWork(this.view, work)?.copy.id ?? []),
    );
    const cites = [...new Set([...passagesCited(statement), ...whole.map((copy) => pointerTo("doc", copy))])];
    const cited = worksCited(this.view, statement);
    // The source that does say it comes first.
    const numbers = opinion.evidence.toSorted((a, b) =>
      finding.miscited ? this.isFrom(cited, a) - this.isFrom(cited, b) : 0,
    );
    const isClaimAfterAll = finding.verdict === "contradicted" || (kind === "not-found" && finding.fault);
    const isFromNotes = evidence.length > 0 && evidence.every(({ isHers }) => isHers);
    return {
      claim,
      evidence: this.dossier.numbering.pointers(numbers),
      ...finding,
      ...(kind !== "claim" && !isClaimAfterAll && { kind }),
      ...(cites.length > 0 && { cites }),
      ...(isFromNotes && { fromNotes: true }),
      ...(isFromNotes && evidence.some(({ isUnsigned }) => isUnsigned) && { unsigned: true }),
    };
  }

  /** That something is not in the holdings stands, unless the verifier points to where it is. What is said in passing must be there. */
  private findingOnAbsence(
    statement: Statement,
    { verdict, grounds }: Opinion,
    evidence: Exhibit[],
  ): Finding {
    if (evidence.length > 0 && (verdict === "contradicted" || verdict === "unsupported"))
      return { verdict, grounds };
    const works = worksCited(this.view, statement);
    const sources = this.dossier.exhibits.filter(({ work }) => works.length === 0 || works.includes(work));
    const texts = [...this.wordsOf(sources), this.matter.question ?? ""];
    const missing = numbersBesideAbsence(statement.words).filter(
      (one) => !this.workedOut.has(one.size) && !isGiven(one, statement.words, texts),
    );
    return missing.length > 0 ? withoutNumbers(missing) : { verdict: "supported", grounds: "" };
  }

  private isFrom(works: string[], n: number): number {
    return Number(works.includes(this.dossier.exhibits[n - 1]?.work ?? ""));
  }

  /** What cites a source, or is at odds with one, is a claim about the holdings, whatever the verifier called it. */
  private kindOf(statement: Statement, { kind, verdict }: Opinion, evidence: Exhibit[]): Opinion["kind"] {
    if (kind === "not-found") return kind;
    const cites =
      passagesCited(statement).length > 0 ||
      statement.written.some((one) => one.attributes && one.works.length > 0);
    const isAtOdds =
      evidence.length > 0 &&
      (verdict === "contradicted" ||
        verdict === "miscited" ||
        (verdict === "overstated" && kind !== "inference"));
    const asserts = {
      claim: true,
      inference: cites && evidence.length > 0,
      general: cites || this.matter.question === null,
      none: cites && numbersOf(statement.words).length > 0,
    };
    return isAtOdds || asserts[kind] ? "claim" : kind;
  }

  private findingOn(
    statement: Statement,
    kind: "claim" | "inference",
    opinion: Opinion,
    evidence: Exhibit[],
  ): Finding {
    const { verdict, grounds } = opinion;
    const unsupported = (why: string, fault?: Ruling["fault"]): Finding => ({
      verdict: "unsupported",
      grounds: why,
      ...(fault && { fault }),
    });
    if ([statement.words, ...evidence.map(({ text }) => text)].some((text) => text.includes(UNREADABLE)))
      return unsupported(UNREADABLE_GROUNDS);
    if (verdict === "contradicted" && evidence.length > 0) return { verdict, grounds };
    const lacking = this.lackingSource(statement);
    if (lacking && kind === "claim") return unsupported(...lacking);
    if (verdict === "overstated") return unsupported(grounds, "overstated");

    const works = worksCited(this.view, statement);
    const passages = passagesCited(statement).flatMap((pointer) => this.dossier.exhibitsAt(pointer));
    const named =
      evidence.length + passages.length === 0
        ? this.dossier.exhibits.filter(({ work }) => works.includes(work))
        : [];
    const sources = [...evidence, ...passages, ...named];
    // A verdict on a claim counts only when it points at a sentence of the holdings.
    const isUpheld =
      (verdict === "supported" || verdict === "miscited") && (evidence.length > 0 || kind === "inference");
    const missing = isUpheld || sources.length > 0 ? this.numbersMissing(statement, sources, kind) : [];
    if (!isUpheld && (verdict !== "unsupported" || grounds || works.length === 0 || missing.length === 0))
      return unsupported(verdict === "unsupported" ? grounds : "");
    if (missing.length > 0) return withoutNumbers(missing);
    const misquoted = kind === "claim" && this.misquoted(statement, sources);
    if (misquoted) return unsupported(`The words “${misquoted}” are not in the source.`, "quotation");
    const isMiscited =
      works.length > 0 &&
      kind === "claim" &&
      (verdict === "miscited" || this.isElsewhere(statement, evidence, passages));
    return { verdict: "supported", grounds, ...(isMiscited && { miscited: true }) };
  }

  /** Whether all that it is attributed to is retracted, or not held. */
  private lackingSource(statement: Statement): [string, Ruling["fault"]] | null {
    const { labels, written, retracted: [gone] = [] } = statement;
    if (gone && passagesCited(statement).length === 0)
      return [`It cites a source that was ${describeRetraction(gone)}`, "retracted"];
    const attributed = written.filter(({ attributes }) => attributes);
    const retractions = retractedWorks(this.view.main);
    for (const { name, works } of attributed) {
      const lost = works.map(({ id }) => retractions.find(({ work }) => work.id === id));
      if (lost[0] && lost.every(Boolean))
        return [`It cites ${name}, which was ${describeRetraction(lost[0])}`, "retracted"];
    }
    const cited = written.flatMap(({ works }) => works);
    if (
      labels.length === 0 &&
      attributed.some(({ works }) => works.length > 0) &&
      !cited.some((work) => hasText(this.view.main, work))
    )
      return [
        `You hold no text of ${series(
          attributed.map(({ name }) => name),
          "or",
        )}.`,
        "not-held",
      ];
    const isUnheld =
      labels.length === 0 && attributed.length > 0 && written.every(({ works }) => works.length === 0);
    return isUnheld
      ? [
          `You do not hold ${series(
            attributed.map(({ name }) => name),
            "or",
          )}.`,
          "not-held",
        ]
      : null;
  }

  private wordsOf(sources: Exhibit[]): string[] {
    return [
      ...new Set(
        sources.flatMap((one) => [
          one.text,
          one.title,
          ...this.dossier.headingsOf(one).map(({ text }) => text),
        ]),
      ),
    ];
  }

  private numbersMissing({ words }: Statement, sources: Exhibit[], kind: "claim" | "inference"): Quantity[] {
    const texts = this.wordsOf(sources);
    const earlier = kind === "inference" ? this.sound.flat().map(({ size }) => size) : [];
    const numbers = [...numbersOf(words), ...(kind === "claim" ? countsToCheck(words, texts) : [])];
    const sound = numbers.filter(
      (one) => this.workedOut.has(one.size) || earlier.includes(one.size) || isGiven(one, words, texts),
    );
    const before = this.sound.slice(-1 - STATEMENTS_BACK, -1).flat();
    const missing = numbers.filter((number) => {
      if (sound.includes(number)) return false;
      const operands =
        kind === "inference"
          ? [...before.filter(({ size }) => !sound.some((one) => one.size === size)), ...sound]
          : sound;
      if (!isWorkedOut(number, words, operands)) return true;
      sound.push(number);
      this.workedOut.add(number.size);
      return false;
    });
    this.sound.splice(-1, 1, sound);
    return missing;
  }

  private misquoted({ words }: Statement, sources: Exhibit[]): string | undefined {
    const paragraphs = [...new Set(sources.map(({ paragraph }) => paragraph))].sort(
      (a, b) => a.start - b.start,
    );
    const texts = [
      paragraphs.map(({ reading }) => reading.text()).join(" "),
      ...sources.map(({ title }) => title),
      this.matter.question ?? "",
    ];
    return quotationsIn(words).find((quoted) => !texts.some((text) => standsIn(quoted, text)));
  }

  /** Whether its labels, or the names that it is put under, lead to none of its evidence, or lack one of its numbers. */
  private isElsewhere(statement: Statement, evidence: Exhibit[], passages: Exhibit[]): boolean {
    const labelled = new Set(passages.map(({ source }) => source));
    const named = statement.written
      .filter(({ attributes }) => attributes)
      .flatMap(({ works }) => works.map(({ id }) => id));
    const isLabelled = ({ source }: Exhibit): boolean => labelled.has(source);
    const isNamed = ({ work, isHers }: Exhibit): boolean => named.includes(work) && !isHers;
    // A source may report what another found.
    const isReported = ({ text }: Exhibit): boolean =>
      statement.written.some(({ name }) => text.includes(name.split(/[ ,]/)[0] ?? name));
    if (labelled.size > 0 && !evidence.some(isLabelled)) return true;
    if (named.length > 0 && !evidence.some((one) => isNamed(one) || (isLabelled(one) && isReported(one))))
      return true;
    if (labelled.size + named.length === 0) return false;
    const terms = new Set(termsOf(statement.words));
    const isBesideThePoint = (work: string): boolean => {
      const own = passages.filter((one) => one.work === work);
      // A translation shares no words with what it translates.
      if (![statement.words, own.map(({ text }) => text).join(" ")].every(isEnglish)) return false;
      const theirs = new Set(this.wordsOf(own).flatMap(termsOf));
      return [...terms].filter((term) => theirs.has(term)).length < LEAST_SHARED * terms.size;
    };
    const silent = passages.filter(({ work }) => !evidence.some((one) => one.work === work));
    if ([...new Set(silent.map(({ work }) => work))].some(isBesideThePoint)) return true;
    const works = worksCited(this.view, statement);
    const own = this.wordsOf(this.dossier.exhibits.filter(({ work }) => works.includes(work)));
    return numbersOf(statement.words).some(
      (one) => !this.workedOut.has(one.size) && !isGiven(one, statement.words, own),
    );
  }
}

function withoutNumbers(missing: Quantity[]): Finding {
  const numbers = missing.map(({ written }) => written.trim());
  const grounds = `No sentence that it rests on has ${series(numbers, "or")}, and no sum is shown.`;
  return { verdict: "unsupported", grounds, fault: "number" };
}

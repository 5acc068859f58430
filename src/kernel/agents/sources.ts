import { formulasIn } from "../../base/core/dialect/formulas.ts";
import { parsePointer } from "../../base/core/pointer.ts";
import { quotationsBefore, standsIn } from "../../base/core/quotations.ts";
import { overlaps } from "../../base/core/span.ts";
import { legible, Reading } from "../disclosure/reading.ts";
import { describeReference, referenceTo } from "../library/citation.ts";
import { tableHeadsOf } from "../library/table-heads.ts";
import type { LibraryView } from "../library/view.ts";
import type { Answer, Citation } from "../record/events/conversation.ts";
import type { Piece } from "./calling/context.ts";
import type { Numbering, Shown } from "./numbering.ts";
import { escaped } from "./source-pieces.ts";

const LABELS = String.raw`\[S\d{1,4}(?:\s*[,;–-]\s*S?\d{1,4}){0,20}\]`;
/** Labels side by side are one citation. */
const MARKER = new RegExp(String.raw`(?<!\\)${LABELS}(?: ?${LABELS}){0,20}(?:\([^\s()]*[:/#][^\s()]*\))?`);
const BARE_POINTER = /\bdoc:[0-9a-f]{8,64}(?:#\d+-\d+)?/;
const CODE = /```[\s\S]*?(?:```|$)|`[^`\n]+`/;
const CITATION_OR_CODE = new RegExp(
  [CODE, MARKER, BARE_POINTER].map((pattern) => pattern.source).join("|"),
  "g",
);

/** A label stands for the words at a pointer, or for a picture of the page that they are on. */
type Form = "words" | "picture";

/** The passages that the performer has been shown in one turn, each under a label such as `[S3]`. */
export class Sources {
  /** What the librarian was handed, whether or not it passed it on. */
  readonly retrieved = new Set<string>();
  /** Each question that was put to the librarian, and the passages that it passed on. */
  readonly consulted: { question: string; passages: string[] }[] = [];
  /** What made the librarian's last choice. */
  chosenBy: Answer["chosenBy"];
  private readonly view: LibraryView;
  private readonly labelled: { pointer: string; form: Form }[] = [];
  private readonly labels = new Map<string, number>();

  constructor(view: LibraryView) {
    this.view = view;
  }

  label(pointer: string, form: Form = "words"): string {
    const key = `${form} ${pointer}`;
    const number = this.labels.get(key) ?? this.labelled.push({ pointer, form });
    this.labels.set(key, number);
    return `[S${number}]`;
  }

  show(pointer: string): Piece[] {
    const heading = `${this.label(pointer)} ${legible(describeReference(referenceTo(this.view, pointer)))}\n`;
    const words = [...headsBefore(this.view, pointer), ...Reading.at(this.view, pointer).quotations()];
    return [heading, ...escaped(words), "\n\n"];
  }

  /**
   * Finds each citation in a reply. One that names anything that the performer was not shown is invented. Words that
   * are quoted before it must stand in its passages, unless they are the work's title or were in what she `asked`.
   */
  resolve(reply: string, asked: string): Citation[] {
    const citations: Citation[] = [];
    const formulas = formulasIn(reply);
    let [index, offset, leadFrom] = [0, 0, 0];
    for (const match of reply.matchAll(CITATION_OR_CODE)) {
      const [text] = match;
      const inFormula = formulas.some(({ from, to }) => from < match.index && match.index < to);
      if (text.startsWith("`") || inFormula) continue;
      offset += Buffer.byteLength(reply.slice(index, match.index));
      index = match.index;
      const named = text.startsWith("[")
        ? labelsIn(text.replace(/\(.*/s, "")).map((label) => this.labelled[label - 1])
        : [undefined];
      const pointers = [...new Set(named.flatMap((one) => one?.pointer ?? []))];
      const pictured = [...new Set(named.flatMap((one) => (one?.form === "picture" ? one.pointer : [])))];
      const cited = pointers.map((pointer) => Reading.at(this.view, pointer).text());
      // The words in a chart are not in the text.
      const quoted =
        pointers.length > 0 && pictured.length === 0 ? quotationsBefore(reply.slice(leadFrom, index)) : [];
      const titles = (): string[] => pointers.map((pointer) => referenceTo(this.view, pointer).title);
      const misquoted = quoted.some(
        (words) => ![cited.join(" "), ...titles(), asked].some((source) => standsIn(words, source)),
      );
      leadFrom = index + text.length;
      citations.push({
        ...(misquoted && { misquoted }),
        ...(pictured.length > 0 && { pictured }),
        start: offset,
        end: offset + Buffer.byteLength(text),
        pointers,
        invented: named.includes(undefined),
      });
    }
    return citations;
  }

  /** The retrieved passages of which a reply cites nothing. */
  unused(citations: Citation[]): string[] {
    const cited = citations.flatMap(({ pointers }) => pointers);
    return [...this.retrieved].filter((passage) => !cited.some((pointer) => shareText(passage, pointer)));
  }
}

export function shareText(one: string, other: string): boolean {
  const [a, b] = [parsePointer(one), parsePointer(other)];
  return a.id === b.id && (!a.span || !b.span || overlaps(a.span, b.span));
}

const LONGEST_RANGE = 50;

/** `[S1, S3-S5]` names 1, 3, 4 and 5. */
function labelsIn(marker: string): number[] {
  return marker.split(/[,;]|\] ?\[/).flatMap((item) => {
    const [from = 0, to = from] = (item.match(/\d+/g) ?? []).map(Number);
    const length = to - from + 1;
    return length < 1 || length > LONGEST_RANGE
      ? [from, to]
      : Array.from({ length }, (_, step) => from + step);
  });
}

/** Shows a passage of the holdings with its sentences numbered. */
export function showPassage(view: LibraryView, numbering: Numbering, pointer: string): Shown {
  const [reference, reading] = [referenceTo(view, pointer), Reading.at(view, pointer)];
  const known = [reference.byline, reference.title].filter(Boolean).join(" ");
  const heading = `From ${describeReference(reference)}:`;
  return numbering.show(heading, reading, reading.sentences(), known, [], headsBefore(view, pointer));
}

/** What a model must read before a passage that begins part of the way down a table. */
export function headsBefore(view: LibraryView, pointer: string): Piece[] {
  const heads = tableHeadsOf(view, pointer);
  const words = heads ? Reading.at(view, heads).quotations() : [];
  return words.length > 0 ? ["(The head of its table:)\n", ...words, "(Its own rows:)\n"] : [];
}

import type { Shown } from "../../../kernel/agents/numbering.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { termsOf } from "../../../kernel/search/terms.ts";
import { checkClaim } from "../../offline/quotation-check.ts";
import { wordsOf } from "../../offline/wording.ts";
import { isClaim, saysNotFound } from "./claims.ts";
import type { Exhibit } from "./dossier.ts";
import { type Evidence, worksCited } from "./evidence.ts";
import { numbersOf } from "./numbers.ts";
import type { Opinion } from "./opinion.ts";
import type { Statement } from "./statements.ts";

const LEAST_QUOTED = 8;
const FROM_MEMORY = /\b(?:general|background|common) knowledge\b|\bfrom memory\b/i;
/** The words with which one says that something was not found. */
const OF_ABSENCE = new Set(
  termsOf(`holdings library sources passages excerpts notes documents papers find found locate see say mention cover address
  contain include discuss answer hold give specify state report provide nothing none silent anything information whether`),
);

/** The `offline` verifier's first pass. It sorts by patterns, and rules by wording. */
export function opinionByRules(
  view: LibraryView,
  statement: Statement,
  { dossier, passages }: Evidence,
  isAsserted: boolean,
): Omit<Opinion, "statement"> {
  const { words, form, labels, written } = statement;
  const shown = (passages.get(statement) ?? []).map((pointer) => dossier.exhibitsAt(pointer));
  if (labels.length === 0 && saysNotFound(words))
    return { kind: "not-found", ...despiteAbsence(words, shown.flat()) };

  const works = worksCited(view, statement);
  const isCited = ([first]: Exhibit[]): boolean => works.includes(first?.work ?? "");
  const inCited = checkClaim(words, shown.filter(isCited).map(asShown));
  const ruling =
    inCited.verdict === "supported"
      ? inCited
      : betterOf(inCited, checkClaim(words, shown.filter((one) => !isCited(one)).map(asShown)));
  const isRowOfProse =
    form === "row" && ruling.evidence.some((n) => !dossier.exhibits[n - 1]?.paragraph.isTable);
  // A row's cells may each stand in a sentence that says something else.
  if (isRowOfProse && ruling.verdict === "supported" && !isQuotedInACell(words, shown))
    return { kind: "claim", grounds: "", verdict: "unsupported", evidence: [] };
  const asserts =
    isAsserted ||
    labels.length + written.length > 0 ||
    (form === "heading"
      ? numbersOf(words).length > 0 || wordsOf(words).some(({ kind }) => kind === "direction")
      : form !== "header-row" && form !== "code" && isClaim(words));
  const kind = labels.length === 0 && FROM_MEMORY.test(words) ? "general" : asserts ? "claim" : "none";
  return { kind, grounds: "", ...ruling };
}

function isQuotedInACell(row: string, shown: Exhibit[][]): boolean {
  const quotes = (cell: string): boolean =>
    cell.length > row.length / 2 && checkClaim(cell, shown.map(asShown)).verdict === "supported";
  return row.split("|").some((cell) => wordsOf(cell).length >= LEAST_QUOTED && quotes(cell));
}

type Verdict = Pick<Opinion, "verdict" | "evidence">;

/** What the cited source contradicts stays contradicted, whoever else says it. */
function betterOf(cited: Verdict, elsewhere: Verdict): Verdict {
  return cited.verdict === "contradicted" ? cited : elsewhere;
}

export function asShown(exhibits: Exhibit[]): Shown {
  return { title: exhibits[0]?.title ?? "", sentences: exhibits };
}

function despiteAbsence(words: string, exhibits: Exhibit[]): Verdict & { grounds: string } {
  const subject = termsOf(words).filter((term) => !OF_ABSENCE.has(term));
  const found = exhibits.find(
    ({ text }) => subject.length > 0 && subject.every((term) => termsOf(text).includes(term)),
  );
  return found
    ? {
        verdict: "unsupported",
        evidence: [found.n],
        grounds: "A search finds a sentence with the same words.",
      }
    : { verdict: "supported", evidence: [], grounds: "" };
}

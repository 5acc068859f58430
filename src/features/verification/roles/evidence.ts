import { parsePointer } from "../../../base/core/pointer.ts";
import type { AgentContext } from "../../../kernel/agents/calling/task.ts";
import { isInScope, type LibraryView } from "../../../kernel/library/view.ts";
import type { Search } from "../../../kernel/search/search.ts";
import { termsOf } from "../../../kernel/search/terms.ts";
import { Dossier, type Sentence } from "./dossier.ts";
import { passagesCited, type Statement } from "./statements.ts";

export const PASSAGES_PER_CLAIM = 4;
/** Bytes of other evidence: for a statement whose words are in the passages that it cites, and for any other. */
const ALLOWANCE = { cited: 250, open: 1800 };
/** A short text shares this much, however well it cites. */
const LEAST_ALLOWANCE = 4000;
const WELL_COVERED = 0.5;
const LEAST_TERMS = 3;
const CHOSEN_IN_TURN = 12;
/** A work that is cited with no passage has to be searched more widely. So has a paraphrase. */
const PASSAGES_IN_A_WIDE_SEARCH = 8;

export interface Evidence {
  dossier: Dossier;
  /** For each statement, the passages that it cites and then those that search found. */
  passages: Map<Statement, string[]>;
}

/** The works that a statement cites, by label or by name, and that may be read. */
export function worksCited(view: LibraryView, statement: Statement): string[] {
  const labelled = passagesCited(statement).flatMap(
    (pointer) => view.main.source(parsePointer(pointer).id)?.work.id ?? [],
  );
  const named = statement.written.flatMap(({ works }) =>
    works.filter((work) => isInScope(view, work)).map(({ id }) => id),
  );
  return [...new Set([...labelled, ...named])];
}

/**
 * What each statement cites, and then the sentences elsewhere that are most like it, whether they agree or not.
 * A model is given a few of those; rules, which cost nothing, are given all.
 */
export function gather(
  { view, search, models }: AgentContext,
  statements: Statement[],
  question: string,
  isFree: boolean,
): Evidence {
  const dossier = new Dossier(view);
  for (const pointer of statements.flatMap(passagesCited)) dossier.addCited(pointer);
  const discussed = [...new Set(statements.flatMap((statement) => worksCited(view, statement)))];
  const passages = new Map<Statement, string[]>();
  const isWide = isFree && models.entailment !== undefined;
  const spend = (sentences: Sentence[], bytes: number): void => {
    let left = isFree ? Number.POSITIVE_INFINITY : Math.max(bytes, LEAST_ALLOWANCE / statements.length);
    for (const sentence of sentences) if (left > 0) left -= dossier.add(sentence);
  };
  for (const statement of statements) {
    const terms = new Set(termsOf(statement.words));
    const [cited, works] = [passagesCited(statement), worksCited(view, statement)];
    const near = works.length > 0 ? works : discussed;
    const isOnlyNamed = works.length > 0 && cited.length === 0;
    const most = isWide || (isOnlyNamed && !isFree) ? PASSAGES_IN_A_WIDE_SEARCH : PASSAGES_PER_CLAIM;
    const inside = near.length > 0 ? found(search.among(near), statement.words, most) : [];
    const anywhere = found(search, statement.words, isWide ? most : PASSAGES_PER_CLAIM).filter(
      (pointer) => !inside.includes(pointer),
    );
    const [own, other] = [inside, anywhere].map((pointers) => likest(dossier, pointers, terms));
    const citedTerms = new Set(
      cited.flatMap((pointer) => dossier.sentencesAt(pointer).flatMap(({ text }) => termsOf(text))),
    );
    const isCovered = terms.size < LEAST_TERMS || shareOf(terms, citedTerms) >= WELL_COVERED;
    const wanted = inTurn(own ?? [], other ?? []);
    if (isCovered) wanted.sort((a, b) => b.share - a.share);
    spend(
      wanted.map(({ sentence }) => sentence),
      isCovered ? ALLOWANCE.cited : ALLOWANCE.open,
    );
    passages.set(statement, [...cited, ...inside, ...anywhere]);
  }
  // "Your papers do not say" is checked by what a search for her question finds.
  if (
    question &&
    statements.some(
      (statement) => statement.labels.length === 0 && (passages.get(statement)?.length ?? 0) > 0,
    )
  )
    spend(
      likest(dossier, found(search, question), new Set(termsOf(question))).map(({ sentence }) => sentence),
      ALLOWANCE.open / 2,
    );
  dossier.close();
  return { dossier, passages };
}

function found(search: Search, words: string, most = PASSAGES_PER_CLAIM): string[] {
  return search.find(words, "store", most).map(({ pointer }) => pointer);
}

/** The best first. A rare word counts for more, and so does one that no better sentence has, so that each part of a claim gets evidence. */
function likest(
  dossier: Dossier,
  pointers: string[],
  terms: Set<string>,
): { sentence: Sentence; share: number }[] {
  const left = [...new Set(pointers.flatMap((pointer) => dossier.sentencesAt(pointer)))].map((sentence) => {
    const shared = new Set(termsOf(sentence.text).filter((term) => terms.has(term)));
    return { sentence, shared: [...shared], share: shareOf(terms, shared) };
  });
  const rarity = (term: string): number =>
    Math.log(1 + left.length / (left.filter(({ shared }) => shared.includes(term)).length || 1));
  const weights = new Map([...terms].map((term) => [term, weightOf(term) * rarity(term)]));
  const worth = (shared: string[]): number => shared.reduce((sum, term) => sum + (weights.get(term) ?? 0), 0);
  const ranked: typeof left = [];
  while (left.length > 0 && ranked.length < CHOSEN_IN_TURN) {
    ranked.push(...left.sort((a, b) => worth(b.shared) - worth(a.shared)).splice(0, 1));
    for (const term of ranked.at(-1)?.shared ?? []) weights.set(term, (weights.get(term) ?? 0) / 2);
  }
  return [...ranked, ...left];
}

/** A number says more about where a statement came from than a word does. */
function weightOf(term: string): number {
  return /\d/.test(term) ? 2 : 1;
}

function shareOf(terms: Set<string>, among: Set<string>): number {
  const weight = (some: string[]): number => some.reduce((sum, term) => sum + weightOf(term), 0);
  return weight([...terms].filter((term) => among.has(term))) / (weight([...terms]) || 1);
}

/** Two of the first for each of the second. */
function inTurn<Item>(first: Item[], second: Item[]): Item[] {
  const placed = [
    ...first.map((item, at) => ({ item, at })),
    ...second.map((item, at) => ({ item, at: 2 * at + 0.5 })),
  ];
  return placed.sort((a, b) => a.at - b.at).map(({ item }) => item);
}

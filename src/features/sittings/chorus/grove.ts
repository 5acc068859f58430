import { clip, plain, quote } from "../../../base/core/markdown-text.ts";
import { parsePointer } from "../../../base/core/pointer.ts";
import { paragraphs, series } from "../../../base/core/words.ts";
import { isPersonalText, isPersonalTurn } from "../../../kernel/disclosure/personal.ts";
import { within } from "../../../kernel/disclosure/personal-turns.ts";
import { quotedText } from "../../../kernel/disclosure/reading.ts";
import { textFor } from "../../../kernel/disclosure/withdrawn.ts";
import { referenceTo } from "../../../kernel/library/citation.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { ColloquyTables } from "../colloquy/record.ts";
import { mayRecallDecision, sittingStands } from "../engine/standing.ts";
import { cited, isCitable } from "./evidence.ts";
import { ChorusTables, type GroveRow } from "./record.ts";

export const TITLE_CHARACTERS = 100;

/**
 * A file of the grove, the folder of her planted questions and the notes that tending leaves.
 * Its words are plain text, which whoever displays them must escape.
 */
export interface GroveFile {
  number: number;
  /** On the branch `record`. */
  path: string;
  date: string;
  kind: "question" | "distillation" | "link" | "reversal";
  by: string;
  title: string;
  text: string;
  /** Pointers to the sentences that it rests on. */
  sources: string[];
  links: number[];
}

/** The files that may be shown, oldest first. */
export function readGrove(view: LibraryView): GroveFile[] {
  const { grove } = view.state.of(ChorusTables);
  return grove.all().flatMap((row) => fileIfShown(view, row) ?? []);
}

/** Null when there is no such file, when it is pruned, or when it rests on what is now withheld, retracted or personal. */
export function groveFile(view: LibraryView, number: number): GroveFile | null {
  const row = view.state.of(ChorusTables).grove.get(number);
  return row && fileIfShown(view, row);
}

/** The planted questions that no note has taken up. */
export function waitingIn(files: GroveFile[]): GroveFile[] {
  const linked = new Set(files.flatMap(({ links }) => links));
  return files.filter(({ kind, number }) => kind === "question" && !linked.has(number));
}

/** Any later sitting may read the grove, so nothing personal enters it, even from its own conversation. */
export function mayEnterGrove(view: LibraryView, pointer: string): boolean {
  if (!isCitable(view, pointer)) return false;
  const { turns } = view.state;
  const turn = turns.get(parsePointer(pointer).id);
  if (!turn)
    return !isPersonalText(view, `${referenceTo(view, pointer).title}\n${textFor("agent", view, pointer)}`);
  const decisions = turn.formerKind === "command" ? view.state.of(ColloquyTables).decisions.all() : [];
  const decision = decisions.find(({ words }) => parsePointer(words).id === turn.id);
  if (decision && !mayRecallDecision(within(view, undefined), decision)) return false;
  return turns.get(turn.answers ?? "")?.withdrawn !== "withheld" && !isPersonalTurn(view, turn);
}

export function groveMarkdown(
  view: LibraryView,
  { number, date, kind, by, title, text, sources, links }: GroveFile,
): string {
  return paragraphs(
    `### Grove ${number}: ${kind === "question" ? "a planted question" : plain(title)}`,
    `${kind === "question" ? "Planted" : `A ${kind}, left`} by ${plain(by)} on ${date}.${kind === "question" ? "" : " No verifier has read it."}`,
    quote(text),
    ...sources.map((pointer) => cited(view, pointer)),
    links.length > 0 && `See also ${series(links.map((link) => `\`/grove ${link}\``))}.`,
  );
}

function fileIfShown(view: LibraryView, row: GroveRow): GroveFile | null {
  if (row.pruned) return null;
  const filed = { number: row.file, path: row.path, date: row.time.slice(0, 10) };
  if (row.type === "grove.planted") {
    if (!mayEnterGrove(view, row.question)) return null;
    const text = quotedText(view, row.question);
    const title = clip(text, TITLE_CHARACTERS);
    return { ...filed, kind: "question", by: row.actor, title, text, sources: [], links: [] };
  }
  const { sitting, kind, by, title, note: text, sources, links } = row;
  const questions = view.state
    .of(ChorusTables)
    .grove.among(links.map(String))
    .flatMap((linked) => (linked.type === "grove.planted" ? linked.question : []));
  const stands =
    sittingStands(view, sitting) &&
    [...sources, ...questions].every((pointer) => mayEnterGrove(view, pointer)) &&
    !isPersonalText(view, `${title}\n${text}`);
  return stands ? { ...filed, kind, by, title, text, sources, links } : null;
}

import { z } from "zod";
import { CarrelError } from "../../../base/core/errors.ts";
import { clip } from "../../../base/core/markdown-text.ts";
import { plainText } from "../../../base/core/plain-text.ts";
import { pointerTo } from "../../../base/core/pointer.ts";
import { numbersMissing } from "../../../base/core/quantities.ts";
import { READERS_NOTE } from "../../../base/core/readers-notes.ts";
import { overlaps, type Span } from "../../../base/core/span.ts";
import { UNREADABLE, UNREADABLE_GROUNDS } from "../../../base/core/unreadable.ts";
import { series } from "../../../base/core/words.ts";
import { BYTES_PER_TOKEN, estimateTokens } from "../../../kernel/agents/calling/caps.ts";
import type { Part } from "../../../kernel/agents/calling/cast.ts";
import type { Failure } from "../../../kernel/agents/calling/failure.ts";
import { type AgentContext, ask } from "../../../kernel/agents/calling/task.ts";
import { Numbering } from "../../../kernel/agents/numbering.ts";
import { escaped } from "../../../kernel/agents/source-pieces.ts";
import { headsBefore } from "../../../kernel/agents/sources.ts";
import { legible, Reading } from "../../../kernel/disclosure/reading.ts";
import { textFor } from "../../../kernel/disclosure/withdrawn.ts";
import type { Source } from "../../../kernel/library/approved-main.ts";
import { describeWork } from "../../../kernel/library/citation.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { isBibliographyTitle } from "../../../kernel/search/bibliography.ts";
import { type Outline, outlineOf, pageAt } from "../../reading/outline.ts";
import type { Cell } from "../record.ts";

const PROMPT = "librarian-table";
/** A sentence's number and line end; and the schema and headings of a call. */
const FRAMING = { sentenceBytes: 8, callTokens: 400 };
const VALUE_CHARACTERS = 400;
/** Flags on a file whose text may lack some of its words. */
const GAPPED = /^(?:abstract-only|includes-files|unread-pages)/;
const SAYS_NOTHING = /^\W*(?:not (?:reported|stated|given|mentioned|specified)|n\/a|null)?\W*$/i;

const Answers = z.object({
  cells: z.array(
    z.object({
      question: z.int().describe("The question's number."),
      sentences: z.array(z.int()).describe("The numbers of the sentences that give the answer."),
      value: z.string().nullable().describe("A short answer; null if the text gives none."),
    }),
  ),
});

export type Found = Pick<Cell, "status" | "value" | "pointers" | "note" | "readTo">;

/** As much of a work as one call reads. */
export interface Portion {
  source: Source;
  reading: Reading;
  sentences: Span[];
  tokens: number;
  isLast: boolean;
}

/** The authors' own sentences: no front matter, bibliography or reader's notes. */
export function sentencesOf(
  view: LibraryView,
  { copy }: Source,
): { reading: Reading; outline: Outline; sentences: Span[] } {
  const pointer = pointerTo("doc", copy.id);
  const text = textFor("agent", view, pointer);
  const [reading, outline, bytes] = [Reading.at(view, pointer), outlineOf(text), Buffer.from(text)];
  // Before a bibliography's heading, what is thick with names and years may be a table of studies.
  const listed = outline.passages.findIndex(({ heading }) => isBibliographyTitle(heading ?? ""));
  const leftOut: Span[] = outline.passages.slice(Math.max(0, listed)).filter(({ references }) => references);
  for (let start = bytes.indexOf(READERS_NOTE); start >= 0; start = bytes.indexOf(READERS_NOTE, start + 1))
    leftOut.push({ start, end: pageAt(outline, start)?.end ?? bytes.length });
  const isTheirs = (span: Span): boolean =>
    span.start >= outline.body.start && !leftOut.some((other) => overlaps(other, span));
  return { reading, outline, sentences: reading.sentences().filter(isTheirs) };
}

function promptOf({ main: { rules } }: LibraryView): string {
  const path = `prompts/${PROMPT}.md`;
  if (rules.has(path)) return rules.prompt(path);
  const happened = `This library is older than evidence tables, and has no ${path}.`;
  throw new CarrelError("not-found", happened, "Run `carrel upgrade`, and merge its proposal.");
}

/** The work from a byte on: whole if the model and one turn's budget have room, and otherwise all of it in parts. */
export function portionsOf(
  { view, caller }: AgentContext,
  part: Part,
  source: Source,
  columns: string[],
  from: number,
): Portion[] {
  const { reading, sentences } = sentencesOf(view, source);
  const overhead = estimateTokens([{ text: promptOf(view) + columns.join("\n") }]) + FRAMING.callTokens;
  const { context, output } = caller.capacityOf(part);
  const most = Math.min(context, view.main.rules.settings().budgets.turn);
  const room = Math.max(most - Math.min(output, most / 4), 2 * overhead);
  const portions: Portion[] = [];
  for (const span of sentences.filter(({ start }) => start >= from)) {
    const tokens = (span.end - span.start + FRAMING.sentenceBytes) / BYTES_PER_TOKEN;
    const last = portions.at(-1);
    if (last && last.tokens + tokens <= room) {
      last.sentences.push(span);
      last.tokens += tokens;
    } else portions.push({ source, reading, sentences: [span], tokens: overhead + tokens, isLast: false });
  }
  return portions.map((portion, place) => ({ ...portion, isLast: place === portions.length - 1 }));
}

/** One call, for all the columns. The model chooses sentences, and code holds its value to them. */
export async function extract(
  agents: AgentContext,
  part: Part,
  portion: Portion,
  columns: string[],
): Promise<Found[] | Failure> {
  const numbering = new Numbering();
  const { source, reading, sentences } = portion;
  const heads = sentences.slice(0, 1).flatMap((first) => headsBefore(agents.view, reading.pointer(first)));
  numbering.show(`# ${describeWork(source.work)}`, reading, sentences, undefined, [], heads);
  const questions = columns.map((column, place) => `${place + 1}. ${legible(column)}\n`).join("");
  const result = await ask(agents, {
    part,
    prompt: PROMPT,
    codec: "table/v1",
    material: ["<source>\n", ...escaped(numbering.pieces), `</source>\n\n# Questions\n\n${questions}`],
    shape: Answers,
    // A question that was passed over is not one that the work leaves open.
    complete: ({ cells }) =>
      columns.every((_, place) => cells.some(({ question }) => question === place + 1)),
  });
  if ("cause" in result) return result;
  return columns.map((_, place): Found => {
    const given = result.answer.cells.filter(
      ({ question, value }) => question === place + 1 && isAnswer(value),
    );
    if (given.length === 0) return silenceOf(portion);
    const said = given.map(({ value }) => value).join("; ");
    const value = clip(legible(said), VALUE_CHARACTERS);
    const numbers = given.flatMap(({ sentences }) => sentences).sort((a, b) => a - b);
    const quotations = numbering.cited(numbers).map(({ reading, span }) => plainText(reading.text(span)));
    const note = doubtAbout(value, quotations);
    return { status: note ? "unverified" : "quoted", value, pointers: numbering.pointers(numbers), note };
  });
}

function isAnswer(value: string | null): boolean {
  return value !== null && (!SAYS_NOTHING.test(value) || /\p{L}/u.test(value.replace(/[a-z]/gi, "")));
}

function silenceOf({ isLast, sentences, source }: Portion): Found {
  const empty = { value: "", pointers: [] };
  if (!isLast) return { ...empty, status: "not-read", readTo: sentences.at(-1)?.end };
  const gaps = source.file.flags.filter((flag) => GAPPED.test(flag));
  if (gaps.length === 0) return { ...empty, status: "not-reported" };
  return { ...empty, status: "not-found", note: `Its text may be incomplete (${gaps.join(", ")}).` };
}

function doubtAbout(value: string, quotations: string[]): string | undefined {
  if (quotations.length === 0) return "The model gave no sentence for it.";
  if ([value, ...quotations].some((text) => text.includes(UNREADABLE))) return UNREADABLE_GROUNDS;
  const missing = [...new Set(numbersMissing(value, quotations))];
  return missing.length > 0 ? `The quotation does not have ${series(missing, "or")}.` : undefined;
}

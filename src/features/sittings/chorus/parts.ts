import { z } from "zod";
import { parsePointer } from "../../../base/core/pointer.ts";
import { paragraphs } from "../../../base/core/words.ts";
import type { Piece } from "../../../kernel/agents/calling/context.ts";
import { legible, Reading } from "../../../kernel/disclosure/reading.ts";
import { describeReference, referenceTo } from "../../../kernel/library/citation.ts";
import { turnNumber } from "../../../kernel/record/paths.ts";
import { decisionsAt } from "../engine/decisions.ts";
import { passagesOn } from "../engine/first-passages.ts";
import type { Account } from "../engine/half-page.ts";
import { Page } from "../engine/page.ts";
import { asHeard, faultInLength, type Heard, isPresent, pointerIn } from "../engine/said.ts";
import type { Sitting } from "../engine/sitting.ts";
import { cited, Evidence, isCitable } from "./evidence.ts";
import type { Members, Part } from "./members.ts";

const MOST_WORDS = 400;
const MOST_QUESTIONS = 5;
const PRECEDENTS = { turns: 6, reach: 30, queryCharacters: 2000 };
const QUESTION_MARK = /[?？؟;]["'”’」)*_]*$/;

const dissents = z
  .boolean()
  .describe(
    "Whether you stand against what she proposes or assumes, or against the text that you are shown.",
  );
const Opinion = z.object({ words: z.string(), dissents });
export const Questions = z.object({ questions: z.array(z.string()) });
const Precedents = z.object({
  precedents: z.array(
    z.object({
      report: z.string(),
      sentences: z.array(z.int()).describe("The numbers of the sentences that show it. At least one."),
      reversal: z.boolean().describe("Whether a position was, or is now being, reversed."),
    }),
  ),
  dissents,
});

/** What one voice brought. */
export interface Contribution {
  part: Part;
  heard: Heard;
  dissents: boolean;
  /** Its dissent, or a reversal that it reports, which the half page must show. */
  apart: NonNullable<Account["dissents"]>;
  /** All of it but its introduction, under its name. */
  page: Page;
  /** The same, for a later seat to read. */
  pieces: Piece[];
  /** The passages that it cited by number. */
  sources: string[];
}

export interface Prompting {
  step: string;
  prompt: string;
  material: Piece[];
  scouts?: boolean;
}

/** A voice speaks in the form that its part allows. */
export function hearFrom(members: Members, part: Part, occasion: Prompting): Promise<Contribution> {
  if (part === "precedent") return precedentsFrom(members, occasion);
  // The scout goes out once. When it is asked to sign, it is one voice among the others.
  const scouts = part === "scout" && !occasion.step.startsWith("sign ");
  if (scouts) return opinionFrom(members, part, { ...occasion, scouts });
  return part === "beginner" ? questionsFrom(members, occasion) : opinionFrom(members, part, occasion);
}

/** The scout goes first, since the passages that it finds are shown to later seats. No voice is shown another's words. */
export async function hearApart(
  members: Members,
  parts: Part[],
  occasion: Omit<Prompting, "step">,
): Promise<Contribution[]> {
  const hear = (part: Part): Promise<Contribution> =>
    hearFrom(members, part, { step: `speak ${part}`, ...occasion });
  const scouted = parts.includes("scout") ? [await hear("scout")] : [];
  return [...scouted, ...(await Promise.all(parts.filter((part) => part !== "scout").map(hear)))];
}

export function soFar(contributions: Contribution[]): Piece[] {
  const pieces = contributions.flatMap((contribution) => contribution.pieces);
  return pieces.length > 0 ? ["# What has been said at this sitting\n\n", ...pieces] : [];
}

export function faultInQuestions({ questions }: z.infer<typeof Questions>): string | null {
  const fits = questions.length >= 1 && questions.length <= MOST_QUESTIONS;
  return fits && questions.every(isQuestion)
    ? null
    : `Ask 1 to ${MOST_QUESTIONS} questions, each ending in a question mark.`;
}

export function isQuestion(words: string): boolean {
  return QUESTION_MARK.test(words.replace(/\s*\[S\d[^\]]*\]/g, "").trim());
}

export async function opinionFrom(
  members: Members,
  part: Part,
  { step, ...task }: Prompting,
): Promise<Contribution> {
  const heard = await members.ask(step, part, {
    ...task,
    shape: Opinion,
    say: ({ words }) => words.trim(),
    check: ({ words }) => faultInLength(words, MOST_WORDS),
  });
  const contribution = contributionOf(members, part, heard);
  if (!isPresent(heard)) return contribution;
  contribution.page.excerpt(heard, heard.answer.words);
  const { words, dissents } = heard.answer;
  const apart = dissents ? [{ seat: heard.seat, pointer: pointerIn(heard, words), how: "dissents" }] : [];
  return { ...contribution, dissents, apart };
}

async function questionsFrom(members: Members, { step, ...task }: Prompting): Promise<Contribution> {
  const heard = await members.ask(step, "beginner", {
    ...task,
    shape: Questions,
    say: ({ questions }) => paragraphs(...questions.map((question) => question.trim())),
    check: faultInQuestions,
  });
  const contribution = contributionOf(members, "beginner", heard);
  if (isPresent(heard)) contribution.page.excerpts(heard, heard.answer.questions);
  return contribution;
}

/** Every report must cite sentences by number, and code copies those sentences under it. */
async function precedentsFrom(
  members: Members,
  { step, prompt, material }: Prompting,
): Promise<Contribution> {
  const { sitting } = members;
  const { view } = sitting;
  const decided = (await decisionsAt(sitting)).map(({ words }) => words);
  const passages = await sitting.once("precedents", z.array(z.string()), () =>
    precedentsFor(sitting, decided),
  );
  const evidence = new Evidence(view, passages, (pointer) => isCitable(view, pointer));
  const shown = evidence.pieces.length > 0 ? evidence.pieces : ["Nothing was found.\n\n"];
  const heard = await members.ask(step, "precedent", {
    prompt,
    shape: Precedents,
    holdings: false,
    material: [...material, "# What you may cite\n\n", ...shown],
    say: ({ precedents }) => paragraphs(...precedents.map(({ report }) => report.trim())),
    check(answer) {
      const bare = answer.precedents.findIndex(
        ({ report, sentences }) => !report.trim() || !evidence.wereAllShown(sentences),
      );
      if (bare >= 0)
        return `Precedent ${bare + 1} needs a report and the numbers of sentences that you were shown. Cite it, or leave it out.`;
      return answer.dissents && answer.precedents.length === 0
        ? "You can dissent only on a cited precedent."
        : null;
    },
  });
  const contribution = contributionOf(members, "precedent", heard);
  if (!isPresent(heard)) return contribution;
  const { page, pieces, sources } = contribution;
  const name = heard.seat.name;
  for (const { report, sentences, reversal } of heard.answer.precedents) {
    const pointers = evidence.pointers(sentences);
    page.frame(reversal && "**A reversal:**").excerpt(heard, report);
    page.frame(...pointers.map((pointer) => cited(view, pointer)));
    sources.push(...pointers);
  }
  for (const pointer of new Set(sources)) {
    const heading = `${name} cited ${describeReference(referenceTo(view, pointer))}: `;
    pieces.push(legible(heading), ...Reading.at(view, pointer).quotations(), "\n\n");
  }
  if (heard.answer.precedents.length === 0) {
    page.frame("No precedent was found that could be cited.");
    pieces.push(`${legible(name)} found no precedent that could be cited.\n\n`);
  }
  const { precedents, dissents } = heard.answer;
  const first = precedents.find(({ reversal }) => reversal) ?? (dissents ? precedents[0] : undefined);
  const how = first?.reversal ? "reports a reversal" : "dissents";
  const grounds = evidence.pointers(first?.sentences ?? []).map((pointer) => cited(view, pointer));
  const apart = first ? [{ seat: heard.seat, pointer: pointerIn(heard, first.report), how, grounds }] : [];
  return { ...contribution, dissents, apart };
}

function contributionOf({ sitting: { view } }: Members, part: Part, heard: Heard): Contribution {
  const page = new Page(view).byline(heard);
  return { part, heard, dissents: false, apart: [], page, pieces: asHeard(view, heard), sources: [] };
}

/** The holdings on the matter, and what was decided and said about it before this sitting. */
async function precedentsFor(sitting: Sitting, decided: string[]): Promise<string[]> {
  const { view, search, opening } = sitting;
  const query = sitting.topic.slice(0, PRECEDENTS.queryCharacters);
  const held = sitting.maySee("holdings")
    ? new Set([...(await passagesOn(sitting, query)), ...sitting.scouted])
    : [];
  const asked = parsePointer(opening.topic ?? `turn:${opening.turn}`).id;
  const hits = sitting.maySee("transcript") ? await search.seek(query, "transcript", PRECEDENTS.reach) : [];
  const known = [asked, ...decided.map((pointer) => parsePointer(pointer).id)];
  const said = hits.filter(
    ({ id, pointer }) =>
      !known.includes(id) && turnNumber(id) < turnNumber(opening.turn) && isCitable(view, pointer),
  );
  return [...held, ...decided, ...said.slice(0, PRECEDENTS.turns).map(({ pointer }) => pointer)];
}

import { z } from "zod";
import { paragraphs, series } from "../../../base/core/words.ts";
import { legible, Reading } from "../../../kernel/disclosure/reading.ts";
import { absentFrom, type Bench, findWords, speechesOf, spokeAt } from "./bench.ts";
import { SittingTables } from "./record.ts";
import { wordCount } from "./said.ts";
import type { Question } from "./seat-caller.ts";
import type { Sitting } from "./sitting.ts";
import { type Facts, soundPart } from "./soundness.ts";

const WORDS = { answer: 120, about: 25, settle: 50 };
/** Fields that name a thing, or that code looks up, and so are no prose of the seat's. */
const NOT_PROSE = ["sides", "lens", "heading"];
const POINTER = /\b(?:turn:t\d+|doc:[0-9a-f]{64})(?:#\d+-\d+)?/g;

const Difference = z.object({
  about: z.string(),
  sides: z.array(z.object({ seat: z.string(), words: z.string() })),
});

/** A sitting that an earlier release began may have recorded its synthesis without these. */
const Gist = z.object({
  answer: z.preprocess((given) => given ?? "", z.string()),
  differences: z.preprocess((given) => given ?? [], z.array(Difference)),
  would_settle: z.preprocess((given) => given ?? "", z.string()),
});
export type Gist = z.infer<typeof Gist>;

/**
 * Makes a form's closing question its synthesis: it also asks for the half page, and code checks all that it says of the
 * seats. `answer` tells the seat what this form gives in place of an answer.
 */
export function synthesis<Own extends object>(
  sitting: Sitting,
  bench: Bench,
  answer: string,
  question: Omit<Question<Own & Gist>, "shape" | "vet"> & { shape: z.ZodType<Own> },
): Question<Own & Gist> {
  const { shape, material = [], check, say } = question;
  if (!(shape instanceof z.ZodObject)) throw new Error("A synthesis is an object.");
  return {
    ...question,
    // The wider shape still holds all of `Own`, which zod's types cannot follow.
    shape: z.object({ ...shape.shape, ...Gist.shape }) as unknown as z.ZodType<Own & Gist>,
    material: [...material, requestFor(bench, answer)],
    check: (given) =>
      check?.(given) ??
      (given.answer.trim() && given.would_settle.trim() ? null : "It must fill `answer` and `would_settle`."),
    say: (given) => paragraphs(say?.(given), gistWords(given)),
    vet(given, cite) {
      const facts = factsFor(sitting, bench, cite);
      const faults = tooLong(given);
      const mended = mapProse(given, (text) => {
        const sound = soundPart(text, facts);
        faults.push(...sound.faults);
        return sound.text;
      }) as Own & Gist;
      for (const side of given.differences.flatMap(({ sides }) => sides))
        if (!findWords(sitting.view, bench, side))
          faults.push(
            `In \`differences\`, these are not the words of a seat called ${side.seat}: ${side.words}`,
          );
      return { mended, fault: faults.join("\n") || null };
    },
  };
}

export function gistWords({ answer, differences, would_settle }: Gist): string {
  return paragraphs(
    `In short: ${answer.trim()}`,
    ...differences.map(({ about }) => `They differ: ${about.trim()}`),
    `To settle it: ${would_settle.trim()}`,
  );
}

/** It is code's, and no prompt, so that a library with older prompts gets its half page too. */
function requestFor(bench: Bench, answer: string): string {
  const [spoke, absent] = [spokeAt(bench), absentFrom(bench)].map((seats) =>
    series(seats.map(({ name }) => legible(name))),
  );
  return `\n# The half page

She reads this first, and may read nothing else.

In \`answer\`, within ${WORDS.answer} words: ${answer} Cite the holdings by label for each thing that they bear out, on both sides where they disagree.

In \`differences\`: where the seats differ, the weightiest first, or nothing if they do not. Say what each is \`about\`, within ${WORDS.about} words. For each side, name the \`seat\`, and give one sentence of its \`words\` exactly. Code finds that sentence and copies it.

In \`would_settle\`, within ${WORDS.settle} words: the evidence that would settle what is still open, or why none could.

${spoke ? `Only these spoke: ${spoke}.` : "No other seat spoke."}${absent && ` Absent: ${absent}.`} Give no view to any other seat; code tells her who was absent. Whatever you put in quotation marks must be in that seat's words, or in the passage that you cite.\n\n`;
}

function tooLong({ answer, differences, would_settle }: Gist): string[] {
  const limits: [string, string, number][] = [
    ["answer", answer, WORDS.answer],
    ["would_settle", would_settle, WORDS.settle],
    ...differences.map(({ about }): [string, string, number] => ["about", about, WORDS.about]),
  ];
  return limits
    .filter(([, text, most]) => wordCount(text) > most)
    .map(([field, text, most]) => `\`${field}\` has ${wordCount(text)} words, and may have ${most}.`);
}

function factsFor({ view, opening, topic }: Sitting, bench: Bench, cite: Facts["cite"]): Facts {
  const textAt = (pointer: string): string => Reading.at(view, pointer).text();
  const steps = view.state.of(SittingTables).steps.where("sitting", opening.number);
  const readByCode = JSON.stringify(steps.filter(({ seat }) => !seat).map(({ value }) => value));
  const cited = steps.flatMap(({ speech }) => view.state.turns.get(speech ?? "")?.answer?.citations ?? []);
  const pointers = [
    ...(readByCode.match(POINTER) ?? []),
    ...(readByCode.match(/(?<=")t\d+(?=")/g) ?? []).map((id) => `turn:${id}`),
    ...cited.flatMap((citation) => citation.pointers),
  ];
  return {
    spoke: spokeAt(bench).map((seat) => ({
      ...seat,
      words: speechesOf(view, bench, seat)
        .map((speech) => speech.text())
        .join(" "),
    })),
    absent: absentFrom(bench),
    uncalled: bench.uncalled ?? [],
    read: [topic, ...[...new Set(pointers)].map(textAt)],
    cite,
    textAt,
  };
}

function mapProse(value: unknown, change: (text: string) => string): unknown {
  if (typeof value === "string") return change(value);
  if (Array.isArray(value)) return value.map((item) => mapProse(item, change));
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, field]) => [
      key,
      NOT_PROSE.includes(key) ? field : mapProse(field, change),
    ]),
  );
}

import { z } from "zod";
import { sentencesOf } from "../../../base/core/sentences.ts";
import { bullets, count, hyphenated, paragraphs, series } from "../../../base/core/words.ts";
import { faultInLength, wordCount } from "../engine/said.ts";
import type { Instrument } from "../lenses/lens-file.ts";
import { unquoted } from "./advice.ts";
import type { PrismCast } from "./cast.ts";

const RIVALS = 7;
const HESI_WORDS = 100;
const TAGS = ["witnessed", "told", "inferred", "common knowledge", "guessed"] as const;
const CITATION = /\[S\d[\dS,; –-]*\]/g;
const CHOOSING =
  /\b(?:(?:most|least) (?:likely|plausible|probable|convincing)|likeliest|best|correct) (?:one|reading|interpretation|explanation|of (?:these|the seven))\b|\bI (?:favou?r|prefer|choose)\b/i;

/** The form that a lens's answer must take. */
export interface ReadingForm<Answer = object> {
  shape: z.ZodType<Answer>;
  /** What it must be shown in order to keep the form. */
  given?: string;
  /** Why the answer is out of form, in words for the model. */
  fault(answer: Answer): string | null;
  say(answer: Answer): string;
  /** What code counts in it, as a sentence. */
  tally?(answer: Answer): string;
}

function formOf<Answer extends object>(form: ReadingForm<Answer>): ReadingForm {
  return form;
}

/** For a lens that is no instrument. */
export function prose(leastWords: number): ReadingForm {
  return formOf({
    shape: z.object({ reading: z.string().describe("What you notice, as prose.") }),
    fault: ({ reading }) =>
      wordCount(reading) < leastWords
        ? `It has ${count(wordCount(reading), "word")}, and must have at least ${leastWords}.`
        : null,
    say: ({ reading }) => reading,
  });
}

export const INSTRUMENTS: Record<Instrument, (cast: PrismCast) => ReadingForm> = {
  "toki-lili": ({ "simple-words": list }) =>
    formOf({
      shape: z.object({
        retelling: z.string().describe("The matter, in only the words of your list."),
        could_not_say: z.array(z.string()).describe("Each thing that was lost, in ordinary language."),
      }),
      given: `# Your words\n\n${list.join("; ")}\n\n`,
      fault({ retelling, could_not_say }) {
        const [allowed, used] = [new Set(list.flatMap(wordsIn)), new Set(wordsIn(retelling))];
        const strays = [...used].filter((word) => !allowed.has(word));
        if (strays.length > 0) return `These are not on your list: ${strays.join(", ")}.`;
        if (used.size === 0) return "The retelling is empty.";
        return isFilled(could_not_say) ? null : "Report what could not be said, or that nothing was lost.";
      },
      say: ({ retelling, could_not_say }) =>
        paragraphs(retelling.trim(), "What could not be said:", bulleted(could_not_say)),
    }),

  drosa: () =>
    formOf({
      shape: z.object({
        claims: z.array(
          z.object({
            claim: z.string(),
            tag: z.enum(TAGS),
            overclaims: z.boolean(),
            how: z.string().describe("If it overclaims, which word outruns its ground. Else empty."),
          }),
        ),
      }),
      fault({ claims }) {
        if (!isFilled(claims.map(({ claim }) => claim)))
          return "Tag at least one claim, and leave none empty.";
        const explained = claims.every(({ overclaims, how }) => overclaims === (how.trim() !== ""));
        return explained ? null : "Fill in `how` for each claim that overclaims, and for no other.";
      },
      say: ({ claims }) =>
        bulleted(
          claims.map(({ claim, tag, how }) => `*${tag}:* ${claim}${how.trim() && ` *Overclaims:* ${how}`}`),
        ),
      tally({ claims }) {
        const counts = TAGS.map((tag) => `${claims.filter((claim) => claim.tag === tag).length} ${tag}`);
        const over = claims.filter(({ overclaims }) => overclaims).length;
        return `Of ${count(claims.length, "claim")}: ${series(counts)}. Overclaimed: ${over}.`;
      },
    }),

  vesi: () =>
    formOf({
      shape: z.object({ interpretations: z.array(z.string()).describe(`Exactly ${RIVALS} rivals.`) }),
      fault({ interpretations: all }) {
        if (all.length !== RIVALS)
          return `It has ${all.length}, and must have exactly ${RIVALS} interpretations.`;
        if (!isFilled(all) || new Set(all.map(hyphenated)).size < RIVALS)
          return "Each interpretation must say something that no other does.";
        const [choice] = CHOOSING.exec(unquoted(all.join("\n"))) ?? [];
        return choice ? `It chooses among them ("${choice}"). Favour none.` : null;
      },
      say: ({ interpretations }) =>
        interpretations.map((one, place) => `${place + 1}. ${onOneLine(one)}`).join("\n"),
    }),

  taso: ({ "absence-words": openers }) =>
    formOf({
      shape: z.object({ absences: z.array(z.string()).describe("One sentence each.") }),
      given: `# Your opening words\n\n${openers.join(", ")}\n\n`,
      fault({ absences }) {
        if (absences.length === 0) return "Name at least one absence.";
        const opens = (line: string): boolean =>
          openers.some((word) => `${hyphenated(line)}-`.startsWith(`${hyphenated(word)}-`));
        const stray = absences.findIndex(
          (line) => !opens(line) || sentencesOf(line.replace(CITATION, "")).length > 1,
        );
        return stray < 0
          ? null
          : `Line ${stray + 1} must be one sentence, which begins with ${series(openers, "or")}.`;
      },
      say: ({ absences }) => bulleted(absences),
    }),

  hesi: () =>
    formOf({
      shape: z.object({ reading: z.string().describe(`${HESI_WORDS} words at most.`) }),
      fault: ({ reading }) => faultInLength(reading, HESI_WORDS),
      say: ({ reading }) => reading,
    }),
};

/** A possessive counts as its noun. */
function wordsIn(text: string): string[] {
  const bare = text
    .normalize()
    .replace(CITATION, " ")
    .toLowerCase()
    .replace(/['’]s\b/g, "");
  return bare.match(/[\p{L}\p{M}\p{N}]+(?:['’]\p{L}+)?/gu) ?? [];
}

function isFilled(lines: string[]): boolean {
  return lines.length > 0 && lines.every((line) => line.trim());
}

function bulleted(lines: string[]): string {
  return bullets(lines.map(onOneLine));
}

/** A line break inside an item could pass for one more item than code counted. */
function onOneLine(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

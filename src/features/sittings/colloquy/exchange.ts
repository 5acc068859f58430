import { z } from "zod";
import { sentencesOf } from "../../../base/core/sentences.ts";
import { Numbering } from "../../../kernel/agents/numbering.ts";
import { legible, Reading } from "../../../kernel/disclosure/reading.ts";
import { type Heard, isPresent, pointerIn, type Seat, wordCount } from "../engine/said.ts";
import type { Question } from "../engine/seat-caller.ts";
import type { Sitting } from "../engine/sitting.ts";
import { type Minute, minutesAsHeard, type Stance, wordsOf } from "./minutes.ts";

const MOST_SENTENCES = 4;
const MOST_WORDS_IN_PASSING = 60;
const FOR_ITSELF = "asked for itself";

const Words = z.string().describe("What you say. With nothing to add, a sentence on why, or empty.");
const Opening = z.object({ stance: z.enum(["speaks", "nothing to add"]), words: Words });
const Reply = z.object({
  strongest: z.array(z.int()).describe("The numbers of the other's sentences that you answer."),
  stance: z.enum(["agrees", "differs", "nothing to add"]),
  words: Words,
});

type Speech = { stance: Stance; words: string };

export type Minds = { narrow: Seat; broad: Seat };

/** The two minds speak in turn, and each turn becomes a minute. */
export class Exchange {
  readonly minutes: Minute[] = [];
  private readonly sitting: Sitting;
  readonly minds: Minds;
  /** How many minutes each mind had heard when it last replied. */
  private readonly answered = new Map<string, number>();

  constructor(sitting: Sitting, minds: Minds) {
    this.sitting = sitting;
    this.minds = minds;
  }

  /** It is shown nothing of the other's, so that the quick answer does not set the terms of the slow one. */
  async open(mind: Seat, { alone = false } = {}): Promise<void> {
    const question = { prompt: alone ? "colloquy-alone" : "colloquy-opening", shape: Opening };
    const heard = await this.hear(`opening ${mind.id}`, mind, question, alone);
    await this.minute(mind, alone ? "asked alone" : "opening", heard, { given: [], answers: [] });
  }

  /** No call is made when the other has said nothing new. */
  async reply(mind: Seat, round: number): Promise<void> {
    const { view } = this.sitting;
    const other = this.otherThan(mind);
    const given = wordsOf(this.minutes.slice(this.answered.get(mind.id) ?? 0), other);
    const numbering = new Numbering();
    const shown = given.flatMap((words) => numbering.show("", Reading.at(view, words)).sentences);
    if (shown.length === 0) return;

    const heard = await this.hear(`round ${round} ${mind.id}`, mind, {
      prompt: "colloquy-reply",
      shape: Reply,
      material: [
        "# The minutes so far\n\n",
        ...minutesAsHeard(view, this.minutes),
        `# Round ${round}: the words of ${legible(other.name)} that you have not answered\n`,
        ...numbering.pieces,
      ],
      check({ strongest, stance }) {
        const known = strongest.every((n) => n >= 1 && n <= shown.length);
        const enough = strongest.length > 0 || stance === "nothing to add";
        if (known && enough && strongest.length <= MOST_SENTENCES) return null;
        return `Name the strongest part by 1 to ${MOST_SENTENCES} sentence numbers, from 1 to ${shown.length}.`;
      },
    });
    if (isPresent(heard)) this.answered.set(mind.id, this.minutes.length);
    const answers = isPresent(heard) ? numbering.pointers(heard.answer.strongest) : [];
    await this.minute(mind, `round ${round}`, heard, { given, answers });
  }

  private async minute(
    mind: Seat,
    occasion: string,
    heard: Heard<Speech>,
    about: Pick<Minute, "given" | "answers">,
  ): Promise<void> {
    const other = this.otherThan(mind);
    const stance = isPresent(heard) ? heard.answer.stance : null;
    const { words, stoppedAt } = this.ownWords(heard, other);
    const number = this.minutes.length + 1;
    this.minutes.push({ number, mind, other, occasion, heard, stance, ...about, words, stoppedAt });
    if (stoppedAt && occasion !== FOR_ITSELF) await this.askInstead(other, number, stoppedAt);
  }

  /** An answer ends where it begins to speak for the other. */
  private ownWords(heard: Heard, other: Seat): Pick<Minute, "words" | "stoppedAt"> {
    if (!isPresent(heard) || !heard.speech) return { words: null, stoppedAt: null };
    const reading = Reading.at(this.sitting.view, pointerIn(heard));
    const sentences = reading.sentences();
    const place = sentences.findIndex((span) => speaksFor(other.name, reading.text(span)));
    const [last, stopped] = [sentences[place - 1], sentences[place]];
    if (!stopped) return { words: pointerIn(heard), stoppedAt: null };
    const words = last ? reading.pointer({ start: reading.span.start, end: last.end }) : null;
    return { words, stoppedAt: reading.pointer(stopped) };
  }

  private async askInstead(mind: Seat, minute: number, sentence: string): Promise<void> {
    const { name } = this.otherThan(mind);
    const heard = await this.hear(`after minute ${minute} ${mind.id}`, mind, {
      prompt: "colloquy-for-yourself",
      shape: Opening,
      material: [
        `# What ${legible(name)} said in your name\n\n`,
        ...Reading.at(this.sitting.view, sentence).quotations(),
        "\n\n",
      ],
      // To stop this answer too, and ask the first again, could go on for ever.
      check: ({ words }) =>
        sentencesOf(words).some(({ text }) => speaksFor(name, text))
          ? `It speaks for ${name}. Say only what you think yourself.`
          : null,
    });
    await this.minute(mind, FOR_ITSELF, heard, { given: [sentence], answers: [] });
  }

  /** The broad mind is always waited for: if it fails, the sitting is suspended, and there is no result without it. */
  private hear<Answer extends Speech>(
    step: string,
    mind: Seat,
    question: Question<Answer>,
    needed: boolean = false,
  ): Promise<Heard<Answer>> {
    const asked: Question<Answer> = {
      ...question,
      check: (answer) => faultIn(answer) ?? question.check?.(answer) ?? null,
      say: ({ words }) => words,
    };
    return needed || mind === this.minds.broad
      ? this.sitting.insist(step, mind, asked)
      : this.sitting.ask(step, mind, asked);
  }

  private otherThan(mind: Seat): Seat {
    return mind === this.minds.broad ? this.minds.narrow : this.minds.broad;
  }
}

function faultIn({ stance, words }: Speech): string | null {
  if (stance !== "nothing to add")
    return words.trim() ? null : 'It has no words. Speak, or take the stance "nothing to add".';
  return wordCount(words) > MOST_WORDS_IN_PASSING
    ? `With nothing to add, use ${MOST_WORDS_IN_PASSING} words at most. If you do have something, take another stance.`
    : null;
}

const SAYS =
  "say|argue|answer|reply|respond|object|counter|agree|disagree|concede|tell|add|think|insist|suggest|point out|remind|call|see|ask|want|prefer";
const DOUBT = String.raw`(?<!\b(?:[Ww]hat|[Ww]hether|[Ii]f|[Hh]ow|hope) )`;
const DENIAL = String.raw`(?<!(?:\bnot|\bcannot|\bnever|n['’]t)(?: \w+){0,2} )`;

/**
 * Whether a sentence puts words in the mouth of the mind with this name. To report or dispute what it did say is not
 * that; nor is a question, or a sentence about "the Chorus" of a play. It knows only English.
 */
export function speaksFor(name: string, sentence: string): boolean {
  if (/\?["'”’)]*$/.test(sentence)) return false;
  const other = String.raw`(?<!\p{L}|\b(?:[Tt]he|[Aa]|Greek) )${name.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")}`;
  return [
    String.raw`${DOUBT}${other}(?:['’](?:d|ll)| would| will| might| is going to)(?: \w+ly| no doubt| of course)? (?:${SAYS})\b`,
    String.raw`${other}['’]s (?:answer|view|reply|response|objection) (?:would|will) be\b`,
    String.raw`${other} (?:(?:really|actually|surely) (?:means|meant|thinks|believes)|must (?:mean|have meant)|is trying to say)\b`,
    String.raw`^What ${other} means is\b`,
    String.raw`${DENIAL}\b(?:[Ss]peak(?:ing)? for ${other}\b|[Oo]n behalf of ${other}\b|[Oo]n ${other}['’]s behalf)`,
    String.raw`^${other}:(?! [Yy]our?\b)`,
  ].some((pattern) => new RegExp(pattern, "u").test(sentence.replaceAll("*", "")));
}

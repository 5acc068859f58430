import { z } from "zod";
import { agent } from "../../../base/core/actor.ts";
import { plain } from "../../../base/core/markdown-text.ts";
import { series } from "../../../base/core/words.ts";
import type { NewEvent } from "../../../kernel/record/event.ts";
import type { Outcome } from "../engine/form.ts";
import { Interruption, isOutage } from "../engine/interruption.ts";
import { asHeard, type Heard, isPresent, roleOf } from "../engine/said.ts";
import type { Sitting } from "../engine/sitting.ts";
import { withoutCitations } from "../roundtable/turn.ts";

const LINES = { least: 3, most: 6, characters: 400 };
const Introduced = z.object({ introduction: z.string() });
const HEADING = /^(?:#{1,6} |-{3,}$)/;

export const Lines = z.object({
  lines: z
    .array(z.string())
    .describe(`${LINES.least} to ${LINES.most} lines for your own memory, without dates.`),
});

/**
 * Each voice that spoke adds to its own memory, and to no other. Code supplies the dates. A result that is finished is
 * held up only by an outage, and otherwise says who could not.
 */
export async function remember(sitting: Sitting, outcome: Outcome): Promise<Outcome> {
  const material = [
    "# What was said at this sitting\n\n",
    ...asHeard(sitting.view, ...sitting.proceedings().flatMap(withoutIntroduction)),
  ];
  const question = { prompt: "remember", shape: Lines, material, holdings: false as const, check: faultIn };
  const voices = [...sitting.voices.values()];
  const answers = await Promise.all(
    voices.map((seat) =>
      sitting.ask(`remember ${seat.id}`, seat, question).catch((error: unknown) => {
        if (error instanceof Interruption && error.kind !== "stopped" && !isOutage(error.failure))
          return null;
        throw error;
      }),
    ),
  );
  const said = answers.filter((heard) => heard !== null).filter(isPresent);
  const memories = said.map(
    ({ seat, answer }): NewEvent => ({
      type: "memory.extended",
      voice: seat.id,
      sitting: sitting.opening.number,
      lines: tidy(answer.lines),
      actor: agent(roleOf(seat)),
    }),
  );
  const forgetful = voices
    .filter(({ id }) => !said.some(({ seat }) => seat.id === id))
    .map(({ name }) => plain(name));
  if (forgetful.length > 0)
    outcome.result?.frame(
      `*${series(forgetful)} will not remember this sitting: the call for that failed, or was not made.*`,
    );
  return {
    ...outcome,
    draft(draft, closing) {
      outcome.draft?.(draft, closing);
      draft.add(...memories);
    },
  };
}

/** How a voice introduced itself is not about the matter. It is blanked, so that the rest keeps its place in the speech. */
function withoutIntroduction(heard: Heard): Heard[] {
  if (!isPresent(heard)) return [heard];
  const introduction = Introduced.safeParse(heard.answer).data?.introduction.trim() ?? "";
  const text = heard.text.replace(introduction, " ".repeat(Buffer.byteLength(introduction)));
  return text.trim() ? [{ ...heard, text }] : [];
}

/** Without citation labels, which at a later sitting would stand for other passages. */
export function tidy(lines: string[]): string[] {
  return lines.flatMap((line) => withoutCitations(line).replace(/\s+/g, " ").trim() || []);
}

/** Why these lines cannot go into a memory, in words for the model; null when they can. */
export function faultIn(answer: z.infer<typeof Lines>): string | null {
  const lines = tidy(answer.lines);
  if (lines.length < LINES.least || lines.length > LINES.most)
    return `It has ${lines.length} lines, and must have ${LINES.least} to ${LINES.most}.`;
  if (lines.some((line) => HEADING.test(line)))
    return "Each line must be something to remember, and no heading.";
  return lines.some((line) => line.length > LINES.characters)
    ? `A line may have ${LINES.characters} characters at most.`
    : null;
}

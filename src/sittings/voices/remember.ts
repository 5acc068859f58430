import { z } from "zod";
import { agent } from "../../core/actor.ts";
import type { NewEvent } from "../../record/event.ts";
import { asHeard, isPresent } from "../engine/said.ts";
import { roleOf } from "../engine/seat.ts";
import type { Sitting } from "../engine/sitting.ts";

const LINES = { least: 3, most: 6, characters: 400 };

export const Lines = z.object({
  lines: z
    .array(z.string())
    .describe(`${LINES.least} to ${LINES.most} lines for your own memory, without dates.`),
});

/** Each voice that spoke adds to its own memory, and to no other. Code supplies the dates. */
export async function remember(sitting: Sitting): Promise<NewEvent[]> {
  const material = [
    "# What was said at this sitting\n\n",
    ...asHeard(sitting.view, ...sitting.proceedings()),
  ];
  const answers = await Promise.all(
    [...sitting.voices.values()].map((seat) =>
      sitting.ask(`remember ${seat.id}`, seat, {
        prompt: "remember",
        shape: Lines,
        material,
        holdings: false,
        check: faultIn,
      }),
    ),
  );
  return answers.filter(isPresent).map(({ seat, answer }) => ({
    type: "memory.extended",
    voice: seat.id,
    sitting: sitting.opening.number,
    lines: tidy(answer.lines),
    actor: agent(roleOf(seat)),
  }));
}

export function tidy(lines: string[]): string[] {
  return lines.flatMap((line) => line.replace(/\s+/g, " ").trim() || []);
}

/** Why these lines cannot go into a memory, in words for the model; null when they can. */
export function faultIn(answer: z.infer<typeof Lines>): string | null {
  const lines = tidy(answer.lines);
  if (lines.length < LINES.least || lines.length > LINES.most)
    return `It has ${lines.length} lines, and must have ${LINES.least} to ${LINES.most}.`;
  return lines.some((line) => line.length > LINES.characters)
    ? `A line may have ${LINES.characters} characters at most.`
    : null;
}

import type { Piece } from "../../../kernel/agents/calling/context.ts";
import { legible } from "../../../kernel/disclosure/reading.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { castFileOf } from "../casts.ts";
import { lensSeat, type Seat, voiceSeat } from "../engine/said.ts";
import { type Lens, lensesIn } from "../lenses/lens-file.ts";
import { voiceOf } from "../voices/voice-file.ts";

const BORROWING = "prompts/sittings/prism-living-culture.md";

export function rackOf({ main }: LibraryView): Lens[] {
  return lensesIn(main.rules).filter(({ serves }) => serves.includes("prism"));
}

export function rackShown(view: LibraryView): Piece {
  const lines = rackOf(view).map((lens) => `- ${lens.id}: ${legible(lens.for)}\n`);
  return `# The rack\n\n${lines.join("")}\n`;
}

export function keeperOf({ main: { rules } }: LibraryView): Seat {
  return voiceSeat(voiceOf(rules, castFileOf(rules, "prism").keeper));
}

/** Code adds the terms of borrowing, so that an imported lens is held to them too. */
export function seatFor({ main: { rules } }: LibraryView, lens: Lens): Seat {
  const cast = castFileOf(rules, "prism");
  if (!lens["living-culture"]) return lensSeat(lens, cast.lenses);
  const framework = `${lens.framework}\n\n${rules.prompt(BORROWING)}`;
  return lensSeat({ ...lens, framework }, cast["living-cultures"]);
}

import type { Piece } from "../../../kernel/agents/calling/context.ts";
import { legible } from "../../../kernel/disclosure/reading.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { castFileOf } from "../casts.ts";
import { lensSeat, type Seat, voiceSeat } from "../engine/said.ts";
import { type Lens, lensesFor } from "../lenses/lens-file.ts";

const BORROWING = "prompts/sittings/prism-living-culture.md";

/** The rack is all the lenses that serve the prism. Its keeper is the voice that picks among them. */
export function rackShown(view: LibraryView): Piece {
  const lines = lensesFor(view, "prism").map((lens) => `- ${lens.id}: ${legible(lens.for)}\n`);
  return `# The rack\n\n${lines.join("")}\n`;
}

export function keeperOf(view: LibraryView): Seat {
  return voiceSeat(view, castFileOf(view, "prism").keeper);
}

/** Code adds the rules for borrowing from a living culture, so that an imported lens is held to them too. */
export function seatFor(view: LibraryView, lens: Lens): Seat {
  const cast = castFileOf(view, "prism");
  if (!lens["living-culture"]) return lensSeat(lens, cast.lenses);
  const framework = `${lens.framework}\n\n${view.main.rules.prompt(BORROWING)}`;
  return lensSeat({ ...lens, framework }, cast["living-cultures"]);
}

import { z } from "zod";
import { CarrelError } from "../../base/core/errors.ts";
import { paragraphs } from "../../base/core/words.ts";
import { isVeiled } from "../../kernel/disclosure/personal-turns.ts";
import { bytesFor } from "../../kernel/disclosure/withdrawn.ts";
import { operation } from "../../kernel/operations/operation.ts";
import { sourcesOf, withCitations } from "../conversation/display/citations.ts";
import { SittingTables } from "./engine/record.ts";
import { minutesOf, sittingStands } from "./engine/standing.ts";

/** It is no slash command, whose answer would be a copy that `/withhold` does not follow. */
export const minutes = operation({
  name: "minutes",
  does: "shows the full minutes of a sitting",
  returns: "`{sitting, turn, text}`",
  needs: "reader",
  input: z.object({ sitting: z.coerce.number().int().min(1).describe("its number") }),
  run({ library }, { sitting }) {
    const row = library.state.of(SittingTables).all.get(sitting);
    // The result of an adjourned sitting, or of one from an earlier release, holds all that was said.
    const turn = row && library.state.turns.get(minutesOf(library, row) ?? row.result ?? "");
    if (!turn)
      throw new CarrelError(
        "not-found",
        `There are no minutes of a sitting ${sitting}.`,
        "`carrel say /sittings` lists the sittings, and says which have ended.",
      );
    if (!sittingStands(library, sitting))
      throw new CarrelError(
        "not-allowed",
        `The minutes of sitting ${sitting} are not shown: words that it rests on were withdrawn.`,
        "Convene it again without them.",
      );
    if (isVeiled(library, turn.id))
      throw new CarrelError(
        "not-allowed",
        `Sitting ${sitting} is about a personal matter.`,
        `\`carrel show turn:${turn.id} --personal\` shows its minutes.`,
      );
    const bytes = bytesFor("person", library, `turn:${turn.id}`) ?? Buffer.alloc(0);
    const citations = turn.answer?.citations ?? [];
    const text = paragraphs(withCitations(library, bytes, citations), sourcesOf(library, citations));
    return { sitting, turn: turn.id, text };
  },
  text: ({ text }) => text,
  on: { cli: { usage: "<sitting>" } },
});

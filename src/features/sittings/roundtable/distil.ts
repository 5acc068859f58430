import { z } from "zod";
import { agent } from "../../../base/core/actor.ts";
import { plain } from "../../../base/core/markdown-text.ts";
import { count, hyphenated, series } from "../../../base/core/words.ts";
import { legible } from "../../../kernel/disclosure/reading.ts";
import type { NewEvent } from "../../../kernel/record/event.ts";
import { Page } from "../engine/page.ts";
import { isPresent, officerSeat, pointerIn, roleOf } from "../engine/said.ts";
import { clampedDrifts, hundredths } from "./affinity.ts";
import type { MemoryRules } from "./cast.ts";
import { MemoryKind } from "./record.ts";
import { sidesAsHeard } from "./sides.ts";
import type { Table } from "./table.ts";
import type { Talk } from "./talk.ts";
import { characterCount, talkAsHeard, withoutCitations } from "./turn.ts";

const Distilled = z.object({
  memories: z.array(
    z.object({
      persona: z.string().describe("The id of the persona that is to remember it."),
      type: MemoryKind,
      text: z.string(),
      tags: z.array(z.string()),
      confidence: z.number().describe("From 0 to 1."),
      turn: z.int().describe("The number of the turn whose words are behind it."),
    }),
  ),
  drifts: z.array(z.object({ one: z.string(), other: z.string(), drift: z.number() })),
});
type Memory = z.infer<typeof Distilled>["memories"][number];

/** What the personas take away: the events that keep it, and a line that tells her of it. */
export async function distil(table: Table, talk: Talk): Promise<{ events: NewEvent[]; note: Page }> {
  const { sitting, cast, nameOf } = table;
  const speakers = [...new Set(talk.standing.speakers)];
  const seat = officerSeat("distiller", "The distiller", cast.distiller);
  const heard = await sitting.ask("distil", seat, {
    prompt: "roundtable-distil",
    shape: Distilled,
    holdings: false,
    material: [
      ...sidesAsHeard(table.sides, nameOf),
      ...talkAsHeard(sitting.view, talk.turns),
      legible(`# Who spoke, by id\n\n${speakers.map((id) => `- ${id}: ${nameOf(id)}\n`).join("")}\n`),
      `# Limits\n\nAt most ${cast.memory.most} memories, of at most ${cast.memory.characters} characters each. ` +
        `A drift is from -${cast.affinity["most-drift"]} to ${cast.affinity["most-drift"]}.\n`,
    ],
    check: ({ memories }) =>
      memories.length > cast.memory.most
        ? `It has ${memories.length} memories, and may have ${cast.memory.most} at most.`
        : (memories.map((memory) => faultIn(memory, cast.memory, talk)).find(Boolean) ?? null),
  });
  const note = new Page(sitting.view).heading("Afterwards");
  if (!isPresent(heard)) return { events: [], note: note.speech(heard).frame("Nothing will be remembered.") };

  const origin = { sitting: sitting.opening.number, actor: agent(roleOf(seat)) };
  const memories = heard.answer.memories.flatMap((memory, place): NewEvent[] => {
    const behind = talk.turns[memory.turn - 1];
    if (!behind || !isPresent(behind)) return [];
    const kept = { ...tidy(memory), place: place + 1, pointer: pointerIn(behind) };
    return [{ type: "memory.distilled", ...origin, ...kept }];
  });
  const drifts = clampedDrifts(cast.affinity, speakers, heard.answer.drifts);
  const moved = drifts.map(
    ({ between, drift }) =>
      `${series(between.map((id) => plain(nameOf(id))))} drew ${drift > 0 ? "closer" : "apart"}.`,
  );
  const drifted = drifts.map((drift): NewEvent => ({ type: "affinity.drifted", ...origin, ...drift }));
  note.frame([`The distiller kept ${count(memories.length, "memory", "memories")}.`, ...moved].join(" "));
  return { events: [...memories, ...drifted], note };
}

function tidy({ persona, type, text, tags, confidence }: Memory) {
  return {
    voice: persona,
    kind: type,
    // At a later sitting the same label would stand for another passage.
    text: withoutCitations(text).replace(/\s+/g, " ").trim(),
    // "Soil moisture" and "soil-moisture" must not count as two towards a broad perspective.
    tags: [...new Set(tags.map(hyphenated).filter(Boolean))],
    confidence: hundredths(confidence),
  };
}

function faultIn(memory: Memory, rules: MemoryRules, { turns, standing }: Talk): string | null {
  const speakers = [...new Set(standing.speakers)];
  if (!speakers.includes(memory.persona)) return `A memory's persona must be ${series(speakers, "or")}.`;
  const length = characterCount(memory.text);
  if (length === 0 || length > rules.characters)
    return `A memory has ${length} characters, and must have 1 to ${rules.characters}.`;
  if (memory.confidence < 0 || memory.confidence > 1) return "A confidence must be from 0 to 1.";
  const behind = turns[memory.turn - 1];
  return behind && isPresent(behind) ? null : `Nobody spoke in a turn ${memory.turn}.`;
}

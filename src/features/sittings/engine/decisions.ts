import { z } from "zod";
import { parsePointer } from "../../../base/core/pointer.ts";
import { count, series } from "../../../base/core/words.ts";
import type { Piece } from "../../../kernel/agents/calling/context.ts";
import type { Sources } from "../../../kernel/agents/sources.ts";
import { legible, Reading } from "../../../kernel/disclosure/reading.ts";
import { bytesFor } from "../../../kernel/disclosure/withdrawn.ts";
import type { Sight } from "../../../kernel/library/governance/roles.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { turnNumber } from "../../../kernel/record/paths.ts";
import { termsOf } from "../../../kernel/search/terms.ts";
import { ColloquyTables, type DecisionRow } from "../colloquy/record.ts";
import { type SittingRow, SittingTables } from "./record.ts";
import { DECISIONS_STEP, mayRecallDecision } from "./standing.ts";

/** A decision can bear on a matter and share no word with it, so the `latest` of the rest are shown too. */
const SHOWN = { decisions: 8, latest: 2, bytes: 16_000 };
const QUESTION_BYTES = 1000;

interface Deciding {
  view: LibraryView;
  opening: SittingRow;
  topic: string;
  maySee(sight: Sight): boolean;
  once<Value>(step: string, shape: z.ZodType<Value>, read: () => Value | Promise<Value>): Promise<Value>;
}

/** Her earlier decisions that bear on a sitting's matter, from any conversation. Oldest first. */
export async function decisionsAt(sitting: Deciding): Promise<DecisionRow[]> {
  const earlier = decisionsBefore(sitting);
  if (earlier.length === 0) return [];
  const chosen = await sitting.once(DECISIONS_STEP, z.array(z.string()), () => choose(sitting, earlier));
  return earlier.filter(({ words }) => chosen.includes(words));
}

/** Each in her own words, under a label by which a seat can cite it. */
export async function decisionsShown(sitting: Deciding, sources: Sources): Promise<Piece[]> {
  const { view } = sitting;
  const decisions = await decisionsAt(sitting);
  const pieces = decisions.flatMap(({ sitting: number, words, by, time }): Piece[] => {
    const topic = matterOf(view, number);
    const question = topic && sizeOf(view, topic) <= QUESTION_BYTES ? Reading.at(view, topic) : null;
    return [
      `## Sitting ${number}\n\n`,
      ...(question ? ["The matter: ", ...question.quotations(), "\n\n"] : []),
      `${sources.label(words)} On ${time.slice(0, 10)}, ${legible(by.name)} decided: `,
      ...Reading.at(view, words).quotations(),
      "\n\n",
    ];
  });
  const unshown = bearingOn(sitting, decisionsBefore(sitting))
    .filter(({ words }) => !decisions.some((shown) => shown.words === words))
    .map(({ words }) => parsePointer(words).id);
  if (unshown.length > 0)
    pieces.push(
      `There was no room for ${count(unshown.length, "other decision")} on such matters, the nearest in ${series(unshown.slice(0, SHOWN.decisions))}.\n\n`,
    );
  if (pieces.length === 0) return [];
  return [
    "# What was decided after earlier sittings\n\n",
    "Oldest first. If the matter, or what you advise, would reverse one of these, say so and cite it. Pass over any that is beside the point.\n\n",
    ...pieces,
  ];
}

/** Those that may be shown here, oldest first. */
export function decisionsBefore(sitting: Pick<Deciding, "view" | "opening" | "maySee">): DecisionRow[] {
  const { view, opening } = sitting;
  if (!sitting.maySee("transcript")) return [];
  const { decisions } = view.state.of(ColloquyTables);
  return decisions.all().filter((decision) => {
    const turn = view.state.turns.get(parsePointer(decision.words).id);
    if (!turn || turnNumber(turn.id) > turnNumber(opening.turn)) return false;
    return view.state.stands(turn) && mayRecallDecision(view, decision);
  });
}

function choose(sitting: Deciding, earlier: DecisionRow[]): string[] {
  const bearing = bearingOn(sitting, earlier);
  const latest = earlier.filter((decision) => !bearing.includes(decision)).slice(-SHOWN.latest);
  const chosen: string[] = [];
  let room = SHOWN.bytes;
  for (const { words } of [...bearing, ...latest.reverse()]) {
    const size = sizeOf(sitting.view, words);
    if (size > room || chosen.length === SHOWN.decisions) continue;
    room -= size;
    chosen.push(words);
  }
  return chosen;
}

/**
 * Those that share words with the matter, the nearest first, and then the latest. All that was asked and decided at one
 * sitting counts together, so that a decision never comes without the "No, after all" that followed it.
 */
function bearingOn({ view, topic }: Deciding, earlier: DecisionRow[]): DecisionRow[] {
  const wanted = new Set(termsOf(topic));
  const shared = new Map<number, Set<string>>();
  for (const { sitting, words } of earlier) {
    const texts = [matterOf(view, sitting) ?? [], words].flat().map((at) => Reading.at(view, at).text());
    const terms = termsOf(texts.join(" ")).filter((term) => wanted.has(term));
    shared.set(sitting, new Set([...(shared.get(sitting) ?? []), ...terms]));
  }
  const nearness = ({ sitting }: DecisionRow): number => shared.get(sitting)?.size ?? 0;
  return earlier
    .filter((decision) => nearness(decision) > 0)
    .reverse()
    .sort((a, b) => nearness(b) - nearness(a));
}

function matterOf({ state }: LibraryView, sitting: number): string | null {
  return state.of(SittingTables).all.get(sitting)?.topic ?? null;
}

function sizeOf(view: LibraryView, pointer: string): number {
  return bytesFor("agent", view, pointer)?.length ?? 0;
}

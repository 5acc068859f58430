import { pointerTo } from "../../../base/core/pointer.ts";
import { BYTES_PER_TOKEN } from "../../../kernel/agents/calling/caps.ts";
import type { Part } from "../../../kernel/agents/calling/cast.ts";
import type { Piece } from "../../../kernel/agents/calling/context.ts";
import type { AgentContext } from "../../../kernel/agents/calling/task.ts";
import { leftOut, overflowOf, recentTurns } from "../../../kernel/agents/recall.ts";
import { isVeiled } from "../../../kernel/disclosure/personal-turns.ts";
import { legible, Reading } from "../../../kernel/disclosure/reading.ts";
import { describeReference, referenceTo } from "../../../kernel/library/citation.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { turnNumber } from "../../../kernel/record/paths.ts";
import type { SittingRow } from "./record.ts";
import type { Seat } from "./said.ts";

const HOUSE_RULES = "prompts/sittings/house-rules.md";
const SCOUTING = "prompts/sittings/scouting.md";
const BACKGROUND_TURNS = 4;

/** What never changes comes first, so that a provider can cache it. */
export function promptOf(
  { main: { rules } }: LibraryView,
  seat: Seat,
  task: string,
  scouts: boolean = false,
): { path: string; text: string } {
  const path = `prompts/sittings/${task}.md`;
  const heading = `# Your seat: ${legible(seat.name)}`;
  // A library that has not been upgraded has no such prompt.
  const scouting = scouts && rules.has(SCOUTING) ? rules.prompt(SCOUTING) : "";
  const parts = [rules.prompt(HOUSE_RULES), heading, seat.charter, scouting, rules.prompt(path)];
  return { path, text: `${parts.flatMap((part) => part.trim() || []).join("\n\n")}\n` };
}

function turnsNamedIn(view: LibraryView, topic: string | null): string[] {
  const text = topic ? Reading.at(view, topic).text() : "";
  return text.match(/\bt[1-9]\d*\b/g) ?? [];
}

/** The turns that the topic names, as in "is t12 right?", and the last few of its conversation. Oldest first. */
export function backgroundOf(
  agents: AgentContext,
  { turn, topic }: Pick<SittingRow, "turn" | "topic">,
): string[] {
  const { state } = agents.view;
  const command = state.turns.get(turn);
  const named = state.turns.among(turnsNamedIn(agents.view, topic));
  const recent = command ? recentTurns(agents, command).slice(-BACKGROUND_TURNS) : [];
  const ids = [...named.filter(({ kind }) => kind !== "notice"), ...recent].map(({ id }) => id);
  return [...new Set(ids)]
    .filter((id) => state.turns.get(id)?.withdrawn === null && !isVeiled(agents.view, id))
    .filter((id) => turnNumber(id) < turnNumber(turn) && topic !== pointerTo("turn", id))
    .sort((a, b) => turnNumber(a) - turnNumber(b));
}

/**
 * The raw material: her question and the turns before it, word for word. Every seat reads it, so the turns that she does
 * not name may use only a twentieth of the sitting's budget.
 */
export function materialOf(
  agents: AgentContext,
  part: Part,
  topic: string | null,
  background: string[],
): Piece[] {
  const { view, caller } = agents;
  const turns = view.state.turns.among(background).filter((turn) => view.state.stands(turn));
  const { budgets } = view.main.rules.settings();
  const tokens = Math.min(caller.capacityOf(part).context / 3, budgets.sitting / 20);
  const unnamed = turns.filter(({ id }) => !turnsNamedIn(view, topic).includes(id));
  const overflow = overflowOf(unnamed, tokens * BYTES_PER_TOKEN);
  for (const { id } of overflow)
    caller.tell(
      `There was no room for ${id} in what every seat reads, and the seats were told so. Name it in the question to have it read.`,
    );
  const earlier = turns.flatMap((turn): Piece[] => {
    const pointer = pointerTo("turn", turn.id);
    const words = overflow.includes(turn) ? [leftOut(turn)] : Reading.at(view, pointer).quotations();
    return [`## ${legible(describeReference(referenceTo(view, pointer)))}\n\n`, ...words, "\n\n"];
  });
  return [
    ...(earlier.length > 0 ? ["# What was said before\n\n", ...earlier] : []),
    ...(topic
      ? ["# The matter, in the researcher's words\n\n", ...Reading.at(view, topic).quotations(), "\n\n"]
      : []),
  ];
}

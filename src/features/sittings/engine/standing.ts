import type { z } from "zod";
import { parsePointer } from "../../../base/core/pointer.ts";
import { personalNodes } from "../../../kernel/disclosure/personal.ts";
import { isVeiled } from "../../../kernel/disclosure/personal-turns.ts";
import type { Proceedings } from "../../../kernel/library/proceedings.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import type { Turn } from "../../../kernel/record/rows.ts";
import type { RecordState } from "../../../kernel/record/state.ts";
import { ColloquyTables, type DecisionRow } from "../colloquy/record.ts";
import { ADJOURN_ADVICE, waysOn } from "./abandoned.ts";
import { BACKGROUND_STEP, type SittingRow, SittingTables, stepKey } from "./record.ts";

/** The step that keeps the pointers of the decisions that a sitting was shown. */
export const DECISIONS_STEP = "decisions";

/** False once a turn that the sitting read or said is withheld or deleted. Nothing drawn from it may then be shown. */
export function sittingStands({ state }: LibraryView, number: number): boolean {
  const withdrawn = ["withheld", "deleted"].flatMap((cause) => state.turns.where("withdrawn", cause));
  if (withdrawn.length === 0) return true;
  const read = turnsReadAt(state, number);
  return !withdrawn.some(({ id, sitting }) => sitting === number || read.includes(id));
}

/** Whether what was drawn from a sitting may be brought up here. One about a personal matter stays in its conversation. */
export function mayRecall(view: LibraryView, number: number): boolean {
  if (!mayMention(view, number)) return false;
  const shown = view.state.of(SittingTables).steps.get(stepKey(number, DECISIONS_STEP))?.value;
  const pointers = [shown].flat().filter((pointer) => typeof pointer === "string");
  const { decisions } = view.state.of(ColloquyTables);
  return decisions.among(pointers).every((decision) => mayRecallDecision(view, decision));
}

/** A decision is withheld or personal with its sitting. It is her own, so it outlasts any other that the sitting was shown. */
export function mayRecallDecision(view: LibraryView, { sitting, words }: DecisionRow): boolean {
  const { id } = parsePointer(words);
  const withdrawn = view.state.turns.get(id)?.withdrawn;
  return (
    withdrawn !== "withheld" && withdrawn !== "deleted" && !isVeiled(view, id) && mayMention(view, sitting)
  );
}

function mayMention(view: LibraryView, number: number): boolean {
  if (!sittingStands(view, number)) return false;
  if (personalNodes(view).length === 0) return true;
  const said = view.state.turns.last("sitting", number, 1).map(({ id }) => id);
  return ![...said, ...turnsReadAt(view.state, number)].some((id) => isVeiled(view, id));
}

function turnsReadAt(state: RecordState, number: number): string[] {
  const { turn, topic, facts } = state.of(SittingTables).all.get(number) ?? {};
  const background = state.of(SittingTables).steps.get(stepKey(number, BACKGROUND_STEP))?.value;
  return [turn, /^turn:(t\d+)/.exec(topic ?? "")?.[1], background, facts?.turnsRead]
    .flat()
    .filter((id) => typeof id === "string");
}

export function sittingAt(view: LibraryView, turn: Turn): Proceedings | null {
  const tables = view.state.of(SittingTables);
  const sitting = turn.sitting ? tables.all.get(turn.sitting) : tables.convenedBy(turn.id);
  if (!sitting) return null;
  const { number, silent = false, result, folder } = sitting;
  const steps = tables.steps.where("sitting", number);
  const stands = sittingStands(view, number);
  const minutes = stands ? minutesOf(view, sitting) : null;
  return {
    number,
    silent,
    suspended: sitting.status === "suspended",
    advice: [waysOn(sitting.number), ADJOURN_ADVICE],
    result,
    folder,
    stands,
    minutes,
    steps,
  };
}

/** The turn that holds a sitting's full minutes: the one speech that is its form's, and no seat's. */
export function minutesOf({ state }: LibraryView, { number, form }: SittingRow): string | null {
  const said = state.turns.where("sitting", number);
  return said.find(({ kind, actor }) => kind === "speech" && actor.name === form)?.id ?? null;
}

/** The facts that one form's sittings left, where they fit `shape` and the sitting still stands. Oldest first. */
export function factsOf<Facts extends object>(
  view: LibraryView,
  form: string,
  shape: z.ZodType<Facts>,
): (Facts & { number: number })[] {
  const sittings = view.state.of(SittingTables).all.where("form", form);
  return sittings.flatMap(({ number, facts }) => {
    const { data } = shape.safeParse(facts);
    return data && mayRecall(view, number) ? [{ number, ...data }] : [];
  });
}

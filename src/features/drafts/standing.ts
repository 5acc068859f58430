import type { Item } from "../../kernel/record/rows.ts";
import type { RecordState } from "../../kernel/record/state.ts";
import type { Artifact } from "./record.ts";

export function itemOf(state: RecordState, { artifact }: Artifact): Item | null {
  return state.items.get(`artifact:${artifact}`);
}

export function isRefused(state: RecordState, artifact: Artifact): boolean {
  return itemOf(state, artifact)?.status === "rejected";
}

/** The first withheld turn that it rests on. */
export function withheldUnder(state: RecordState, { sources }: Pick<Artifact, "sources">): string | null {
  return state.turns.among(sources.turns).find(({ withdrawn }) => withdrawn === "withheld")?.id ?? null;
}

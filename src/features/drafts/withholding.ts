import { series } from "../../base/core/words.ts";
import type { Administrator } from "../../kernel/library/administrator.ts";
import type { Library } from "../../kernel/library/library.ts";
import type { Drafting } from "../../kernel/record/drafting.ts";
import { dropItem } from "../review/decide.ts";
import { describeArtifact } from "./artifact-file.ts";
import { artifactsRestingOn, DraftTables } from "./record.ts";
import { itemOf } from "./standing.ts";

/** Drops the waiting artifacts that rest on these turns, and withholds the reviews that quote them. Returns what to say. */
export function withholdArtifacts(
  draft: Drafting,
  library: Library,
  decider: Administrator,
  { turns, reason }: { turns: string[]; reason: string },
): string {
  const { state } = draft;
  const resting = artifactsRestingOn(state, ...turns.map((id) => `turn:${id}`));
  const [dropped, merged]: [string[], string[]] = [[], []];
  for (const artifact of resting) {
    const item = itemOf(state, artifact);
    if (item?.status === "accepted") merged.push(describeArtifact(artifact));
    if (item?.status !== "waiting") continue;
    dropItem(draft, library, decider, item, reason);
    dropped.push(describeArtifact(artifact));
  }
  const reviews = resting
    .flatMap(({ artifact }) => state.of(DraftTables).reviews.where("artifact", artifact))
    .flatMap(({ turn }) => state.turns.where("answers", turn))
    .filter(({ withdrawn }) => !withdrawn);
  for (const turn of new Set(reviews.map(({ id }) => id)))
    draft.add({ type: "turn.withdrawn", turn, cause: "withheld", reason, actor: decider.actor });
  return [
    dropped.length > 0 &&
      `Dropped with it: ${series(dropped)}. The branch of a closed pull request still holds its files.`,
    merged.length > 0 && `Already on main, and staying there: ${series(merged)}.`,
    reviews.length > 0 && "The hostile reviews that quoted it are withheld too.",
  ]
    .filter(Boolean)
    .join(" ");
}

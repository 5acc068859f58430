import { count } from "../../../base/core/words.ts";
import type { Part } from "../../../kernel/agents/calling/cast.ts";
import type { AgentContext } from "../../../kernel/agents/calling/task.ts";
import { disclosed } from "../../../kernel/disclosure/disclose.ts";
import { legible } from "../../../kernel/disclosure/reading.ts";
import { retractedWorks } from "../../../kernel/disclosure/retracted.ts";
import { describeWork } from "../../../kernel/library/citation.ts";
import { type LibraryView, waitingNotice } from "../../../kernel/library/view.ts";
import { hasText, NO_TEXT } from "../../../kernel/library/without-text.ts";

/** A turn must not cost more in a large library, so only a small one is listed. */
const WORKS_LISTED = 30;
const TITLE_CHARACTERS = 70;

/** What a model cannot know by itself: the date, and what the library holds. */
export function today({ view }: AgentContext, part: Part, now: Date): string {
  const date = now.toLocaleDateString("en-GB", { dateStyle: "full", timeZone: "UTC" });
  const held = part.sees.includes("holdings") ? disclosed(view, legible(holdingsOf(view))) : "";
  // No time of day: a run that begins again must make the same request, to have the answer that was paid for.
  return `Today is ${date} (UTC).\n${held}`;
}

function holdingsOf(view: LibraryView): string {
  const { main, only } = view;
  const total = only?.size ?? main.manifest.works.size() - retractedWorks(main).length;
  const opening = only
    ? `She has kept this conversation to ${count(total, "work")}, and no other can be read. What earlier turns or the map say of other works is no evidence here.`
    : `The library holds ${count(total, "work")}.`;
  const works =
    total > WORKS_LISTED
      ? []
      : only
        ? main.manifest.works.among([...only]).map((work) => main.corrected(work))
        : main.works();
  const lines = works
    .map(
      (work) =>
        `- ${describeWork(work, TITLE_CHARACTERS)}${hasText(main, work) ? "" : ` (${NO_TEXT}, so not evidence)`}`,
    )
    .sort();
  return `${[opening, ...lines, waitingNotice(view)].filter(Boolean).join("\n")}\n`;
}

import { clip, plain } from "../../../base/core/markdown-text.ts";
import { paragraphs, series } from "../../../base/core/words.ts";
import { disclosed } from "../../disclosure/disclose.ts";
import { describeRetraction, lostEvidence, type Retraction } from "../../disclosure/retracted.ts";
import { titleOf } from "../../library/manifest.ts";
import type { LibraryView } from "../../library/view.ts";
import { type FiledEdge, shortSeq } from "../../map/filing.ts";

const TITLE_CHARACTERS = 120;

/** Markdown that says of each source when it was retracted, and why. */
export function retractionNotes(view: LibraryView, retractions: Retraction[]): string {
  const notes = retractions.map((retraction) => {
    const title = clip(disclosed(view, titleOf(retraction.work)), TITLE_CHARACTERS);
    const fate = disclosed(view, describeRetraction(retraction));
    return `**This rests on a ${retraction.fate} source.** “${plain(title)}” was ${plain(fate)}`;
  });
  return paragraphs(...notes);
}

/** What she must be told before these edges are merged, as plain text. Null when each has evidence. */
export function lossWarning(view: LibraryView, edges: FiledEdge[]): string | null {
  const lost = edges.filter((edge) => lostEvidence(view, edge));
  if (lost.length === 0) return null;
  const numbers = series(lost.map(({ seq }) => shortSeq(seq)));
  const causes = series([...new Set(lost.flatMap((edge) => lostEvidence(view, edge) ?? []))], "or");
  return lost.length === 1
    ? `Edge ${numbers} has no evidence left: all that it rested on was ${causes}.`
    : `Edges ${numbers} have no evidence left: all that they rested on was ${causes}.`;
}

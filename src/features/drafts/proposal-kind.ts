import { code } from "../../base/core/markdown-text.ts";
import { firstBytes } from "../../base/core/span.ts";
import { paragraphs } from "../../base/core/words.ts";
import { quotable } from "../../kernel/disclosure/withdrawn.ts";
import { retractionNotes } from "../../kernel/proposals/display/retractions.ts";
import type { ItemKind } from "../../kernel/proposals/item-kind.ts";
import { artifactFiles, artifactPath, blockQuoted, describeArtifact } from "./artifact-file.ts";
import { retractionsUnder } from "./citing.ts";
import { DraftTables } from "./record.ts";
import { withheldUnder } from "./standing.ts";

const BYTES_SHOWN = 30_000;

export const ARTIFACT_ITEM: ItemKind = {
  prefix: "artifact",
  files({ state }, id) {
    const proposed = state.of(DraftTables).proposed.get(id);
    return proposed ? artifactFiles(proposed) : [];
  },
  // The governance check fails a head that has the case file without the artifact, or with other bytes.
  isOn: () => true,
  name({ state }, id) {
    const proposed = state.of(DraftTables).proposed.get(id);
    return proposed ? describeArtifact(proposed) : "an artifact";
  },
  text(view, id) {
    const proposed = view.state.of(DraftTables).proposed.get(id);
    if (!proposed) return "This artifact cannot be read.";
    const opening = `This files ${describeArtifact(proposed)} as ${code(artifactPath(proposed))}.`;
    if (withheldUnder(view.state, proposed) || !quotable(view, proposed.from))
      return `${opening} It rests on words that were withdrawn, so it is not shown here.`;
    const page = proposed.page.slice(proposed.page.indexOf("\n# ") + 1).trimEnd();
    const shown = firstBytes(page, BYTES_SHOWN);
    const isCut = shown !== page;
    return paragraphs(
      opening,
      retractionNotes(view, retractionsUnder(view, proposed)),
      blockQuoted(shown),
      isCut && "That is only its start. The file holds it all.",
    );
  },
};

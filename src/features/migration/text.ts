import { plain } from "../../base/core/markdown-text.ts";
import { count, paragraphs, series } from "../../base/core/words.ts";
import type { Comparison } from "./comparison.ts";
import type { MigrationStanding } from "./standing.ts";

const DIFFERENCES_SHOWN = 10;

/** One sentence of plain text. */
export function comparisonSummary({ edges, differences, clean, comparisons }: Comparison): string {
  return differences.length === 0
    ? `Both formats hold the same ${count(edges, "edge")}: ${count(clean, "clean comparison")} in a row, of the ${comparisons} needed.`
    : `The comparison found ${count(differences.length, "difference")}, so the count of clean comparisons starts again.`;
}

export function comparisonText(comparison: Comparison): string {
  const shown = comparison.differences.slice(0, DIFFERENCES_SHOWN);
  return paragraphs(comparisonSummary(comparison), shown.map((message) => `- ${plain(message)}`).join("\n"));
}

/** `command` is how she asks for a migration where she is reading this. */
export function standingText(standing: MigrationStanding, command: string): string {
  const { current, edges, beside, sealed, waiting } = standing;
  const others = standing.installed.filter((id) => id !== current);
  return paragraphs(
    [
      `The map has ${count(edges, "edge")}, and is read from ${current}.`,
      sealed.length > 0 && `The files in ${series(sealed)} are sealed.`,
      beside &&
        `It is also written in ${beside.renderer}. Clean comparisons in a row: ${beside.clean} of ${beside.comparisons}.`,
    ]
      .filter(Boolean)
      .join(" "),
    !waiting &&
      (beside
        ? `\`${command} ${beside.renderer}\` compares the two now, and \`carrel maintain\` does so once a day.`
        : `No migration is under way. It could move to ${others.join(" or ")}; MIGRATION.md says how.`),
  );
}

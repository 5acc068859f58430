import { code, plain } from "../../base/core/markdown-text.ts";
import { count, paragraphs } from "../../base/core/words.ts";
import { sealPaths } from "../../kernel/library/seal.ts";
import type { ItemKind } from "../../kernel/proposals/item-kind.ts";
import { applies, stepFiles } from "./files.ts";
import { MigrationTables, type ProposedStep } from "./record.ts";

export function stepTitle({ step, from, to }: Pick<ProposedStep, "step" | "from" | "to">): string {
  return {
    begin: `Write the map in ${to} beside ${from}`,
    mend: `Bring the ${to} files into line with the map`,
    seal: `Seal ${from}, and read the map from ${to}`,
    abandon: `Abandon the migration to ${to}`,
  }[step];
}

function effectOf(proposed: ProposedStep): string {
  const [from, to] = [code(proposed.from), code(proposed.to)];
  const streak = count(proposed.comparisons, "clean comparison");
  return {
    begin: `If you approve, every edge is also written in ${to}. The map is still read from ${from}, and no edge changes its meaning. After ${streak} in a row, another proposal will ask you to seal the old files.`,
    mend: `The files in ${to} no longer say the same as the map. If you approve, they are written again from it. The map itself does not change.`,
    seal: `The two formats have had ${streak} in a row. If you approve, the map is read and written in ${to} alone. The files in ${from} stay where they are, and ${code(sealPaths(proposed.from).list)} lists their hashes.`,
    abandon: `If you approve, edges are no longer written in ${to}. Its files are removed, or sealed again if they were sealed before. The map stays in ${from}, as it is.`,
  }[proposed.step];
}

/** One step from one format of the map to another. */
export const MIGRATION_ITEM: ItemKind = {
  prefix: "migration",
  follows: "formats",
  files(view, id) {
    const proposed = view.state.of(MigrationTables).steps.get(id);
    return proposed ? stepFiles(view, proposed) : [];
  },
  isOn({ state, main }, id) {
    const proposed = state.of(MigrationTables).steps.get(id);
    const { current, beside } = main.rules.formats();
    if (proposed?.step === "seal") return current === proposed.to;
    return (beside?.proposal === proposed?.migration) !== (proposed?.step === "abandon");
  },
  name({ state }, id) {
    const proposed = state.of(MigrationTables).steps.get(id);
    return proposed ? `a step of the migration to ${proposed.to}` : "";
  },
  text(view, id) {
    const proposed = view.state.of(MigrationTables).steps.get(id);
    const proposal = proposed && view.state.proposals.get(proposed.proposal);
    if (!proposed || !proposal) return "";
    if (proposal.status === "open" && !applies(view, proposed))
      return "The map's format has changed since this was proposed, so it would change nothing.";
    const { proof } = proposed;
    return paragraphs(
      effectOf(proposed),
      proof &&
        `It was tried first on a clone, which the crawl found whole. ${count(proof.edges, "edge")} read back with the same hashes, numbers, times and pointers; ${count(proof.pairs, "golden pair")} passed; and ${count(proof.queries, "query", "queries")} of the map gave the same answers.`,
      `Reason: ${plain(proposal.reason)}`,
    );
  },
};

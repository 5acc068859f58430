import { plain } from "../../base/core/markdown-text.ts";
import { paragraphs } from "../../base/core/words.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import { openProposal } from "../../kernel/proposals/decisions.ts";
import { proposalText, proposalTitle } from "../../kernel/proposals/display/proposal-text.ts";
import type { Decided, OpenProposal } from "./decide.ts";

/** One proposal in full, or the list of the open ones. */
export function proposalsText(
  library: LibraryView,
  open: OpenProposal[],
  number: number | undefined,
): string {
  if (number !== undefined) {
    const proposal = openProposal(library.state, number);
    return paragraphs(
      `# Proposal ${number}: ${plain(proposalTitle(library, proposal))}`,
      proposalText(library, proposal),
    );
  }
  const lines = open.map(
    ({ number: own, title, url }) =>
      `${String(own).padStart(4)}  ${plain(title)}${url ? `\n      ${url}` : ""}`,
  );
  return lines.length === 0
    ? "No proposal is waiting."
    : paragraphs(lines.join("\n"), "Read one with `carrel proposals NUMBER`.");
}

export function decidedText({ number, decided, url }: Decided, done: "Merged" | "Rejected"): string {
  return decided
    ? `${done} proposal ${number}.`
    : `This library's decisions are made on its forge, so proposal ${number} is still open: ${url}`;
}

import { z } from "zod";
import { plain } from "../../base/core/markdown-text.ts";
import { paragraphs } from "../../base/core/words.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import { operation, Reason } from "../../kernel/operations/operation.ts";
import { openProposal } from "../../kernel/proposals/decisions.ts";
import { proposalText, proposalTitle } from "../../kernel/proposals/display/proposal-text.ts";
import { type Decided, leaveOpen, merge, type OpenProposal, openProposals, reject } from "./decide.ts";

const ProposalNumber = z.int().min(1).describe("the proposal");

export const listProposals = operation({
  name: "proposals",
  does: "lists what waits for your decision, or shows one proposal",
  returns: "`{proposals: [{number, kind, title, branch, url}]}`",
  needs: "session",
  input: z.object({ number: ProposalNumber.optional() }),
  async run({ session, library }, { number }) {
    const proposals = await openProposals(session);
    if (number !== undefined) openProposal(library.state, number);
    return { proposals: proposals.filter((proposal) => proposal.number === (number ?? proposal.number)) };
  },
  text: ({ proposals }, { library }, { number }) =>
    number === undefined ? listText(proposals) : fullText(library, number),
  on: { cli: { usage: "[number]" } },
});

export const mergeProposal = operation({
  name: "merge",
  does: "accepts a proposal",
  returns: "`{number, decided, url}`",
  needs: "administrator",
  input: z.object({
    number: ProposalNumber,
    reason: Reason.optional(),
    anyway: z.boolean().optional().describe("accept edges that have no evidence left"),
  }),
  run: ({ session }, { number, reason, anyway }) => merge(session, number, reason, anyway),
  otherwise: ({ session }, { number }) => leaveOpen(session, number),
  text: (decided) => decidedText(decided, "Merged"),
  on: { cli: { usage: "<number> --reason <text> --anyway" } },
});

export const rejectProposal = operation({
  name: "reject",
  does: "refuses a proposal, with a reason",
  returns: "`{number, decided, url}`",
  needs: "administrator",
  input: z.object({ number: ProposalNumber, reason: Reason.default("") }),
  run: ({ session }, { number, reason }) => reject(session, number, reason),
  otherwise: ({ session }, { number, reason }) => reject(session, number, reason),
  text: (decided) => decidedText(decided, "Rejected"),
  on: { cli: { usage: "<number> --reason <text>" } },
});

function fullText(view: LibraryView, number: number): string {
  const proposal = openProposal(view.state, number);
  const heading = `# Proposal ${number}: ${plain(proposalTitle(view, proposal))}`;
  return paragraphs(heading, proposalText(view, proposal));
}

function listText(open: OpenProposal[]): string {
  const lines = open.map(
    ({ number, title, url }) =>
      `${String(number).padStart(4)}  ${plain(title)}${url ? `\n      ${url}` : ""}`,
  );
  return lines.length === 0
    ? "No proposal is waiting."
    : paragraphs(lines.join("\n"), "Read one with `carrel proposals NUMBER`.");
}

function decidedText({ number, decided, url }: Decided, done: "Merged" | "Rejected"): string {
  return decided
    ? `${done} proposal ${number}.`
    : `This library's decisions are made on its forge, so proposal ${number} is still open: ${url}`;
}

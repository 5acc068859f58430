import { z } from "zod";
import { operation, Reason } from "../../kernel/operations/operation.ts";
import { openProposal } from "../../kernel/proposals/decisions.ts";
import { leaveOpen, merge, openProposals, reject } from "./decide.ts";
import { decidedText, proposalsText } from "./text.ts";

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
  text: ({ proposals }, { library }, { number }) => proposalsText(library, proposals, number),
  on: { cli: { usage: "[number]" } },
});

export const mergeProposal = operation({
  name: "merge",
  does: "accepts a proposal",
  returns: "`{number, decided, url}`",
  needs: "administrator",
  input: z.object({ number: ProposalNumber, reason: Reason.optional() }),
  run: ({ session }, { number, reason }) => merge(session, number, reason),
  otherwise: ({ session }, { number }) => leaveOpen(session, number),
  text: (decided) => decidedText(decided, "Merged"),
  on: { cli: { usage: "<number> --reason <text>" } },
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

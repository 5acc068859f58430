import { z } from "zod";
import { plain } from "../../base/core/markdown-text.ts";
import { paragraphs } from "../../base/core/words.ts";
import {
  proposalHeading,
  proposalName,
  proposalTyped,
  typedNumber,
} from "../../kernel/library/proposal-name.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import { operation, Reason } from "../../kernel/operations/operation.ts";
import { openProposal } from "../../kernel/proposals/decisions.ts";
import { proposalText, proposalTitle } from "../../kernel/proposals/display/proposal-text.ts";
import {
  type Decided,
  leaveOpen,
  meantBy,
  merge,
  type OpenProposal,
  openProposals,
  reject,
} from "./decide.ts";

const ProposalNumber = z.int().min(1).describe("the proposal; on a forge, its pull request");

export const listProposals = operation({
  name: "proposals",
  does: "lists what waits for your decision, or shows one proposal",
  returns: "`{proposals: [{number, kind, title, branch, url, pull}]}`",
  needs: "session",
  input: z.object({ number: ProposalNumber.optional() }),
  async run({ session, library }, { number: typed }) {
    const proposals = await openProposals(session);
    const number = typed && openProposal(library, proposalTyped(library, typed)).number;
    return { proposals: proposals.filter((proposal) => proposal.number === (number ?? proposal.number)) };
  },
  text: ({ proposals }, { library }, { number }) =>
    number === undefined ? listText(library, proposals) : fullText(library, proposalTyped(library, number)),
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
  otherwise: async ({ session }, { number }) => leaveOpen(session, await meantBy(session, number)),
  text: (decided, { library }) => decidedText(library, decided, "Merged"),
  on: { cli: { usage: "<number> --reason <text> --anyway" } },
});

export const rejectProposal = operation({
  name: "reject",
  does: "refuses a proposal, with a reason",
  returns: "`{number, decided, url}`",
  needs: "administrator",
  input: z.object({ number: ProposalNumber, reason: Reason.default("") }),
  run: ({ session }, { number, reason }) => reject(session, number, reason),
  otherwise: async ({ session }, { number, reason }) =>
    reject(session, await meantBy(session, number), reason),
  text: (decided, { library }) => decidedText(library, decided, "Rejected"),
  on: { cli: { usage: "<number> --reason <text>" } },
});

function fullText(view: LibraryView, number: number): string {
  const proposal = openProposal(view, number);
  const heading = `# ${proposalHeading(view, number)}: ${plain(proposalTitle(view, proposal))}`;
  return paragraphs(heading, proposalText(view, proposal));
}

function listText(view: LibraryView, open: OpenProposal[]): string {
  const lines = open.map(
    ({ number, title, url }) =>
      `${String(typedNumber(view, number) ?? "new").padStart(4)}  ${plain(title)}${url ? `\n      ${url}` : ""}`,
  );
  return lines.length === 0
    ? "No proposal is waiting."
    : paragraphs(lines.join("\n"), "Read one with `carrel proposals NUMBER`.");
}

function decidedText(
  view: LibraryView,
  { number, decided, url }: Decided,
  done: "Merged" | "Rejected",
): string {
  return decided
    ? `${done} proposal ${number}.`
    : `This library's decisions are made on its forge, so ${proposalName(view, number)} is still open: ${url}`;
}

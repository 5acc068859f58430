import { code, plain } from "../../base/core/markdown-text.ts";
import { count } from "../../base/core/words.ts";
import { fileUrl } from "../../base/forge/address.ts";
import type { Shelf } from "../../kernel/proposals/display/quotation.ts";
import { blobPath, RECORD_BRANCH } from "../../kernel/record/paths.ts";
import type { Turn } from "../../kernel/record/rows.ts";
import type { GrantUse } from "../../kernel/record/tables/grants.ts";
import { describeEnding } from "./run-command.ts";

export function useText({ forge }: Shelf, use: GrantUse): string {
  if (use.type === "command.started") return `Started ${code(use.command)}; its end is not on the record.`;
  const [deed, path] =
    use.type === "draft.written"
      ? [`Wrote version ${use.version} of ${code(use.name)}`, use.path]
      : [`Ran ${code(use.command)}, which ${describeEnding(use.ending, use.code)}`, blobPath(use.output)];
  return `${deed}: ${forge ? `[read it](${fileUrl(forge, RECORD_BRANCH, path)})` : code(`git show ${RECORD_BRANCH}:${path}`)}.`;
}

/** What a role did while it answered, in code's words, so that she need not take the role's. */
export function deedLines(shelf: Shelf, { answers = "" }: Turn): string[] {
  const { grants, amendments, voices } = shelf.state;
  return [
    ...grants.uses.where("turn", answers).map((use) => `Under grant ${use.grant}: ${useText(shelf, use)}`),
    ...voices.adoptions
      .where("turn", answers)
      .map(({ from, lines }) => `Adopted ${count(lines.length, "line")} from the memory of ${from}.`),
    ...voices.notes
      .among([answers])
      .map(({ lines }) => `Added ${count(lines.length, "line")} to its memory.`),
    ...voices.passings
      .where("turn", answers)
      .flatMap(({ by, to }) =>
        by.kind === "agent" ? `Handed the token to ${to}. \`/token\` shows the note.` : [],
      ),
    ...amendments.proposed
      .where("turn", answers)
      .map(({ kind, name, proposal }) => `Proposal ${proposal} asks you for the ${kind} “${plain(name)}”.`),
  ];
}

import { z } from "zod";
import { plain } from "../../base/core/markdown-text.ts";
import { paragraphs } from "../../base/core/words.ts";
import type { Feature } from "../../kernel/feature.ts";
import { proposalName } from "../../kernel/library/proposal-name.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import { operation, Reason } from "../../kernel/operations/operation.ts";
import { UPGRADE_ITEM } from "./proposal-kind.ts";
import { UPGRADE_RECORD } from "./record.ts";
import { heldText, upgradeText } from "./text.ts";
import { type UpgradeResult, upgrade } from "./upgrade.ts";

const upgradeLibrary = operation({
  name: "upgrade",
  does: "proposes this version's prompts, roles, legend and other given files, and keeps your edits",
  returns: "`{status, version, proposal, files: [{path, outcome, conflicts, problem}], dryRun, merged, url}`",
  needs: "session",
  input: z.object({
    dryRun: z.boolean().default(false).describe("say what would change, and change nothing"),
    merge: z.boolean().optional().describe("accept the upgrade at once"),
    take: z
      .array(z.string().min(1))
      .optional()
      .describe("in this file, take this version's side of each conflict; it can be given several times"),
    again: z
      .boolean()
      .optional()
      .describe("propose an upgrade that you refused, or forget an earlier --take"),
    reason: Reason.optional(),
  }),
  run: ({ session }, options) => upgrade(session, options),
  text: (result, { library }) => resultText(library, result),
  on: { cli: { usage: "--dry-run --merge --take <file> --again --reason <text>" } },
});

function resultText(
  view: LibraryView,
  { status, version, proposal, files, dryRun, url }: UpgradeResult,
): string {
  const name = proposal && proposalName(view, proposal);
  if (status === "newer")
    return `No upgrade is due: the library's files come from a later Carrel than this one, ${plain(version)}.`;
  if (status === "refused")
    return `You refused or reverted this upgrade, in ${name}. To have it proposed again, run \`carrel upgrade --again\`.`;
  if (status === "current")
    return paragraphs(
      `No upgrade is due: Carrel ${plain(version)} has nothing more to propose.`,
      heldText(files),
    );
  const decide = url ? `Merge it at ${url}` : `Accept it with \`carrel merge ${proposal}\`.`;
  const next = {
    due: "Run `carrel upgrade` to propose it.",
    proposed: `This waits in ${name}, and nothing changes until it is merged. ${decide}`,
    waiting: `This upgrade already waits in ${name}.${dryRun ? "" : ` ${decide}`}`,
    merged: `Merged as proposal ${proposal}.`,
  }[status];
  return paragraphs(
    upgradeText(version, files),
    dryRun && "This was a dry run, and nothing was changed.",
    next,
  );
}

/** Brings the files that a library was given at its founding up to this version, by a three-way merge. */
export default {
  record: [UPGRADE_RECORD],
  operations: [upgradeLibrary],
  proposalKinds: [UPGRADE_ITEM],
} satisfies Feature;

import { z } from "zod";
import { code, plain } from "../../base/core/markdown-text.ts";
import { count, paragraphs } from "../../base/core/words.ts";
import type { Feature } from "../../kernel/feature.ts";
import { proposalName, proposalNames } from "../../kernel/library/proposal-name.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import { operation, Reason } from "../../kernel/operations/operation.ts";
import { listed } from "../../kernel/proposals/display/holdings-text.ts";
import { rereadText } from "../../kernel/proposals/display/reread-text.ts";
import { type RereadResult, reread } from "./reread.ts";

const rereadFiles = operation({
  name: "reread",
  does: "proposes new access copies, made with today's readers, and shows what changed",
  returns: "`{proposal, files, kept, waiting, quarantined, merged, url}`",
  needs: "session",
  input: z.object({
    work: z
      .string()
      .trim()
      .min(1)
      .optional()
      .describe("its title, DOI or file's name; without it, every work"),
    merge: z.boolean().optional().describe("accept the new copies at once"),
    reason: Reason.optional(),
  }),
  run: ({ session }, options) => reread(session, options),
  text: (result, { library }) => resultText(library, result),
  on: { cli: { usage: "[work] --merge --reason <text>" } },
});

function resultText(view: LibraryView, result: RereadResult): string {
  const { proposal, files, kept, waiting, quarantined, merged, url } = result;
  const decide = url ? `Merge it at ${url}` : `Accept it with \`carrel merge ${proposal}\`.`;
  const next = merged
    ? `Merged as proposal ${proposal}.`
    : `This waits in ${proposal && proposalName(view, proposal)}. ${decide}`;
  const nothing =
    kept.length + waiting.length > 0 ? "Nothing new was proposed." : "Nothing needs a new copy.";
  return paragraphs(
    rereadText(view, files),
    kept.length > 0 && "### Not read again",
    listed(kept.map(({ name, reason }) => `${code(name)}: ${plain(reason)}`)),
    quarantined > 0 && `Quarantine has ${count(quarantined, "file")}, which \`/release\` reads again.`,
    waiting.length > 0 && `An earlier reread waits in ${proposalNames(view, waiting)}.`,
    proposal === null ? nothing : next,
  );
}

/** New access copies for files that an earlier reader may have misread. */
export default { operations: [rereadFiles] } satisfies Feature;

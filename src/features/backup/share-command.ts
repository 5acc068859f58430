import { AlreadyDone, misuse } from "../../base/core/errors.ts";
import { plain } from "../../base/core/markdown-text.ts";
import { bullets, paragraphs } from "../../base/core/words.ts";
import { readAloud } from "../../kernel/disclosure/personal.ts";
import type { Library } from "../../kernel/library/library.ts";
import { shortSeq } from "../../kernel/map/filing.ts";
import type { SlashCommand } from "../../kernel/operations/slash-command.ts";
import { firstTarget } from "../curation/lineage.ts";
import { BackupTables } from "./record.ts";
import { shareableIn } from "./shareable.ts";

export const share: SlashCommand = {
  name: "share",
  takes: "[EDGE|WORK [off] REASON]",
  does: "lets an edge or a note that comes from a conversation go into the reading copy; alone, it lists those that stay out",
  needs: "administrator",
  anyoneMay: /^$/,
  async run({ worker: { library }, argument, administrator }) {
    if (!argument) return stayingOut(library);
    const { actor } = await administrator();
    const [{ of, id, name }, rest] = firstTarget(share, library, argument);
    const reason = rest.replace(/^off\b[,:]?\s*/i, "");
    if (!reason) throw misuse(share, "Say why.");
    const allowed = reason === rest;
    return (draft) => {
      if ((draft.state.of(BackupTables).allowances.get(id)?.allowed ?? false) === allowed)
        throw new AlreadyDone("That is how it stands already.");
      draft.add({ type: "copy.allowed", of, id, allowed, reason, actor });
      return allowed
        ? `From the next sync, ${plain(name)} may go into the reading copy, unless it rests on something withheld or personal.`
        : `You have taken back your leave for ${plain(name)}. It holds from the next sync.`;
    };
  },
};

async function stayingOut(library: Library): Promise<string> {
  const { sources, edges } = (await shareableIn(library)).fromTranscript;
  if (sources.length + edges.length === 0) return "Nothing waits for your leave to go into the reading copy.";
  return paragraphs(
    "These come from your conversations, so they stay out of the reading copy:",
    bullets([
      ...sources.map(({ file }) => plain(file.name)),
      ...edges.map(({ seq, tuple }) => `Edge ${shortSeq(seq)}: ${plain(readAloud(library, tuple))}`),
    ]),
    "To let one go, write `/share`, its number or its file's name, and your reason.",
  );
}

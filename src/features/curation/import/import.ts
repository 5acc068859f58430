import { resolve } from "node:path";
import { z } from "zod";
import { CarrelError } from "../../../base/core/errors.ts";
import { plain } from "../../../base/core/markdown-text.ts";
import { bullets, count, paragraphs } from "../../../base/core/words.ts";
import { proposalName } from "../../../kernel/library/proposal-name.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { operation, Reason } from "../../../kernel/operations/operation.ts";
import { assertPrivate, judgeLandings } from "../../../kernel/operations/session.ts";
import { gather } from "../../holdings/intake/gather.ts";
import { openProposals } from "../../review/decide.ts";
import { type EdgeImport, type ImportedEdgeFile, importEdgeFiles } from "./edge-files.ts";

export type MapImport = EdgeImport & { url: string | null };

export const importEdges = operation({
  name: "map import",
  does: "proposes the edges in v1 or v2 files that were made elsewhere",
  returns: "`{proposal, url, files}`",
  needs: "administrator",
  input: z.object({ paths: z.array(z.string()).describe("files or folders"), reason: Reason }),
  async run({ session, library, administrator, cwd }, { paths, reason }): Promise<MapImport> {
    if (!reason.trim()) throw new CarrelError("usage", "An import needs a reason.", "Give it with --reason.");
    await assertPrivate(session);
    await judgeLandings(session);
    const arrivals = gather(paths.map((path) => resolve(cwd, path)));
    const made = await importEdgeFiles(library, administrator, arrivals, reason.trim());
    // A repeat names the proposal that still waits, and builds its branch if the first run was stopped before that.
    const items = library.state.items.among(made.files.flatMap(({ hash }) => (hash ? `edge:${hash}` : [])));
    const proposal = made.proposal ?? items.find(({ status }) => status === "waiting")?.proposal ?? null;
    const url = (await openProposals(session)).find(({ number }) => number === proposal)?.url ?? null;
    return { proposal, files: made.files, url };
  },
  text: (imported, { library }) => importText(library, imported),
  exit: ({ files }) => (files.every(({ outcome }) => outcome === "refused") ? 2 : 0),
  verbatim: true,
  on: { cli: { usage: "<paths...> --reason <text>" } },
});

function importText(view: LibraryView, { proposal, files, url }: MapImport): string {
  const total = (wanted: ImportedEdgeFile["outcome"]): number =>
    files.filter(({ outcome }) => outcome === wanted).length;
  const notes = (refused: boolean, heading: string): string | false => {
    const noted = files.filter(({ outcome, note }) => note && (outcome === "refused") === refused);
    return (
      noted.length > 0 &&
      `${heading}\n\n${bullets(noted.map(({ name, note }) => `${plain(name)}: ${plain(note ?? "")}.`))}`
    );
  };
  return paragraphs(
    `${count(files.length, "file")}: ${total("proposed")} proposed, ${total("duplicate")} already here, ${total("refused")} refused.`,
    notes(true, "Refused:"),
    notes(false, "To note:"),
    proposal !== null &&
      `They wait in ${proposalName(view, proposal)}. ${url ? `Decide it at ${url}` : `To accept it: \`carrel merge ${proposal}\``}`,
  );
}

import { count } from "../../base/core/words.ts";
import { proposalNames } from "../../kernel/library/proposal-name.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import type { Item } from "../../kernel/record/rows.ts";
import { versionsBehind } from "../holdings/extract/versions.ts";

function rereads({ state }: LibraryView, status: Item["status"]): Item[] {
  return state.items.where("status", status).filter(({ mending }) => mending?.reread);
}

/** The proposal in which a master's new copy waits, by the master's hash. */
export function waitingRereads(view: LibraryView): Map<string | undefined, number> {
  return new Map(rereads(view, "waiting").map(({ mending, proposal }) => [mending?.subject, proposal]));
}

/** Null when today's readers made every copy in force. What she has refused is not due until they change again. */
export function rereadStanding(view: LibraryView): { isDue: boolean; summary: string } | null {
  const { main } = view;
  const outdated = main.manifest.copies
    .all()
    .filter(({ id, extractor }) => versionsBehind(extractor) > 0 && !main.isReplaced(id) && main.source(id));
  if (outdated.length === 0) return null;
  const waiting = waitingRereads(view);
  const refused = new Set(
    rereads(view, "rejected").flatMap(({ mending }) =>
      mending?.reread && versionsBehind(mending.reread.extractor) <= 0 ? mending.subject : [],
    ),
  );
  const proposed = outdated.flatMap(({ master }) => waiting.get(master) ?? []);
  const due = outdated.filter(({ master }) => !waiting.has(master) && !refused.has(master)).length;
  const kept = outdated.length - proposed.length - due;
  const sentences = [
    due > 0 &&
      `A reread is due: an earlier reader made the text of ${count(due, "file")}, and may have misread numbers.`,
    proposed.length > 0 &&
      `The reread of ${count(proposed.length, "file")} waits in ${proposalNames(view, [...new Set(proposed)])}.`,
    kept > 0 && `You refused the reread of ${count(kept, "file")}, so the earlier text is still in use.`,
  ];
  return { isDue: due > 0, summary: sentences.filter(Boolean).join(" ") };
}

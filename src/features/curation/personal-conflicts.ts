import { CARREL } from "../../base/core/actor.ts";
import { plain } from "../../base/core/markdown-text.ts";
import { paragraphs, series } from "../../base/core/words.ts";
import { confirmed, type FindingKind, idIn, reopened } from "../../kernel/library/finding-kind.ts";
import type { Library } from "../../kernel/library/library.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import { shortSeq } from "../../kernel/map/filing.ts";
import { justBefore } from "../../kernel/reconciler/own-comments.ts";
import { isLeftToRaiser } from "../../kernel/reconciler/warnings.ts";
import type { Connection, Worker } from "../../kernel/reconciler/worker.ts";
import { findingKey } from "../../kernel/record/state.ts";
import { personalConflicts } from "./conflicts.ts";
import { CurationTables } from "./record.ts";

const LATEST_SETTLED = 10;

/** It names edges by number alone, so that it can go into a notification. */
function describe({ state }: LibraryView, conflict: number, account: string, edges: string[]): string {
  const numbers = state.edges.among(edges).map(({ seq }) => shortSeq(seq));
  return (
    `The record is at odds with itself on a personal matter, in ${numbers.length === 1 ? "edge" : "edges"} ${series(numbers)}. ` +
    `Only ${plain(account)} can settle it: \`/settle ${conflict} stands\` lets it stand, and \`/settle ${conflict} wrong ${numbers[0]}\` withdraws an edge.`
  );
}

export async function noticeConflicts(library: Library): Promise<void> {
  const heading = {
    subject: "Notice a conflict on a personal matter",
    actor: CARREL,
    reason: "The person whom it concerns must hear of it",
  };
  await library.append(heading, (draft) => {
    const found = personalConflicts(library);
    const known = found.length > 0 ? draft.state.of(CurationTables).conflicts.all() : [];
    const told = known.map(({ account, edges }) => ({ account, edges }));
    for (const { account, edges } of found) {
      if (told.some((old) => old.account === account && edges.every((edge) => old.edges.includes(edge))))
        continue;
      const conflict = told.push({ account, edges });
      draft.add({ type: "conflict.noticed", conflict, account, edges });
      const message = describe(library, conflict, account, edges);
      draft.finding({ kind: PERSONAL_CONFLICT, about: `conflict:${conflict}`, message }, CARREL);
    }
  });
}

/** Each conflict gets an issue that mentions her, and that closes when she has settled it. */
export async function showConflicts({ library }: Worker, { forge }: Connection): Promise<void> {
  const { state, memo } = library;
  const { conflicts } = state.of(CurationTables);
  const toShow = [...conflicts.where("settled", false), ...conflicts.last("settled", true, LATEST_SETTLED)];
  for (const conflict of toShow) {
    const marker = `conflict:${conflict.conflict}`;
    const finding = state.findings.get(findingKey({ kind: PERSONAL_CONFLICT, about: marker }));
    const wanted = conflict.settled ? "over" : "open";
    if (!finding || memo.get(marker)?.value === wanted) continue;
    if (!conflict.settled && isLeftToRaiser(library, finding)) continue;
    const recent = await forge.threadsSince(justBefore(conflict.time));
    const issues = recent.filter((thread) => thread.marker === marker);
    for (const { number } of conflict.settled ? issues.filter(({ open }) => open) : [])
      await forge.editIssue(number, { open: false });
    if (!conflict.settled && issues.length === 0) {
      const text = paragraphs(
        describe(library, conflict.conflict, conflict.account, conflict.edges),
        "To read the edges, run `carrel map read --personal` in a clone. That is recorded.",
      );
      const display = { marker, text, notify: conflict.account };
      await forge.createIssue("A personal matter needs your word", display, []);
    }
    memo.put(marker, { value: wanted });
  }
}

const PERSONAL_CONFLICT = "personal-conflict";

export const CONFLICT_FINDINGS: FindingKind[] = [
  {
    kind: PERSONAL_CONFLICT,
    summary: (_, { message }) => message,
    check: ({ state }, { about }) =>
      state.of(CurationTables).conflicts.get(idIn(about))?.settled
        ? confirmed("She has settled it.")
        : reopened("Only the person whom it concerns can settle it."),
  },
];

import { type Actor, CARREL } from "../../base/core/actor.ts";
import { code, plain } from "../../base/core/markdown-text.ts";
import { pointerTo } from "../../base/core/pointer.ts";
import { disclosed } from "../../kernel/disclosure/disclose.ts";
import { quotable } from "../../kernel/disclosure/withdrawn.ts";
import type { Library } from "../../kernel/library/library.ts";
import { whereToDecide } from "../../kernel/operations/slash-command.ts";
import { opening } from "../conversation/directions.ts";
import { artifactPath, bodyOf, describeArtifact } from "../drafts/artifact-file.ts";
import { isSameText, proposeArtifact } from "../drafts/propose.ts";
import { DraftTables } from "../drafts/record.ts";
import { referencesFor } from "../drafts/references.ts";
import { isRefused } from "../drafts/standing.ts";
import { markdown } from "./formats.ts";
import type { Definition } from "./record.ts";
import { cellAt, tableOf } from "./rows.ts";

export interface Filed {
  proposal: number | null;
  text: string;
}

/** Files the table as the next version of a draft, unless the last says the same. */
export function fileTable(library: Library, table: Definition, actor: Actor): Promise<Filed> {
  const { name, columns, works } = table;
  const reason = `${actor.name} asked for an evidence table`;
  return library.append({ subject: "File an evidence table", actor, reason }, (draft, time): Filed => {
    const { state } = draft;
    const text = disclosed(library, markdown(tableOf(library, table)));
    const versions = state.of(DraftTables).proposed.where("name", name);
    const latest = versions.findLast((one) => one.kind === "draft" && !isRefused(state, one));
    if (latest && isSameText(bodyOf(latest), text))
      return { proposal: null, text: `Nothing has changed since **${describeArtifact(latest)}**.` };

    // A draft is reviewed from the turn that holds its words. This one is kept out of her own conversations.
    const { rules } = library.main;
    const setUp = opening(rules, { template: rules.settings().template, overrides: {} });
    const conversation = state.turns.get(latest?.sources.turns[0] ?? "")?.conversation ?? "";
    const title = `Evidence table ${name}`;
    const home =
      state.conversations.get(conversation)?.title === title
        ? conversation
        : draft.conversation({ title, ...setUp }, actor);
    const turn = draft.turn({ conversation: home, kind: "notice", actor: CARREL, text });
    const cells = works.flatMap((work) => columns.flatMap((column) => cellAt(library, work, column) ?? []));
    const pointers = [...new Set(cells.flatMap((cell) => cell.pointers))];
    const turns = [...new Set([turn, ...[table, ...cells].flatMap((one) => one.turn ?? [])])];
    const standing = pointers.filter((pointer) => quotable(library, pointer));
    const manuscript = {
      name,
      kind: "draft" as const,
      private: false,
      from: pointerTo("turn", turn),
      sources: { pointers, edges: [], turns, artifacts: [] },
      provenance: `An evidence table, asked for by ${plain(actor.name)}.`,
      text,
      references: disclosed(library, referencesFor(library, standing)),
    };
    const filed = proposeArtifact(draft, library, manuscript, { actor, time, reason });
    return {
      proposal: filed.proposal,
      text: `**${describeArtifact(filed)}** will be ${code(artifactPath(filed))} once it is merged. ${whereToDecide(library, filed.proposal)}`,
    };
  });
}

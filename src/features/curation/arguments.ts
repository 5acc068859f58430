import type { Actor } from "../../base/core/actor.ts";
import { CarrelError, misuse } from "../../base/core/errors.ts";
import { code, plain } from "../../base/core/markdown-text.ts";
import { nodeNamed } from "../../kernel/disclosure/personal.ts";
import type { LibraryView } from "../../kernel/library/view.ts";
import { shortSeq } from "../../kernel/map/filing.ts";
import { edgesAndReason, type SlashCommand, splitPhrase } from "../../kernel/operations/slash-command.ts";
import type { ProposedEdge } from "../../kernel/record/rows.ts";
import { conflictOver } from "./conflicts.ts";

/** One edge by its number, and the rest. Null when the argument does not begin with a number. */
export function firstEdge(
  command: Pick<SlashCommand, "name" | "takes">,
  { state }: LibraryView,
  argument: string,
): [ProposedEdge, string] | null {
  const [written] = /^(?:edge\s+)?#?\d{1,9}(?:~\d+)*[,:;]?(?=\s|$)/i.exec(argument) ?? [];
  const [edge] = written ? edgesAndReason(command, state, written).edges : [];
  return edge ? [edge, argument.slice(written?.length).trim()] : null;
}

export function firstNode(command: SlashCommand, view: LibraryView, argument: string): [string, string] {
  const [name, rest] = splitPhrase(argument);
  if (!name) throw misuse(command, "Name the node.");
  const node = nodeNamed(view, name);
  if (node) return [node, rest];
  throw new CarrelError(
    "not-found",
    `There is no node ${code(name)}.`,
    "Put a name of several words in quotes. `/search` finds edges.",
  );
}

/** An edge in an open conflict about a person can be changed only by that person, and not even by an administrator. */
export function assertNoPersonalConflict(view: LibraryView, edges: ProposedEdge[], { name }: Actor): void {
  for (const { hash, seq } of edges) {
    const conflict = conflictOver(view, hash);
    if (conflict && conflict.account.toLowerCase() !== name.toLowerCase()) {
      const remedy = `Only ${plain(conflict.account)} can settle it, with \`/settle ${conflict.conflict}\`.`;
      throw new CarrelError(
        "not-allowed",
        `Edge ${shortSeq(seq)} is part of a conflict on a personal matter.`,
        remedy,
      );
    }
  }
}

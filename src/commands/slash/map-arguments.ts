import type { Command } from "../../conversation/command.ts";
import type { Actor } from "../../core/actor.ts";
import { CarrelError } from "../../core/errors.ts";
import { clip, code, plain } from "../../core/markdown-text.ts";
import { hyphenated, series } from "../../core/words.ts";
import { conflictOver } from "../../library/conflicts.ts";
import type { Work } from "../../library/manifest.ts";
import { nodeNamed } from "../../library/nodes.ts";
import type { LibraryView } from "../../library/view.ts";
import { shortSeq } from "../../map/filing.ts";
import type { ProposedEdge } from "../../record/rows.ts";
import { edgesAndReason, misuse } from "./arguments.ts";

const CANDIDATES_NAMED = 5;

/** The first word, or the first phrase in quotes; and the rest. */
export function splitPhrase(argument: string): [string, string] {
  const [taken = "", quoted, ticked, word] =
    /^\s*(?:["“]([^"”]*)["”]|`([^`]*)`|(\S+))[,:;]?/.exec(argument) ?? [];
  return [quoted ?? ticked ?? word ?? "", argument.slice(taken.length).trim()];
}

/** One edge by its number, and the rest. Null when the argument does not begin with a number. */
export function firstEdge(
  command: Command,
  { state }: LibraryView,
  argument: string,
): [ProposedEdge, string] | null {
  const [written] = /^(?:edge\s+)?#?\d{1,9}(?:~\d+)*[,:;]?(?=\s|$)/i.exec(argument) ?? [];
  const [edge] = written ? edgesAndReason(command, state, written).edges : [];
  return edge ? [edge, argument.slice(written?.length).trim()] : null;
}

export function firstNode(command: Command, view: LibraryView, argument: string): [string, string] {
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

/** A work, withdrawn or not, by an identifier, a file's name, a `doc:` pointer, or words of its title. */
export function workNamed({ main }: LibraryView, written: string): Work {
  const { works, files, copies } = main.manifest;
  const name = written.replace(/^(https?:\/\/(dx\.)?doi\.org\/|doi:|arxiv:)/i, "").toLowerCase();
  const copy = /^doc:([0-9a-f]{8,64})/.exec(name)?.[1];
  const held = copy
    ? files.among(copies.startingWith(copy).map(({ master }) => master))
    : files.all().filter((file) =>
        main
          .namesOf(file)
          .flatMap((one) => [one, one.replace(/\.\w+$/, "")])
          .some((one) => one.toLowerCase() === name),
      );
  const all = works.all().map((work) => main.corrected(work));
  const words = hyphenated(written);
  const tiers = [
    held.flatMap((file) => main.workOf(file) ?? []),
    all.filter(
      ({ doi, arxiv, isbn, ssrn, title }) =>
        [doi, arxiv, isbn, ssrn].some((id) => id?.toLowerCase() === name) || hyphenated(title) === words,
    ),
    all.filter(({ title }) => words !== "" && `-${hyphenated(title)}-`.includes(`-${words}-`)),
  ];
  const found = [...new Map(tiers.find((tier) => tier.length > 0)?.map((work) => [work.id, work])).values()];
  if (found[0] && found.length === 1) return found[0];
  const titles = found.slice(0, CANDIDATES_NAMED).map(({ title }) => `“${plain(clip(title, 80))}”`);
  throw new CarrelError(
    "not-found",
    found.length > 0
      ? `${code(written)} could be ${series(titles, "or")}.`
      : `The library holds no work ${code(written)}.`,
    "Give its DOI, its file's name, or its title in quotes.",
  );
}

/** While the record is at odds about a person, nobody else corrects it, not even an administrator. */
export function assertNotHers(view: LibraryView, edges: ProposedEdge[], { name }: Actor): void {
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

import { CarrelError, misuse } from "../../base/core/errors.ts";
import { padded } from "../../base/core/shards.ts";
import { series } from "../../base/core/words.ts";
import type { AgentContext } from "../agents/calling/task.ts";
import type { Administrator } from "../library/administrator.ts";
import type { LibraryView } from "../library/view.ts";
import { shortSeq } from "../map/filing.ts";
import type { Worker } from "../reconciler/worker.ts";
import type { Drafting } from "../record/drafting.ts";
import type { Conversation, ProposedEdge, Turn } from "../record/rows.ts";
import type { RecordState } from "../record/state.ts";
import type { CommandForm } from "./command-forms.ts";

/** One use of a slash command. */
export interface Invocation {
  worker: Worker;
  turn: Turn;
  conversation: Conversation;
  /** What follows the command's name. */
  argument: string;
  /** What follows each use of this command in the turn, this one included. */
  everyArgument: string[];
  /** Where the argument lies in the turn. */
  pointer: string;
  /** Throws unless an administrator wrote these very words. */
  administrator(): Promise<Administrator>;
  agents(): AgentContext;
}

/**
 * What a command answers, in Markdown. One that changes something returns a function, which drafts the change and
 * returns the answer inside one compare-and-swap. It must throw before it drafts, or not at all.
 */
export type Effect = string | ((draft: Drafting, time: string) => string);

/** An operation that is part of a conversation: her words are recorded as a turn, and its answer as the next. */
export interface SlashCommand extends CommandForm {
  /**
   * The answer when the library is already as the command would leave it; otherwise null, also for an argument that
   * makes no sense. The command then changes nothing, and a button that stands for it records no turn.
   */
  done?(view: LibraryView, argument: string, conversation: Conversation | null): string | null;
  run(invocation: Invocation): Effect | Promise<Effect>;
}

export type CommandTable = readonly SlashCommand[];

const LONGEST_RANGE = 200;
const NUMBERS = /^(?:(?:edges?\s+)?#?\d{1,9}(?:~\d+)*(?:\s?[-–]\s?\d{1,9})?(?:[,:;.]|(?=\s|$))\s*)+/i;

/** The first word, and the rest. */
export function splitFirst(argument: string): [string, string] {
  const [first = ""] = argument.split(/\s/, 1);
  return [first, argument.slice(first.length).trim()];
}

/** Reads `42 45-47 and the reason`. A number named outright must be an edge; a range takes those that it spans. */
export function edgesAndReason(
  command: Pick<SlashCommand, "name" | "takes">,
  state: RecordState,
  argument: string,
): { edges: ProposedEdge[]; reason: string } {
  const numbers = NUMBERS.exec(argument)?.[0];
  if (!numbers) throw misuse(command, "Say which edges, by their numbers.");
  const edges = [...numbers.matchAll(/(\d+)((?:~\d+)*)(?:\s?[-–]\s?(\d+))?/g)].flatMap(
    ([written, first, suffix, last]) => {
      const length = Number(last ?? first) - Number(first) + 1;
      if (length < 1 || length > LONGEST_RANGE)
        throw misuse(command, `${written} is not a range of at most ${LONGEST_RANGE} edges.`);
      const seqs = Array.from({ length }, (_, step) => `${padded(Number(first) + step)}${suffix}`);
      const found = state.edges.among(state.map.shelf.among(seqs).map(({ edge }) => edge));
      if (found.length > 0) return found;
      throw new CarrelError(
        "not-found",
        `There is no edge ${written}, so nothing changed.`,
        "A proposal shows each edge's number.",
      );
    },
  );
  return {
    edges: [...new Map(edges.map((edge) => [edge.hash, edge])).values()],
    reason: argument
      .slice(numbers.length)
      .replace(/^[-–—]\s*/, "")
      .trim(),
  };
}

export function edgeNumbers(edges: ProposedEdge[]): string {
  return `${edges.length === 1 ? "edge" : "edges"} ${series(edges.map(({ seq }) => shortSeq(seq)))}`;
}

/** A notice is written before its proposal has a pull request, so on a forge it leads to the list of them. */
export function whereToDecide({ forge }: LibraryView, proposal: number): string {
  return forge
    ? `[Its pull request](${forge.web}/${forge.owner}/${forge.repo}/pulls) follows in a moment.`
    : `Read it with \`carrel proposals ${proposal}\`, and approve it with \`carrel merge ${proposal}\`.`;
}

/** The first word, or the first phrase in quotes; and the rest. */
export function splitPhrase(argument: string): [string, string] {
  const [taken = "", quoted, ticked, word] =
    /^\s*(?:["“]([^"”]*)["”]|`([^`]*)`|(\S+))[,:;]?/.exec(argument) ?? [];
  return [quoted ?? ticked ?? word ?? "", argument.slice(taken.length).trim()];
}

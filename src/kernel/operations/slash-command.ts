import type { AgentContext } from "../agents/calling/task.ts";
import type { Administrator } from "../library/administrator.ts";
import type { Worker } from "../reconciler/worker.ts";
import type { Drafting } from "../record/drafting.ts";
import type { Conversation, Turn } from "../record/rows.ts";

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
export interface SlashCommand {
  name: string;
  /** What to write after the name, as `/help` shows it. */
  takes: string;
  does: string;
  /** It is refused before it runs, unless an administrator wrote it. Without this, anyone who may write to the library may use it. */
  needs?: "administrator";
  /** The arguments with which it only reads, and is open to all. */
  anyoneMay?: RegExp;
  /** It records only its own answer, so it counts in an edited comment, as a question does. */
  asks?: true;
  run(invocation: Invocation): Effect | Promise<Effect>;
}

export type CommandTable = readonly SlashCommand[];

import type { Actor } from "../../../base/core/actor.ts";
import type { ReviewPost, Thread, Wording } from "../../../base/forge/forge.ts";

/** Something that a person with write access wrote: a comment, part of a review, or the text that opens an issue. */
export interface Post {
  alias: string;
  thread: number;
  comment: number | null;
  actor: Actor;
  /** With a marker for each key, of which there were `removed`. */
  text: string;
  removed: number;
  said: string;
  edited: boolean;
  byAdministrator: boolean;
  /** As the forge gave it. */
  wording: Wording;
  /** The forge cannot show who last wrote it. */
  unproven?: true;
  /** The rest is about reviews. */
  part?: ReviewPost["part"];
  verdict?: ReviewPost["verdict"];
  /** It requests changes, and its review holds no command. */
  objects?: boolean;
  /** The hash of the edge whose file it is on. */
  edge?: string | undefined;
}

/** A thread, with what the forge was asked about it. */
export interface ThreadFacts {
  thread: Thread;
  /** Only an issue that a writer opened is a conversation. Anywhere else, only commands, questions and words to a role are answered. */
  review: boolean;
  proposal: number | null;
}

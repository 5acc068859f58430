import { CARREL } from "../../../base/core/actor.ts";
import { ownWords } from "../../../base/core/mail.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import type { Drafting } from "../../../kernel/record/drafting.ts";
import type { TurnKind } from "../../../kernel/record/events/conversation.ts";
import type { Turn } from "../../../kernel/record/rows.ts";
import { attachedIn } from "../../attachments/links.ts";
import { readDirections } from "../directions.ts";
import { isQuestion } from "../on-a-proposal/question.ts";
import type { NewPosts } from "./new-posts.ts";
import type { Post } from "./post.ts";
import { reviewNotice } from "./reviews.ts";

/** Where words are not answered as a matter of course, these are: a question, a word to Carrel by name, or a file. */
export function asksForAnswer(view: LibraryView, text: string): boolean {
  return hasFile(view, text) || isQuestion(text);
}

function hasFile({ forge }: LibraryView, text: string): boolean {
  return attachedIn(text, forge?.web ?? "").some(({ isPicture }) => !isPicture);
}

export const WHY_NOT = {
  paused: (turn: string) =>
    `Recorded, and not answered, because this conversation is paused. \`/resume\` ends the pause, and \`/retry ${turn}\` has this answered.`,
  closed: (turn: string) =>
    `Recorded, and not answered, because in a closed issue only questions are. \`/retry ${turn}\` has this answered.`,
  edited: (turn: string) =>
    `The edit is recorded, and the earlier answer stands. \`/retry ${turn}\` has the new wording answered.`,
  editedCommand: "The edit is recorded, and nothing was run. To give a command, write it in a new comment.",
  aside:
    "Recorded as an aside, and not answered. To ask Carrel, begin with neither `/aside` nor someone's name.",
  remark: "Recorded, and not answered. Here Carrel answers only questions and commands.",
  bare: "Recorded, and not answered.",
};

/** A post that has just been drafted as a turn. */
interface Taken {
  post: Post;
  conversation: string;
  turn: string;
  kind: TurnKind;
  /** Its earlier wording. */
  known: Turn | null;
  isSuperseded: boolean;
}

/** Words that are owed no response get one line that says why. It is in their own entry, so it is said exactly once. */
export function draftWhyNot(view: LibraryView, draft: Drafting, fetched: NewPosts, taken: Taken): void {
  // The removal of a key is shown under the response, so there must be one.
  const text =
    whyNot(view, fetched, taken) ?? (taken.kind === "aside" && taken.post.removed > 0 && WHY_NOT.bare);
  const { conversation, turn } = taken;
  if (text) draft.turn({ conversation, kind: "notice", actor: CARREL, answers: turn, text });
}

function whyNot(view: LibraryView, { posts, places, members }: NewPosts, taken: Taken): string | null {
  const { post, turn, kind, known, isSuperseded } = taken;
  if (kind === "command") return isSuperseded ? WHY_NOT.editedCommand : null;
  if (kind === "message") return isSuperseded ? WHY_NOT.edited(turn) : null;
  const place = places.get(post.thread);
  const advice = place && reviewNotice(view, place, post);
  if (advice) return advice;
  // A corrected aside has had its line. A remark on a proposal is part of its review, but a file there goes unread.
  if (known?.kind === "aside") return null;
  const isAside = (one: Post): boolean =>
    readDirections(view, ownWords(one.text, one), members).kind === "aside";
  if (!isAside(post) && place?.proposal)
    return hasFile(view, ownWords(post.text, post)) ? WHY_NOT.bare : null;
  if (!isAside(post)) return WHY_NOT.remark;
  // Asides that arrive in a row share a line, so that an outage does not end in a flood.
  const next = posts
    .slice(posts.findIndex(({ alias }) => alias === post.alias) + 1)
    .find(({ thread }) => thread === post.thread);
  return next && !view.state.turnByAlias(next.alias) && isAside(next) ? null : WHY_NOT.aside;
}

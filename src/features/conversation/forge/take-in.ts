import { type Actor, CARREL } from "../../../base/core/actor.ts";
import { ownWords } from "../../../base/core/mail.ts";
import { count } from "../../../base/core/words.ts";
import type { Comment } from "../../../base/forge/forge.ts";
import { chosenModel } from "../../../kernel/library/governance/binding.ts";
import type { Library } from "../../../kernel/library/library.ts";
import { draftRemoval, withoutKeys } from "../../../kernel/library/pasted-secrets.ts";
import { commandsIn } from "../../../kernel/operations/command-lines.ts";
import { commandsOf } from "../../../kernel/operations/derived.ts";
import { draftAdvance } from "../../../kernel/reconciler/agent-context.ts";
import { claim, holds, isClaimed } from "../../../kernel/reconciler/claims.ts";
import { turnShownBy } from "../../../kernel/reconciler/own-comments.ts";
import { owedTurns } from "../../../kernel/reconciler/work.ts";
import type { Connection, Worker } from "../../../kernel/reconciler/worker.ts";
import type { Drafting } from "../../../kernel/record/drafting.ts";
import type { Turn } from "../../../kernel/record/rows.ts";
import { opening, readDirections, readOpening } from "../directions.ts";
import { isQuestion } from "../on-a-proposal/question.ts";
import { fetchNewPosts, latest, type NewPosts } from "./new-posts.ts";
import type { Post, ThreadFacts } from "./post.ts";
import { objectionNote } from "./reviews.ts";
import { displayOf } from "./show-turn.ts";
import { asksForAnswer, draftWhyNot } from "./unanswered.ts";
import { writerNote } from "./writers.ts";

const STILL_ON_THE_FORGE =
  "The page where it was written still shows it: delete it there, and from the edit history.";
const TEMPLATE_LABEL = /^template: ?([a-z0-9-]+)$/;

/** Records what people have written and done on the forge since the cursor, and claims what is owed an answer. */
export async function takeIn(worker: Worker, connection: Connection, sweeping: boolean): Promise<NewPosts> {
  const { library } = worker;
  const { readIn } = library.state.standing.get();
  const fetched = await fetchNewPosts(worker, connection);
  const closers = await whoClosed(worker, connection, fetched);
  const taken = await library.append(
    (posts: Post[] | null) => ({
      subject: posts?.length
        ? `Take in ${count(posts.length, "turn")}`
        : "Take in what has changed on the forge",
      actor:
        posts?.[0] && posts.every(({ actor }) => actor.id === posts[0]?.actor.id) ? posts[0].actor : CARREL,
      reason: "Everything that is said is recorded before any model runs",
    }),
    (draft, time) => {
      // Another worker's reading came first, and may be the newer. This one could undo an edit or a closing.
      if (draft.state.standing.get().readIn !== readIn) return null;
      const opened = new Map<number, string>();
      const posts = fetched.posts.filter((post) => draftPost(worker, draft, time, post, fetched, opened));
      for (const place of fetched.places.values()) draftThread(library, draft, place, opened, closers);
      const shown = fetched.ownComments.flatMap((comment) => postedTurnIn(worker, connection, comment) ?? []);
      // What is only bookkeeping waits for the next entry, unless something has to be put right.
      if (draft.isEmpty && !sweeping && !shown.some(({ stale }) => stale)) return posts;
      draft.add(
        ...shown.map(({ stale: _, ...seen }) => ({ type: "turn.shown" as const, ...seen, actor: CARREL })),
      );
      for (const { thread, proposal } of fetched.places.values()) {
        if (proposal && (draft.state.proposals.get(proposal)?.pull ?? 0) < thread.number) {
          draft.add({ type: "proposal.shown", proposal, pull: thread.number, actor: CARREL });
        }
      }
      const was = draft.state.standing.get().cursor;
      const cursor = {
        threads: latest(was.threads, fetched.cursor.threads),
        comments: latest(was.comments, fetched.cursor.comments),
      };
      if (!draft.isEmpty) draft.add({ type: "forge.read", ...cursor, actor: CARREL });
      return posts;
    },
  );
  if (!taken) return takeIn(worker, connection, sweeping);
  for (const post of taken) await connection.forge.acknowledge(post);
  return fetched;
}

/** `opened` has the conversations that this entry opens, by thread. False when another worker has recorded the post already. */
function draftPost(
  worker: Worker,
  draft: Drafting,
  time: string,
  post: Post,
  fetched: NewPosts,
  opened: Map<number, string>,
): boolean {
  const { library } = worker;
  const { state } = draft;
  const { rules } = library.main;
  const place = fetched.places.get(post.thread);
  const known = state.turnByAlias(post.alias);
  if (!place || (known && !isLaterWording(draft, post, known))) return false;

  const { thread, review, proposal } = place;
  const title = withoutKeys(library, thread.title);
  let conversation = opened.get(thread.number) ?? state.conversationIn(thread.number)?.id;
  const labelled = thread.labels.flatMap((label) => TEMPLATE_LABEL.exec(label)?.[1] ?? [])[0];
  const given = { template: labelled ?? rules.settings().template, overrides: {} };
  const words = ownWords(post.text, post);
  // An edit of the opening text is read for directions as the first wording was, but does not change the set-up.
  const { template, overrides, ...heard } =
    post.comment === null
      ? readOpening(library, words, given, fetched.members)
      : { ...given, ...readDirections(library, words, fetched.members) };
  if (!conversation) {
    const where = review ? { title: "", review: true as const } : { title: title.text };
    const model = chosenModel(undefined, library.machine);
    const setUp = { ...opening(rules, { template, overrides }), model };
    conversation = draft.conversation({ ...where, ...setUp, thread: thread.number }, post.actor);
    opened.set(thread.number, conversation);
  }
  const isAsked = heard.to || (proposal ? isQuestion(words) : asksForAnswer(library, words));
  const kind = review && heard.kind === "message" && !isAsked ? "aside" : heard.kind;
  const { actor, text, said, alias } = post;
  const editable = post.edited || known !== null || undefined;
  const replaces = known?.id;
  // Words that will not be answered set no scope.
  if (kind !== "message" || (known && isSuperseded(draft, known))) delete heard.only;
  const { unproven, edge, verdict } = post;
  const onForge = {
    said,
    alias,
    replaces,
    editable,
    unproven,
    edge,
    verdict,
    ...(thread.isPull && { proposal }),
  };
  const turn = draft.turn({ conversation, ...heard, kind, actor, text, ...onForge });
  for (const note of [writerNote(post), kind === "message" && objectionNote(place, post)])
    if (note) draft.add({ type: "turn.noted", turn, note, actor: CARREL });

  const titleIsNew = opened.has(thread.number) && post.comment === null && post.text !== title.text;
  const removed = post.removed + (titleIsNew ? title.removed : 0);
  const removal = { removed, about: `turn:${turn}`, place: `Turn ${turn}`, turn };
  draftRemoval(draft, { ...removal, remains: STILL_ON_THE_FORGE });
  const superseded = known !== null && isSuperseded(draft, known);
  draftWhyNot(library, draft, fetched, {
    post: { ...post, removed },
    conversation,
    turn,
    kind,
    known,
    isSuperseded: superseded,
  });
  const isNext = !draft.has("turn.claimed") && !owedTurns(state).some((owed) => holds(worker, owed));
  if (kind === "message" && isNext) draftAdvance(worker, draft, time, turn, actor);
  if (kind !== "aside")
    draft.add(
      known && isSuperseded(draft, known) ? { type: "turn.settled", turn } : claim(worker, turn, time),
    );
  if (proposal && post.byAdministrator && !editable) {
    const commands = commandsIn(words, commandsOf(library));
    const stated = commands.some(({ name, argument }) => name === "reason" && argument);
    draft.add({ type: "proposal.remarked", proposal, turn, stated, actor });
  }
  return true;
}

/** A forge may go on listing a post as it was before an edit. The older wording must not replace the newer. */
function isLaterWording({ state }: Drafting, post: Post, known: Turn): boolean {
  const text = Buffer.from(post.text).toString();
  if (Date.parse(post.said) < Date.parse(known.said) || state.texts.text(`turn:${known.id}`) === text)
    return false;
  return (
    post.said !== known.said ||
    !state.turns.where("alias", post.alias).some((turn) => state.texts.text(`turn:${turn.id}`) === text)
  );
}

/** Correcting an old message does not ask it again. Correcting the last one, or one that had no answer yet, does. */
function isSuperseded({ state }: Drafting, known: Turn): boolean {
  const last = state.turns
    .last("conversation", known.conversation, 20)
    .findLast((turn) => turn.actor.kind === "person" && !turn.replaces);
  return known.withdrawn === "withheld" || (known.owed !== "response" && last?.alias !== known.alias);
}

function draftThread(
  library: Library,
  draft: Drafting,
  { thread, review }: ThreadFacts,
  opened: Map<number, string>,
  closers: Map<number, Actor>,
): void {
  const known = draft.state.conversationIn(thread.number);
  const conversation = known?.id ?? opened.get(thread.number);
  const { text: title, removed } = withoutKeys(library, thread.title);
  if (known && !review && known.title !== title) {
    draft.add({ type: "conversation.changed", conversation: known.id, title, actor: CARREL });
    const removal = { removed, about: `title:${known.id}`, place: `The title of ${known.id}` };
    draftRemoval(draft, { ...removal, remains: STILL_ON_THE_FORGE });
  }
  if (review || !conversation || (known?.closed ?? false) === !thread.open) return;
  const actor = closers.get(thread.number) ?? CARREL;
  draft.add({ type: "conversation.changed", conversation, closed: !thread.open, actor });
}

async function whoClosed(
  { library }: Worker,
  { forge, permissions }: Connection,
  fetched: NewPosts,
): Promise<Map<number, Actor>> {
  const closers = new Map<number, Actor>();
  for (const { thread, review } of fetched.places.values()) {
    if (review || (library.state.conversationIn(thread.number)?.closed ?? false) === !thread.open) continue;
    const account = await forge.lastActor(thread.number, thread.open ? "reopened" : "closed");
    if (account) closers.set(thread.number, permissions.actorOf(account));
  }
  return closers;
}

interface PostedTurn {
  turn: string;
  comment: number;
  current: boolean;
  /** The record says that the comment is up to date, and it is not. */
  stale: boolean;
}

/** What the record should learn from one of Carrel's own comments; null when it knows already. */
export function postedTurnIn(worker: Worker, connection: Connection, comment: Comment): PostedTurn | null {
  const { turns, conversations } = worker.library.state;
  // The recorded id comes first, because whoever alters a comment can also take its marker out.
  const [recorded] = turns.last("comment", comment.id, 1);
  const reply = recorded ?? turns.get(turnShownBy(comment) ?? "");
  if (!reply?.answers || conversations.get(reply.conversation)?.thread !== comment.thread) return null;
  if (!recorded && connection.ownComments.find(comment.thread, comment.marker ?? "")?.id !== comment.id)
    return null;
  const current = connection.forge.shows(comment.body, displayOf(worker, connection, reply));
  if (reply.comment === comment.id && reply.unshown === !current) return null;
  const asked = turns.get(reply.answers);
  const stale = !current && !reply.unshown && !(asked?.owed && isClaimed(worker, asked));
  return { turn: reply.id, comment: comment.id, current, stale };
}

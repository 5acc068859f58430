import { CARREL } from "../../../base/core/actor.ts";
import type { Forge } from "../../../base/forge/forge.ts";
import type { Library } from "../../../kernel/library/library.ts";
import type { Round } from "../../../kernel/reconciler/duties.ts";
import { assertNothingLost } from "../../../kernel/reconciler/lost-record.ts";
import { botOf, type Connection, type Worker } from "../../../kernel/reconciler/worker.ts";
import type { Conversation, Turn } from "../../../kernel/record/rows.ts";
import { IGNORED_LABEL } from "./new-posts.ts";
import { type Listed, reviewsPassedOver, tellReaders } from "./readers.ts";
import { aliasOf } from "./reviews.ts";
import { DELETED } from "./show-turn.ts";
import { postedTurnIn, takeIn } from "./take-in.ts";

type Lost = { conversations: Conversation[]; turns: Turn[]; displays: Turn[] };

/**
 * A deletion moves no cursor, so it is found by reading everything. A person's deleted words get a tombstone.
 * A deleted or altered comment of Carrel's is marked to be shown again. Each absence is confirmed twice before it counts.
 */
export async function sweep(worker: Worker, connection: Connection): Promise<Listed> {
  const { library } = worker;
  const { forge, ownComments } = connection;
  const comments = await forge.commentsSince(null);
  await assertNothingLost(library, comments);
  const listed = await forge.threadsSince(null);
  ownComments.note(comments);
  const look = (): Promise<Lost> => findLost(library, forge, { threads: listed, comments });
  let lost = await look();
  if (Object.values(lost).some(({ length }) => length > 0)) lost = await forge.waitOutLag().then(look);

  const heading = {
    subject: "Note what was deleted or altered",
    actor: CARREL,
    reason: "A sweep compared the forge with the record",
  };
  await library.append(heading, (draft) => {
    const { turns } = draft.state;
    for (const { id } of lost.conversations)
      draft.add({ type: "conversation.changed", conversation: id, closed: true });
    for (const { id } of lost.turns)
      if (!turns.get(id)?.withdrawn) draft.add({ type: "turn.withdrawn", turn: id, ...DELETED });
    for (const { id, comment } of lost.displays)
      if (turns.get(id)?.comment === comment)
        draft.add({ type: "turn.shown", turn: id, comment: null, current: false });
    const posted = comments.flatMap((comment) => postedTurnIn(worker, connection, comment) ?? []);
    for (const { stale, ...seen } of posted) if (stale) draft.add({ type: "turn.shown", ...seen });
  });
  const heard = listed.filter(({ labels }) => !labels.includes(IGNORED_LABEL));
  return { threads: heard, comments, reviews: await reviewsPassedOver(worker, connection, heard) };
}

async function findLost(
  library: Library,
  forge: Forge,
  { threads: listed, comments }: Omit<Listed, "reviews">,
): Promise<Lost> {
  const conversations = library.state.conversations.all().filter(({ thread }) => thread !== undefined);
  const threads = new Set(listed.map(({ number }) => number));
  const present = new Set(comments.map(({ id }) => id));
  const isGone = async (id: number): Promise<boolean> =>
    !present.has(id) && (await forge.comment(id)) === null;

  const lost: Lost = { conversations: [], turns: [], displays: [] };
  for (const conversation of conversations) {
    const { thread = 0 } = conversation;
    const turns = library.state.turns.where("conversation", conversation.id);
    const standing = turns.filter((turn) => turn.alias !== undefined && !turn.withdrawn);
    if (!threads.has(thread)) {
      if (standing.length === 0 || (await forge.thread(thread))) continue;
      lost.conversations.push(conversation);
      lost.turns.push(...turns.filter((turn) => !turn.withdrawn));
      continue;
    }
    for (const turn of standing) {
      const id = Number(/^comment:(\d+)$/.exec(turn.alias ?? "")?.[1]);
      if (id && (await isGone(id))) lost.turns.push(turn);
    }
    const reviewed = standing.filter(({ alias = "" }) => /^(review|line):\d+$/.test(alias));
    const reviews = new Set(reviewed.length > 0 ? (await forge.reviews(thread)).map(aliasOf) : []);
    lost.turns.push(...reviewed.filter(({ alias = "" }) => !reviews.has(alias)));
    for (const turn of turns)
      if (turn.comment && !turn.withdrawn && (await isGone(turn.comment))) lost.displays.push(turn);
  }

  return lost;
}

/** The first step of a bot's run. */
export async function readForge(worker: Worker, { sweeping }: Round): Promise<void> {
  const bot = botOf(worker);
  if (!bot) return;
  const swept = sweeping ? await sweep(worker, bot) : { threads: [], comments: [], reviews: [] };
  const fetched = await takeIn(worker, bot, sweeping);
  bot.changed = [...fetched.places.values()];
  for (const { thread } of bot.changed) bot.listed.set(thread.number, thread);
  // The cursor passes a reader who came after the day's last, so a sweep finds her again.
  await tellReaders(worker, bot, {
    threads: [...swept.threads, ...bot.changed.map(({ thread }) => thread)],
    comments: [...swept.comments, ...fetched.comments],
    reviews: [...swept.reviews, ...fetched.reviews],
  });
}

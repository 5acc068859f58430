import { messageOf } from "../../../base/core/errors.ts";
import type { Account, Comment, ReviewPost, Thread } from "../../../base/forge/forge.ts";
import { CLAIM_MS } from "../../../kernel/reconciler/claims.ts";
import { isRecent } from "../../../kernel/reconciler/own-comments.ts";
import type { Connection, Worker } from "../../../kernel/reconciler/worker.ts";
import { byCarrel } from "../../../kernel/record/entry.ts";
import { ReaderTables, type ToldReader } from "../record.ts";
import { aliasOf } from "./reviews.ts";

/** On a public repository, one person can have any number of accounts. */
const MOST_IN_A_DAY = 5;
const DAY_MS = 24 * 3_600_000;
const REASON = "Someone without write access wrote on the forge";
const TEXT =
  "Carrel answers only people with write access to this library, because answers are paid for and kept on its record. Its owner can give you access, or ask for you. You will not be told this again.";

/** Threads that do not keep Carrel out, and comments and reviews from anywhere. */
export interface Listed {
  threads: Thread[];
  comments: Comment[];
  reviews: ReviewPost[];
}

interface Unheard {
  author: Account;
  thread: number;
  comment: number | null;
  part?: ReviewPost["part"];
}

/** Tells each person who may not write why she has no answer: once in the library's life, and with no model. */
export async function tellReaders(worker: Worker, connection: Connection, listed: Listed): Promise<void> {
  const { library } = worker;
  const { forge, permissions } = connection;
  const { told } = library.state.of(ReaderTables);
  const age = ({ time }: ToldReader): number => library.machine.now().getTime() - Date.parse(time);
  const mayTell = ({ id }: Account): boolean =>
    !told.get(String(id)) && told.all().filter((one) => age(one) < DAY_MS).length < MOST_IN_A_DAY;

  for (const { author, ...unheard } of unheardIn(worker, listed)) {
    const { thread } = unheard;
    if (told.get(String(author.id)) || (await permissions.mayWrite(permissions.actorOf(author)))) continue;
    if (!mayTell(author) && !told.get(String(author.id))) {
      worker.progress(
        `Only ${MOST_IN_A_DAY} readers are told in a day. One in #${thread} waits for a later sweep.`,
      );
      break;
    }
    const reader = { account: author.id, thread };
    if (!(await takeOn(worker, reader, () => mayTell(author)))) continue;
    await forge.acknowledge(unheard);
    await post(worker, connection, reader, library.machine.now().toISOString());
  }
  // What a stopped run took on is left to it for as long as a claim would be.
  const isLeft = (one: ToldReader | null): boolean => one?.shown === false && age(one) > CLAIM_MS;
  for (const { account, thread, time } of told.all().filter(isLeft)) {
    if (await takeOn(worker, { account, thread }, () => isLeft(told.get(String(account)))))
      await post(worker, connection, { account, thread }, time, true);
  }
}

/** Reviews cost a request for each pull request, so a sweep reads them only if the day's limit may have kept a reader waiting. */
export async function reviewsPassedOver(
  { library }: Worker,
  { forge }: Connection,
  threads: Thread[],
): Promise<ReviewPost[]> {
  const told = library.state.of(ReaderTables).told.all();
  if (told.filter(({ time }) => isRecent(library, time)).length < MOST_IN_A_DAY) return [];
  const reviews: ReviewPost[] = [];
  for (const { number, isPull, updatedAt } of threads)
    if (isPull && isRecent(library, updatedAt)) reviews.push(...(await forge.reviews(number)));
  return reviews;
}

type Reader = Pick<ToldReader, "account" | "thread">;

/** Recent posts by people, which did not become turns. */
function unheardIn({ library }: Worker, { threads, comments, reviews }: Listed): Unheard[] {
  const places = new Set(threads.map(({ number }) => number));
  const issues = threads.filter(({ isPull }) => !isPull);
  return [
    ...issues.map((thread) => ({
      ...thread,
      thread: thread.number,
      comment: null,
      alias: `thread:${thread.number}`,
    })),
    ...comments.map((comment) => ({ ...comment, comment: comment.id, alias: `comment:${comment.id}` })),
    ...reviews
      .filter(({ body }) => body.trim())
      .map((one) => ({ ...one, comment: one.id, alias: aliasOf(one) })),
  ].filter(
    ({ author, thread, alias, createdAt }) =>
      !author.bot &&
      // Gitea's own accounts, such as the one that stands for a deleted person, have negative ids.
      author.id > 0 &&
      places.has(thread) &&
      isRecent(library, createdAt) &&
      !library.state.turnByAlias(alias),
  );
}

/** The record decides which of several workers posts. */
function takeOn({ library }: Worker, reader: Reader, isDue: () => boolean): Promise<boolean> {
  return library.append(byCarrel("Tell a reader why there is no answer", REASON), (draft) => {
    if (isDue()) draft.add({ type: "reader.told", ...reader, shown: false });
    return !draft.isEmpty;
  });
}

/** A failure holds up nobody's answer, and a second one ends the matter: the thread may be locked or gone. */
async function post(
  { library, progress }: Worker,
  { ownComments }: Connection,
  reader: Reader,
  since: string,
  isLastTry = false,
): Promise<void> {
  const display = { marker: `reader:${reader.account}`, text: TEXT };
  try {
    await ownComments.put(
      reader.thread,
      display,
      await ownComments.lookFor(reader.thread, display.marker, since),
    );
  } catch (error) {
    progress(`A reader in #${reader.thread} was not told why there is no answer: ${messageOf(error)}`);
    if (!isLastTry) return;
  }
  await library.append(byCarrel("Note that a reader was told", REASON), (draft) =>
    draft.add({ type: "reader.told", ...reader, shown: true }),
  );
}

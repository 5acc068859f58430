import { z } from "zod";
import type { Connection } from "./connection.ts";
import type { Account, Wording, Writer } from "./forge.ts";
import { firstWordings } from "./gitea-feed.ts";
import { ApiUser, accountOf, sameLogin } from "./responses.ts";
import type { Witness } from "./witness.ts";

/**
 * Gitea's API names no editor, and its times cannot tell an edit within the first second. So words are someone's if
 * a webhook says so, if the feed has them as they were posted, or if nobody else could have edited them.
 */
export async function giteaWriters(
  connection: Connection,
  witness: Witness | undefined,
  posts: Wording[],
): Promise<(Writer | null)[]> {
  const { transport, dialect } = connection;
  const self = await connection.self();
  const writers = new Map<Wording, Writer>();
  const unsettled = (): Wording[] => posts.filter((post) => !writers.has(post));
  const isUntouched = (post: Wording): boolean => post.createdAt === post.updatedAt;
  const credit = (isHers: (post: Wording) => boolean): void => {
    for (const post of unsettled().filter(isHers))
      writers.set(post, { account: post.author, edited: !isUntouched(post) });
  };
  const askWitness = (): void => {
    for (const post of unsettled()) {
      const seen = witness?.of(post);
      if (!seen) continue;
      const edited = seen.edited && (seen.sender.id !== post.author.id || !isUntouched(post));
      writers.set(post, { account: accountOf(seen.sender, self), edited });
    }
  };

  // An edit changes how a review's summary is shown, and not what the API gives.
  credit(({ part }) => part === "review");
  askWitness();

  const comments = unsettled().filter((post) => post.part !== "thread" && isUntouched(post));
  const since = comments.reduce((first, { createdAt }) => Math.min(first, Date.parse(createdAt)), Infinity);
  const feed = comments.length > 0 ? await firstWordings(transport, dialect.fullPage, since) : null;
  const first = (post: Wording): string | undefined =>
    comments.includes(post) ? feed?.get(post.id) : undefined;
  credit((post) => first(post) === post.body);

  await witness?.waitFor(unsettled());
  askWitness();

  const agrees = (post: Wording): boolean => post.body.startsWith((first(post) ?? "").replace(/…$/, ""));
  // No webhook has a line comment's words, but one would have told of an edit.
  credit(
    (post) => post.part === "line" && isUntouched(post) && agrees(post) && !!witness?.wasListening(post),
  );

  if (unsettled().length > 0) {
    const only = await soleWriter(connection);
    credit(({ author }) => author.id === only?.id);
  }
  return posts.map((post) => writers.get(post) ?? null);
}

/** In a person's repository, the possible assignees are exactly those who may write. */
export async function soleWriter({ transport, self }: Connection): Promise<Account | null> {
  const [me, path] = [await self(), `${transport.repo}/assignees`];
  const all = await transport.send({ doing: "look up who may write", path, shape: z.array(ApiUser) });
  const [one, another] = all.filter(({ login }) => !sameLogin(login, me));
  return one && !another ? accountOf(one, me) : null;
}

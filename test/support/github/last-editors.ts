import { z } from "zod";
import type { Incoming } from "./api.ts";
import type { Reply } from "./faults.ts";
import type { Edit, Issue, Post } from "./model.ts";
import type { Json } from "./shapes-accounts.ts";
import type { World } from "./world.ts";

const Query = z.object({ variables: z.object({ ids: z.array(z.string()).max(100) }) });

function actorOf({ by }: Edit): Json | null {
  return by.deleted ? null : { login: by.login, ...(by.type === "User" && { databaseId: by.id }) };
}

function nodeOf(post: Post | Issue): Json {
  const { body, edit } = post;
  const comment = { body, lastEditedAt: edit?.at ?? null, editor: edit ? actorOf(edit) : null };
  if (!("title" in post)) return comment;
  const nodes = post.renaming ? [{ createdAt: post.renaming.at, actor: actorOf(post.renaming) }] : [];
  return { ...comment, title: post.title, timelineItems: { nodes } };
}

/** Says who last edited some posts. */
export function lastEditors(world: World, { token, bytes }: Incoming): Reply {
  const credential = world.credential(token);
  if (credential === null) return { status: 401, body: { message: "Bad credentials" } };
  const { ids } = Query.parse(JSON.parse(bytes.toString())).variables;
  world.queries.push(ids);
  const posts = world.repos
    .filter((repo) => repo.accessOf(credential) !== "none")
    .flatMap(({ issues, comments, reviews }) => [
      ...issues,
      ...comments,
      ...reviews.flatMap((review) => [review, ...review.lines]),
    ]);
  const nodes = ids.map((node) => {
    const id = Number(Buffer.from(node.replace(/^[A-Z]+_/, ""), "base64url").toString());
    const post = posts.find((one) => one.id === id);
    return post ? nodeOf(post) : null;
  });
  return { status: 200, body: { data: { nodes } } };
}

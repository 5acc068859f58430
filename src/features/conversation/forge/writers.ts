import type { Connection } from "../../../kernel/reconciler/worker.ts";
import type { Post } from "./post.ts";

/** Gives each post to whoever last wrote it. Where the forge cannot show that, it keeps its author's name, unproven. */
export async function byLastWriters({ forge, permissions }: Connection, posts: Post[]): Promise<Post[]> {
  const writers = posts.length > 0 ? await forge.writersOf(posts.map(({ wording }) => wording)) : [];
  const credited: Post[] = [];
  for (const [at, post] of posts.entries()) {
    const writer = writers[at];
    const actor = writer && permissions.actorOf(writer.account);
    if (!writer || !actor || !(await permissions.mayWrite(actor))) {
      credited.push({ ...post, edited: true, unproven: true, byAdministrator: false });
      continue;
    }
    const isOpening = post.wording.part === "thread";
    credited.push({
      ...post,
      actor,
      said: isOpening || writer.edited ? post.said : post.wording.createdAt,
      edited: isOpening || writer.edited,
      byAdministrator: !isOpening && (await permissions.administrator(actor)) !== null,
    });
  }
  return credited;
}

/** What she is told when a post is not taken as its author's own. */
export function writerNote({ unproven, actor, wording: { author } }: Post): string | null {
  if (unproven)
    return `The forge cannot show who last wrote these words, and any writer can edit them. So they carry no authority, and are not evidence for an edge. To have them count, write them in a new comment.`;
  return actor.name === author.login
    ? null
    : `${actor.name} last edited this post of ${author.login}'s, so its words are recorded as ${actor.name}'s.`;
}

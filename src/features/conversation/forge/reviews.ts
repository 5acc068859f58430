import { paragraphs } from "../../../base/core/words.ts";
import type { ReviewPost } from "../../../base/forge/forge.ts";
import type { Library } from "../../../kernel/library/library.ts";
import { withoutKeys } from "../../../kernel/library/pasted-secrets.ts";
import type { LibraryView } from "../../../kernel/library/view.ts";
import { shortSeq } from "../../../kernel/map/filing.ts";
import { commandsIn } from "../../../kernel/operations/command-lines.ts";
import { commandsOf } from "../../../kernel/operations/derived.ts";
import { edgesInWords } from "../../../kernel/operations/edges-here.ts";
import { edgesOf } from "../../../kernel/proposals/contents.ts";
import { edgeWrites } from "../../../kernel/proposals/map-files.ts";
import type { Connection } from "../../../kernel/reconciler/worker.ts";
import type { ProposedEdge } from "../../../kernel/record/rows.ts";
import type { Post, ThreadFacts } from "./post.ts";

const EDGES_LISTED = 10;

export function aliasOf({ part, id }: ReviewPost): string {
  return `${part}:${id}`;
}

/**
 * Adds what writers have newly said in the reviews of these threads, each among its thread's comments by its time.
 * `reviews` are all that were read, whoever wrote them.
 */
export async function withReviews(
  library: Library,
  { forge, permissions }: Connection,
  places: Iterable<ThreadFacts>,
  comments: Post[],
  isNew: (alias: string, text: string) => boolean,
): Promise<{ posts: Post[]; reviews: ReviewPost[] }> {
  const posts = [...comments];
  const reviews: ReviewPost[] = [];
  for (const { thread, proposal } of places) {
    const all = thread.isPull ? await forge.reviews(thread.number) : [];
    reviews.push(...all);
    for (const post of all) {
      const { part, body, verdict } = post;
      const actor = permissions.actorOf(post.author);
      // A request for changes says something even without words.
      const speaks = body.trim() !== "" || (part === "review" && verdict === "changes-requested");
      if (!speaks || !isNew(aliasOf(post), body) || !(await permissions.mayWrite(actor))) continue;
      const commands = all.some(
        (one) => one.review === post.review && commandsIn(one.body, commandsOf(library)).length > 0,
      );
      const later = posts.findIndex(
        (one) => one.thread === post.thread && Date.parse(one.said) > Date.parse(post.updatedAt),
      );
      posts.splice(later < 0 ? posts.length : later, 0, {
        alias: aliasOf(post),
        thread: post.thread,
        comment: post.id,
        part,
        wording: post,
        actor,
        ...withoutKeys(library, body),
        said: post.updatedAt,
        edited: false,
        byAdministrator: (await permissions.administrator(actor)) !== null,
        ...(part === "review"
          ? { verdict, objects: verdict === "changes-requested" && !commands }
          : { edge: edgeAt(library, proposal, post.path)?.hash }),
      });
    }
  }
  return { posts, reviews };
}

function edgesIn(library: LibraryView, proposal: number | null): ProposedEdge[] {
  return edgesOf(library, library.state.items.where("proposal", proposal ?? 0));
}

function edgeAt(library: Library, proposal: number | null, path: string | null): ProposedEdge | undefined {
  return edgesIn(library, proposal).find((edge) =>
    edgeWrites(library, edge).some((file) => file.path === path),
  );
}

/** A request for changes that asks a question gets the answer in place of `reviewNotice`, with this under it. */
export function objectionNote({ thread, proposal }: ThreadFacts, { objects }: Post): string | null {
  return objects && proposal && thread.open
    ? "Requesting changes alters nothing by itself: a merge would still accept all of this. Untick an edge to leave it out, or close the pull request to refuse everything."
    : null;
}

/** The answer to a review that holds no command, where it would not do what she may think. */
export function reviewNotice(
  library: LibraryView,
  { thread, proposal }: ThreadFacts,
  post: Post,
): string | null {
  if (post.verdict === "approved" && post.edited)
    return "An edited review is not kept as the reason for a merge. Write `/reason WHY` in a new comment.";
  if (!post.objects) return null;
  const edges = edgesIn(library, proposal).filter(
    ({ hash }) => library.state.items.get(`edge:${hash}`)?.status !== "rejected",
  );
  const number = edges.length === 1 && edges[0] ? shortSeq(edges[0].seq) : "NUMBER";
  const listed = edges.length <= EDGES_LISTED && edgesInWords(library, edges);
  const lead = "Requesting changes alters nothing by itself";
  if (!thread.open) {
    const retract =
      edges.length > 0 && `If it was merged, \`/retract ${number} WHY\` takes an edge off the map.`;
    return paragraphs(`${lead}, and this pull request is already decided.`, retract, listed);
  }
  const refuse = "To refuse all of it, an administrator comments `/reason WHY` and closes the pull request.";
  if (edges.length === 0) return `${lead}. ${refuse}`;
  return paragraphs(
    `${lead}: a merge would still accept every edge. To leave one out, comment \`/drop ${number} WHY\`, or just \`/drop\` on its file. ${refuse}`,
    listed,
  );
}

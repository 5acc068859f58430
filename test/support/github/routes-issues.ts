import { z } from "zod";
import type { Reply } from "./faults.ts";
import { type Comment, type Post, Rejection } from "./model.ts";
import { arranged, bodyAs, inState, paged, type RepoRequest, type RepoRoute } from "./routing.ts";
import { commentShape, eventShape, issueShape, labelShape, REACTIONS, reactionShape } from "./shapes.ts";

const NewIssue = z.object({
  title: z.string(),
  body: z.string().optional(),
  labels: z.array(z.string()).optional(),
});
const Change = z.object({
  title: z.string().optional(),
  body: z.string().optional(),
  state: z.enum(["open", "closed"]).optional(),
});
const CommentBody = z.object({ body: z.string() });
const Reaction = z.object({ content: z.enum(REACTIONS) });

/** The issue number or comment id in the path. */
export function numberIn({ params }: RepoRequest): number {
  return Number(params[0]);
}

/** A PATCH of an issue or a pull request. */
export function applyChange(request: RepoRequest): void {
  const { repo, user } = request;
  const issue = repo.issue(numberIn(request));
  const { state, ...text } = bodyAs(request, Change);
  if (state === "open" && issue.closedAt !== null) repo.reopen(user, issue.number);
  if (text.title !== undefined || text.body !== undefined) repo.editIssue(user, issue.number, text);
  if (state === "closed" && issue.closedAt === null) repo.close(user, issue.number);
}

export function react(request: RepoRequest, post: Post): Reply {
  const { world, repo, user } = request;
  const { content } = bodyAs(request, Reaction);
  const earlier = post.reactions.find((reaction) => reaction.user === user && reaction.content === content);
  const reaction = earlier ?? { id: world.nextId(), user, content, createdAt: world.clock.now() };
  if (earlier === undefined) post.reactions.push(reaction);
  return { status: earlier ? 200 : 201, body: reactionShape(repo, reaction) };
}

function commentPage(request: RepoRequest, comments: Comment[]): Reply {
  return paged(request, comments, (page) => page.map((comment) => commentShape(request.repo, comment)));
}

function issueReply({ repo }: RepoRequest, status: number, number: number): Reply {
  return { status, body: issueShape(repo, repo.issue(number)) };
}

function commentReply({ repo }: RepoRequest, status: number, id: number): Reply {
  return { status, body: commentShape(repo, repo.commentById(id)) };
}

export const ISSUE_ROUTES: RepoRoute[] = [
  [
    "DELETE /issues/(\\d+)/labels/([^/]+)",
    "write",
    (request) => {
      const { repo, params } = request;
      const issue = repo.issue(numberIn(request));
      if (!issue.labels.includes(params[1] ?? "")) throw new Rejection(404, "Label does not exist");
      issue.labels = issue.labels.filter((label) => label !== params[1]);
      return { status: 200, body: issue.labels.map((label) => labelShape(repo, label)) };
    },
  ],
  [
    "GET /issues",
    "read",
    (request) => {
      const present = request.repo.issues.filter((issue) => issue.gone === null);
      const issues = arranged(request, inState(request, present), "desc");
      return paged(request, issues, (page) => page.map((issue) => issueShape(request.repo, issue)));
    },
  ],
  [
    "POST /issues",
    "read",
    (request) => {
      const { title, body, labels } = bodyAs(request, NewIssue);
      return issueReply(request, 201, request.repo.openIssue(request.user, title, body, labels).number);
    },
  ],
  [
    "GET /issues/(\\d+)",
    "read",
    (request) => {
      const gone = request.repo.issues[numberIn(request) - 1]?.gone;
      if (!gone || gone === "deleted") return issueReply(request, 200, numberIn(request));
      const url = `${gone.repo.apiUrl}/issues/${gone.number}`;
      return { status: 301, headers: { location: url }, body: { message: "Moved Permanently", url } };
    },
  ],
  [
    "PATCH /issues/(\\d+)",
    "read",
    (request) => {
      applyChange(request);
      return issueReply(request, 200, numberIn(request));
    },
  ],
  [
    "GET /issues/(\\d+)/events",
    "read",
    (request) => {
      const { events } = request.repo.issue(numberIn(request));
      return paged(request, events, (page) => page.map((event) => eventShape(request.repo, event)));
    },
  ],
  [
    "POST /issues/(\\d+)/reactions",
    "read",
    (request) => react(request, request.repo.issue(numberIn(request))),
  ],
  [
    "GET /issues/(\\d+)/comments",
    "read",
    (request) => {
      const { number } = request.repo.issue(numberIn(request));
      const comments = arranged(request, request.repo.commentsOn(number), "asc");
      // One thread's comments come in order of id, whatever is asked.
      return commentPage(
        request,
        comments.sort((a, b) => a.id - b.id),
      );
    },
  ],
  [
    "POST /issues/(\\d+)/comments",
    "read",
    (request) => {
      const { body } = bodyAs(request, CommentBody);
      return commentReply(request, 201, request.repo.comment(request.user, numberIn(request), body).comment);
    },
  ],
  [
    "GET /issues/comments",
    "read",
    (request) => commentPage(request, arranged(request, request.repo.comments, "asc")),
  ],
  ["GET /issues/comments/(\\d+)", "read", (request) => commentReply(request, 200, numberIn(request))],
  [
    "PATCH /issues/comments/(\\d+)",
    "read",
    (request) => {
      request.repo.editComment(request.user, numberIn(request), bodyAs(request, CommentBody).body);
      return commentReply(request, 200, numberIn(request));
    },
  ],
  [
    "DELETE /issues/comments/(\\d+)",
    "read",
    (request) => {
      request.repo.deleteComment(request.user, numberIn(request));
      return { status: 204 };
    },
  ],
  [
    "POST /issues/comments/(\\d+)/reactions",
    "read",
    (request) => react(request, request.repo.commentById(numberIn(request))),
  ],
];

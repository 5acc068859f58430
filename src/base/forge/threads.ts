import { z } from "zod";
import { type Connection, fieldsOf } from "./connection.ts";
import type { Forge } from "./forge.ts";
import { listShifting } from "./listing.ts";
import { ApiComment, ApiIssue, accountOf, commentOf, threadOf } from "./responses.ts";

type ThreadCalls = Pick<
  Forge,
  "threadsSince" | "thread" | "lastActor" | "createIssue" | "editIssue" | "removeLabel" | "waitOutLag"
>;
type CommentCalls = Pick<
  Forge,
  "commentsSince" | "comment" | "createComment" | "editComment" | "acknowledge"
>;

export function threadCalls({ transport, dialect, secrets, self }: Connection): ThreadCalls {
  const issues = `${transport.repo}/issues`;
  const listing = { doing: "list the issues", path: issues, shape: z.array(ApiIssue) };

  /** The forge redirects both for a moved issue and for a renamed repository; only the first is gone. */
  async function wasMoved(issue: ApiIssue): Promise<boolean> {
    const home = issue.repository_url?.toLowerCase();
    if (home === undefined || home.endsWith(transport.repo.toLowerCase())) return false;
    return home !== (await transport.repository()).url.toLowerCase();
  }

  return {
    waitOutLag: () => transport.waitOutLag(),

    async threadsSince(since) {
      const me = await self();
      const found = await dialect.updatedSince({ ...listing, query: { state: "all" } }, since);
      return found.map((issue) => threadOf(issue, me)).sort((a, b) => a.number - b.number);
    },

    async thread(number) {
      const path = `${issues}/${number}`;
      const issue = await transport.find({ doing: `read #${number}`, path, shape: ApiIssue });
      return issue === null || (await wasMoved(issue)) ? null : threadOf(issue, await self());
    },

    async lastActor(thread, action) {
      const events = await transport.unlessBehind(
        () => dialect.events(thread),
        (found) =>
          found.findLast(({ event }) => event === "closed" || event === "reopened")?.event !== action,
      );
      const actor = events.findLast(({ event }) => event === action)?.actor;
      return actor ? accountOf(actor, await self()) : null;
    },

    async createIssue(title, display, labels) {
      const me = await self();
      const issue = await transport.send({
        doing: "open an issue",
        method: "POST",
        path: issues,
        body: { ...fieldsOf({ title, display }, secrets), labels: await dialect.labels(labels) },
        shape: ApiIssue,
        async recover() {
          const query = { ...dialect.fullPage, state: "open", sort: "created", direction: "desc" };
          const newest = await transport.send({ ...listing, query });
          return (
            newest.find((one) => !one.pull_request && threadOf(one, me).marker === display.marker) ?? null
          );
        },
      });
      return threadOf(issue, me);
    },

    async editIssue(number, change) {
      const body = fieldsOf(change, secrets);
      if (Object.keys(body).length === 0) return;
      const path = `${issues}/${number}`;
      await transport.send({ doing: `update #${number}`, method: "PATCH", path, body, shape: ApiIssue });
    },

    async removeLabel(number, label) {
      for (const id of await dialect.labels([label])) {
        const path = `${issues}/${number}/labels/${encodeURIComponent(id)}`;
        await transport.find({
          doing: `take a label off #${number}`,
          method: "DELETE",
          path,
          shape: z.unknown(),
        });
      }
    },
  };
}

export function commentCalls({ transport, dialect, secrets, self }: Connection): CommentCalls {
  const issues = `${transport.repo}/issues`;
  const listing = { doing: "list the comments", shape: z.array(ApiComment) };

  return {
    async commentsSince(since) {
      const me = await self();
      const found = await dialect.updatedSince({ ...listing, path: `${issues}/comments` }, since);
      return found.map((comment) => commentOf(comment, me)).sort((a, b) => a.id - b.id);
    },

    async comment(id) {
      const path = `${issues}/comments/${id}`;
      const comment = await transport.find({ doing: "read a comment", path, shape: ApiComment });
      return comment && commentOf(comment, await self());
    },

    async createComment(thread, display) {
      const me = await self();
      const path = `${issues}/${thread}/comments`;
      const comment = await transport.send({
        doing: `comment on #${thread}`,
        method: "POST",
        path,
        body: fieldsOf({ display }, secrets),
        shape: ApiComment,
        async recover() {
          const { items } = await listShifting(transport, { ...listing, path, query: dialect.fullPage });
          return items.findLast((one) => commentOf(one, me).marker === display.marker) ?? null;
        },
      });
      return commentOf(comment, me);
    },

    async editComment(id, display) {
      const comment = await transport.find({
        doing: "update a comment",
        method: "PATCH",
        path: `${issues}/comments/${id}`,
        body: fieldsOf({ display }, secrets),
        shape: ApiComment,
      });
      return comment && commentOf(comment, await self());
    },

    async acknowledge({ thread, comment, part }) {
      // GitHub numbers reviews and line comments apart from other comments, and its REST API has no reaction to a review.
      if (dialect.reviewsApart && part === "review") return;
      if (dialect.reviewsApart && part === "line")
        return transport.postOnce(`${transport.repo}/pulls/comments/${comment}/reactions`, {
          content: "eyes",
        });
      const post = comment === null ? `${issues}/${thread}` : `${issues}/comments/${comment}`;
      return transport.postOnce(`${post}/reactions`, { content: "eyes" });
    },
  };
}

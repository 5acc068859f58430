import { createHmac, randomUUID } from "node:crypto";
import type { Issue, PullIssue, User, Webhook } from "./model.ts";
import type { Repo } from "./repo.ts";
import { issueShape, pullShape } from "./shapes.ts";
import { identity, type Json, repositoryShape, userShape } from "./shapes-accounts.ts";

/** Builds the webhook that GitHub would send, and queues it unless the Actions token was the cause. */
export function announce(repo: Repo, sender: User, name: string, fields: Json): Webhook {
  const { world } = repo;
  const installation = world.installations.find(({ repos }) => repos.includes(repo));
  const payload = {
    ...fields,
    repository: repositoryShape(repo),
    sender: userShape(world, sender),
    ...(installation && { installation: identity("IN", installation.id) }),
  };
  const webhook = { id: randomUUID(), name, payload };
  if (sender !== world.actions.bot) world.webhooks.push(webhook);
  return webhook;
}

export function isPull(issue: Issue): issue is PullIssue {
  return issue.pull !== null;
}

/** Where a transferred issue went. */
function destination({ gone }: Issue): Json {
  if (gone === null || gone === "deleted") return {};
  const { repo, number } = gone;
  return {
    changes: { new_issue: issueShape(repo, repo.issue(number)), new_repository: repositoryShape(repo) },
  };
}

export function announceThread(
  repo: Repo,
  sender: User,
  issue: Issue,
  action: string,
  more: Json = {},
): Webhook {
  return isPull(issue)
    ? announce(repo, sender, "pull_request", {
        action,
        number: issue.number,
        pull_request: pullShape(repo, issue),
        ...more,
      })
    : announce(repo, sender, "issues", {
        action,
        issue: issueShape(repo, issue),
        ...destination(issue),
        ...more,
      });
}

/** Posts a webhook, signed as GitHub signs it, and returns the status of the answer. */
export async function deliver(webhook: Webhook, url: string, secret: string): Promise<number> {
  const body = JSON.stringify(webhook.payload);
  const headers = {
    "content-type": "application/json",
    "x-github-event": webhook.name,
    "x-github-delivery": webhook.id,
    "x-hub-signature-256": `sha256=${createHmac("sha256", secret).update(body).digest("hex")}`,
  };
  const response = await fetch(url, { method: "POST", headers, body });
  await response.arrayBuffer();
  return response.status;
}

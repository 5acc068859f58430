import type { Reply } from "../support/github/faults.ts";
import { packetLine } from "../support/github/git-http.ts";
import type { Repo } from "../support/github/index.ts";

const LISTS = ["issues", "comments", "reviews", "activity", "statuses"] as const;

/** What the forge held at one moment, apart from git's objects. */
export type Replica = Pick<Repo, (typeof LISTS)[number] | "tips">;

/** Accounts and repositories are told apart by identity, so they are not copied. */
function copyOf<T>(value: T): T {
  if (Array.isArray(value)) return value.map(copyOf) as T;
  if (typeof value !== "object" || value === null || "login" in value || "world" in value) return value;
  return Object.fromEntries(Object.entries(value).map(([name, field]) => [name, copyOf(field)])) as T;
}

export function replicaOf(from: Replica): Replica {
  const lists = Object.fromEntries(LISTS.map((name) => [name, copyOf(from[name])]));
  return { ...lists, tips: new Map(from.tips) } as Replica;
}

/** Answers a read as a server that lags would: from what the forge held earlier. */
export function answerFrom(
  replica: Replica,
  repo: Repo,
  serve: () => Promise<Reply>,
  label: string,
): Promise<Reply> {
  if (label.startsWith("REFS ")) {
    const lines = [...replica.tips].map(([ref, tip]) => packetLine(`${tip} ${ref}\n`));
    const headers = { "content-type": "application/x-git-upload-pack-result" };
    return Promise.resolve({ status: 200, headers, body: Buffer.from(`${lines.join("")}0000`) });
  }
  const present = Object.fromEntries(LISTS.map((name) => [name, repo[name]]));
  Object.assign(repo, replica, { tips: repo.tips });
  // A route reads its lists before it first waits, so no other request sees them.
  const reply = serve();
  Object.assign(repo, present);
  return reply;
}

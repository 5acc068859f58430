import { z } from "zod";
import type { Reply } from "./faults.ts";
import { type PullIssue, Rejection } from "./model.ts";
import { applyChange, numberIn } from "./routes-issues.ts";
import {
  arranged,
  bodyAs,
  inState,
  linkTo,
  paged,
  pageSize,
  type RepoRequest,
  type RepoRoute,
} from "./routing.ts";
import { activityShape, listedPullShape, pullShape } from "./shapes.ts";

const NewPull = z.object({
  title: z.string(),
  head: z.string(),
  base: z.string(),
  body: z.string().optional(),
});

export async function commitNamed({ repo }: RepoRequest, name = ""): Promise<string> {
  const commit = await repo.git.resolve(name);
  if (commit === null) throw new Rejection(422, `No commit found for SHA: ${name}`);
  return commit;
}

function pullPage(request: RepoRequest, pulls: PullIssue[]): Reply {
  return paged(request, pulls, (page) => page.map((pull) => listedPullShape(request.repo, pull)));
}

function pullReply({ repo }: RepoRequest, status: number, number: number): Reply {
  return { status, body: pullShape(repo, repo.pull(number)) };
}

export const PULL_ROUTES: RepoRoute[] = [
  [
    "GET /pulls",
    "read",
    (request) => {
      const head = request.url.searchParams.get("head") ?? "";
      const base = request.url.searchParams.get("base");
      // GitHub ignores a head that does not name its owner.
      const pulls = inState(request, request.repo.pulls())
        .filter(({ pull }) => !head.includes(":") || head === `${pull.source.owner.login}:${pull.branch}`)
        .filter(({ pull }) => base === null || base === pull.base);
      return pullPage(request, arranged(request, pulls, "desc"));
    },
  ],
  [
    "POST /pulls",
    "write",
    async (request) => {
      const { title, head, base, body } = bodyAs(request, NewPull);
      const branch = head.replace(`${request.repo.owner.login}:`, "");
      return pullReply(
        request,
        201,
        (await request.repo.openPull(request.user, branch, title, body, { base })).number,
      );
    },
  ],
  ["GET /pulls/(\\d+)", "read", (request) => pullReply(request, 200, numberIn(request))],
  [
    "PATCH /pulls/(\\d+)",
    "read",
    (request) => {
      const { number } = request.repo.pull(numberIn(request));
      applyChange(request);
      return pullReply(request, 200, number);
    },
  ],
  [
    "GET /commits/(.+)/pulls",
    "read",
    async (request) => {
      const { repo } = request;
      const commit = await commitNamed(request, request.params[0]);
      const found = repo.pulls().filter(({ pull }) => pull.merge?.landed.includes(commit));
      if (!(await repo.git.contains("refs/heads/main", commit))) {
        for (const open of repo.openPulls())
          if (await repo.git.contains(open.pull.head, commit)) found.push(open);
      }
      return pullPage(request, found);
    },
  ],
  [
    "GET /activity",
    "read",
    ({ world, repo, url }) => {
      const ref = url.searchParams.get("ref");
      const type = url.searchParams.get("activity_type");
      const all = repo.activity
        .filter((one) => ref === null || one.ref === ref || one.ref === `refs/heads/${ref}`)
        .filter((one) => type === null || one.type === type);
      if (url.searchParams.get("direction") !== "asc") all.reverse();
      const cursor = (id: number): string => Buffer.from(`cursor:${id}`).toString("base64");
      const start = all.findIndex(({ id }) => cursor(id) === url.searchParams.get("after")) + 1;
      const page = all.slice(start, start + pageSize({ world, url }));
      const last = page.at(-1);
      const more = last !== undefined && last !== all.at(-1);
      return {
        status: 200,
        ...(more && { headers: { link: linkTo(url, "after", cursor(last.id), "next") } }),
        body: page.map((activity) => activityShape(repo, activity)),
      };
    },
  ],
];

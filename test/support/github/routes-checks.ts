import { z } from "zod";
import { type App, type CheckRun, checkLength, invalid, notFound, Rejection } from "./model.ts";
import { numberIn } from "./routes-issues.ts";
import { commitNamed } from "./routes-pulls.ts";
import { bodyAs, paged, type RepoRequest, type RepoRoute } from "./routing.ts";
import { checkRunShape, combinedStatusShape, statusShape } from "./shapes.ts";

const NewStatus = z.object({
  state: z.enum(["error", "failure", "pending", "success"]),
  context: z.string().default("default"),
  description: z.string().nullable().default(null),
  target_url: z
    .url({ protocol: /^https?$/ })
    .nullable()
    .default(null),
});

const RunChange = z.object({
  name: z.string().optional(),
  status: z.enum(["queued", "in_progress", "completed"]).optional(),
  conclusion: z
    .enum(["action_required", "cancelled", "failure", "neutral", "success", "skipped", "timed_out"])
    .optional(),
  details_url: z.url({ protocol: /^https?$/ }).optional(),
  output: z.object({ title: z.string(), summary: z.string(), text: z.string().optional() }).optional(),
});

/** The newest of each name, newest first. */
function latest<T>(items: T[], nameOf: (item: T) => string): T[] {
  return [...new Map(items.map((item) => [nameOf(item), item])).values()].reverse();
}

function appOf({ world, user }: RepoRequest): App {
  const app = world.apps.find(({ bot }) => bot === user);
  if (app === undefined) throw new Rejection(403, "You must authenticate via a GitHub App.");
  return app;
}

function changeRun(request: RepoRequest, run: CheckRun): void {
  const { name, status, conclusion, details_url, output } = bodyAs(request, RunChange);
  if (status === "completed" && conclusion === undefined) invalid("CheckRun", "conclusion is missing");
  for (const text of [output?.summary, output?.text]) {
    if (Buffer.byteLength(text ?? "") > 65_535)
      invalid("CheckRun", "output exceeds a maximum bytesize of 65535");
  }
  run.name = name ?? run.name;
  run.conclusion = conclusion ?? run.conclusion;
  run.detailsUrl = details_url ?? run.detailsUrl;
  Object.assign(run, output);
}

export const CHECK_ROUTES: RepoRoute[] = [
  [
    "POST /statuses/([0-9a-f]{40})",
    "write",
    async (request) => {
      const { world, repo, user } = request;
      const sha = await commitNamed(request, request.params[0]);
      const { target_url: targetUrl, ...fields } = bodyAs(request, NewStatus);
      const description = fields.description ?? "";
      checkLength("Status", "description", description, 140);
      if (/[\u{10000}-\u{10ffff}]/u.test(description))
        invalid("Status", "description doesn't accept 4-byte Unicode");
      if (repo.statuses.filter((one) => one.sha === sha && one.context === fields.context).length >= 1000) {
        invalid("Status", "This SHA and context has reached the maximum number of statuses.");
      }
      const status = {
        ...fields,
        id: world.nextId(),
        sha,
        targetUrl,
        creator: user,
        createdAt: world.clock.now(),
      };
      repo.statuses.push(status);
      return { status: 201, body: statusShape(repo, status) };
    },
  ],
  [
    "GET /commits/(.+)/statuses",
    "read",
    async (request) => {
      const sha = await commitNamed(request, request.params[0]);
      const all = request.repo.statuses.filter((status) => status.sha === sha).reverse();
      return paged(request, all, (page) => page.map((status) => statusShape(request.repo, status)));
    },
  ],
  [
    "GET /commits/(.+)/status",
    "read",
    async (request) => {
      const sha = await commitNamed(request, request.params[0]);
      const onCommit = request.repo.statuses.filter((status) => status.sha === sha);
      const all = latest(onCommit, (status) => status.context);
      return paged(request, all, (page) => combinedStatusShape(request.repo, sha, all, page));
    },
  ],
  [
    "POST /check-runs",
    "write",
    async (request) => {
      const { world, repo } = request;
      const app = appOf(request);
      const { name, head_sha } = bodyAs(request, z.object({ name: z.string(), head_sha: z.string() }));
      const run: CheckRun = {
        ...{
          id: world.nextId(),
          sha: await commitNamed(request, head_sha),
          app,
          name,
          startedAt: world.clock.now(),
        },
        ...{ conclusion: null, detailsUrl: null, title: null, summary: null, text: null },
      };
      changeRun(request, run);
      repo.checkRuns.push(run);
      return { status: 201, body: checkRunShape(repo, run) };
    },
  ],
  [
    "PATCH /check-runs/(\\d+)",
    "write",
    (request) => {
      const run = request.repo.checkRuns.find(({ id }) => id === numberIn(request)) ?? notFound();
      if (run.app !== appOf(request)) throw new Rejection(403, "This check run belongs to another App.");
      changeRun(request, run);
      return { status: 200, body: checkRunShape(request.repo, run) };
    },
  ],
  [
    "GET /commits/(.+)/check-runs",
    "read",
    async (request) => {
      const sha = await commitNamed(request, request.params[0]);
      const onCommit = request.repo.checkRuns.filter((run) => run.sha === sha);
      const everyRun = request.url.searchParams.get("filter") === "all";
      const all = latest(onCommit, (run) => (everyRun ? String(run.id) : `${run.app.id} ${run.name}`));
      return paged(request, all, (page) => ({
        total_count: all.length,
        check_runs: page.map((run) => checkRunShape(request.repo, run)),
      }));
    },
  ],
];

import { z } from "zod";
import { redact } from "../core/secrets.ts";
import type { Connection } from "./connection.ts";
import type { Check, Forge } from "./forge.ts";
import { listAll } from "./listing.ts";
import { outbound, sameBody } from "./outbound.ts";
import { sameLogin } from "./responses.ts";

const STATUS_CHARACTERS = 140;
const RUN_TITLE_CHARACTERS = 255;

const StatusFields = z.object({
  context: z.string(),
  description: z.string().nullable(),
  target_url: z.string().nullable(),
});
/** Gitea is given a `state`, and gives it back as `status`. */
const Status = z.union([
  StatusFields.extend({ state: z.string() }),
  StatusFields.extend({ status: z.string() }).transform(({ status, ...fields }) => ({
    ...fields,
    state: status,
  })),
]);
type Status = z.infer<typeof Status>;

const Run = z.object({
  id: z.number(),
  name: z.string(),
  conclusion: z.string().nullable(),
  details_url: z.string().nullable(),
  output: z.object({ title: z.string().nullable(), summary: z.string().nullable() }),
  app: z.object({ slug: z.string().optional() }).nullable(),
});
type Run = z.infer<typeof Run>;

function statusOf(check: Check, secrets: string[]): Status {
  // GitHub refuses a description that holds a four-byte character, such as most emoji.
  const summary = check.summary.replace(/[\u{10000}-\u{10ffff}]\ufe0f?/gu, "");
  return {
    context: check.name,
    state: check.passed ? "success" : "failure",
    description: outbound(summary, { secrets, lineCharacters: STATUS_CHARACTERS }),
    target_url: redact(check.url, secrets) || null,
  };
}

/** Checks as commit statuses, which count towards a rule even when the Actions token writes them. */
export function ensureStatuses({ transport, dialect, secrets }: Connection): Forge["ensureChecks"] {
  return async (commit, checks, { fresh }) => {
    const look = (): Promise<Status[]> =>
      listAll(transport, {
        doing: "read the checks on a commit",
        path: `${transport.repo}/commits/${encodeURIComponent(commit)}/status`,
        query: dialect.fullPage,
        shape: z.object({ statuses: z.array(Status).nullable() }).transform(({ statuses }) => statuses ?? []),
      });
    const shown = fresh || checks.length === 0 ? [] : await look();
    for (const wanted of checks.map((check) => statusOf(check, secrets))) {
      const matches = (status: Status): boolean =>
        status.context === wanted.context &&
        status.state === wanted.state &&
        (status.description ?? "") === wanted.description &&
        (status.target_url || null) === wanted.target_url;
      if (shown.some(matches)) continue;
      await transport.send({
        doing: `report the ${wanted.context} check`,
        method: "POST",
        path: `${transport.repo}/statuses/${encodeURIComponent(commit)}`,
        body: wanted,
        shape: Status,
        recover: async () => (await look()).find(matches) ?? null,
      });
    }
  };
}

/** Checks as check runs, which only an App may write. Another App's run of the same name is left alone. */
export function ensureRuns({ transport, dialect, secrets, self }: Connection): Forge["ensureChecks"] {
  return async (commit, checks, { fresh }) => {
    async function look(): Promise<Run[]> {
      const me = await self();
      const runs = await listAll(transport, {
        doing: "read the checks on a commit",
        path: `${transport.repo}/commits/${encodeURIComponent(commit)}/check-runs`,
        query: { ...dialect.fullPage, filter: "latest" },
        shape: z.object({ check_runs: z.array(Run) }).transform((page) => page.check_runs),
      });
      return runs.filter((run) => sameLogin(`${run.app?.slug}[bot]`, me)).sort((a, b) => b.id - a.id);
    }
    const shown = fresh || checks.length === 0 ? [] : await look();
    for (const check of checks) {
      const { name } = check;
      const url = redact(check.url, secrets);
      const conclusion = check.passed ? "success" : "failure";
      const title = outbound(check.summary, { secrets, lineCharacters: RUN_TITLE_CHARACTERS }) || name;
      const summary = outbound(check.details || title, { secrets });
      const matches = (run: Run): boolean =>
        run.name === name &&
        run.conclusion === conclusion &&
        run.output.title === title &&
        sameBody(run.output.summary ?? "", summary) &&
        (url === "" || run.details_url === url);
      const existing = shown.find((run) => run.name === name);
      if (existing !== undefined && matches(existing)) continue;
      const body = {
        name,
        status: "completed",
        conclusion,
        output: { title, summary },
        ...(url && { details_url: url }),
      };
      const call = { doing: `report the ${name} check`, shape: Run };
      const path = `${transport.repo}/check-runs`;
      if (existing === undefined) {
        const recover = async (): Promise<Run | null> => (await look()).find(matches) ?? null;
        await transport.send({ ...call, method: "POST", path, body: { ...body, head_sha: commit }, recover });
      } else {
        await transport.send({ ...call, method: "PATCH", path: `${path}/${existing.id}`, body });
      }
    }
  };
}

import { z } from "zod";
import { type Connection, fieldsOf } from "./connection.ts";
import { type IssueEvent, SAME_ACT_MS } from "./dialect.ts";
import type { Forge } from "./forge.ts";
import { listShifting } from "./listing.ts";
import { refusedWith } from "./refusal.ts";
import { ApiPull, accountOf, pullOf } from "./responses.ts";

type PullCalls = Pick<
  Forge,
  | "openPulls"
  | "pull"
  | "pullFrom"
  | "pullsFrom"
  | "closing"
  | "createPull"
  | "editPull"
  | "mergeOf"
  | "movements"
>;

/** Only its wording tells this 403, which has its own remedy, from a missing permission. */
const ACTIONS_MAY_NOT = /not permitted to create/i;

export function pullCalls({ transport, dialect, secrets, self }: Connection): PullCalls {
  const pulls = `${transport.repo}/pulls`;

  function read(number: number): Promise<ApiPull | null> {
    const path = `${pulls}/${number}`;
    return transport.find({ doing: `read pull request #${number}`, path, shape: ApiPull });
  }

  /** Newest first. */
  async function from(branch: string): Promise<ApiPull[]> {
    const me = await self();
    return (await dialect.pullsFrom(branch))
      .filter((pull) => pullOf(pull, me).branch === branch && pull.base.ref === "main")
      .sort((a, b) => b.number - a.number);
  }

  return {
    async openPulls() {
      const me = await self();
      const { items } = await listShifting(transport, {
        doing: "list the pull requests",
        path: pulls,
        query: { ...dialect.fullPage, ...dialect.oldestFirst, state: "open" },
        shape: z.array(ApiPull),
      });
      return items.map((pull) => pullOf(pull, me)).sort((a, b) => a.number - b.number);
    },

    async pull(number) {
      const pull = await read(number);
      return pull && pullOf(pull, await self());
    },

    async pullFrom(branch) {
      const [newest] = await from(branch);
      return newest === undefined ? null : pullOf(newest, await self());
    },

    async pullsFrom(branch) {
      const me = await self();
      return (await from(branch)).map((pull) => pullOf(pull, me));
    },

    async closing(number) {
      const sinceReopening = async (): Promise<z.infer<typeof IssueEvent>[]> => {
        const all = await dialect.events(number);
        return all.slice(all.findLastIndex(({ event }) => event === "reopened") + 1);
      };
      // Taken for nobody's, her closing would be undone.
      const events = await transport.unlessBehind(
        sinceReopening,
        (found) => !found.some(({ event }) => event === "closed"),
      );
      const closed = events.findLast(({ event }) => event === "closed");
      if (!closed) return null;
      const byDeletion = events.some(
        ({ event, actor, created_at }) =>
          event === "head_ref_deleted" &&
          actor?.id === closed.actor?.id &&
          Math.abs(Date.parse(created_at) - Date.parse(closed.created_at)) <= SAME_ACT_MS,
      );
      return { by: closed.actor && accountOf(closed.actor, await self()), at: closed.created_at, byDeletion };
    },

    async createPull(branch, title, display) {
      const me = await self();
      const recover = async (): Promise<ApiPull | null> =>
        (await from(branch)).find((pull) => pull.state === "open") ?? null;
      const body = { ...fieldsOf({ title, display }, secrets), head: branch, base: "main" };
      try {
        const doing = `open a pull request for ${branch}`;
        return pullOf(
          await transport.send({ doing, method: "POST", path: pulls, body, shape: ApiPull, recover }),
          me,
        );
      } catch (error) {
        if (!refusedWith(error, 403, 409, 422)) throw error;
        // A person may have opened it, even where Actions may not.
        const existing = await recover();
        if (existing !== null) return pullOf(existing, me);
        if (ACTIONS_MAY_NOT.test(error.failure.said)) return "forbidden";
        throw error;
      }
    },

    async editPull(number, change) {
      const body = fieldsOf(change, secrets);
      if (Object.keys(body).length === 0) return;
      const doing = `update pull request #${number}`;
      await transport.send({ doing, method: "PATCH", path: `${pulls}/${number}`, body, shape: ApiPull });
    },

    async mergeOf(commit) {
      const merged = (await dialect.pullsWith(commit)).filter(
        (pull) => pull.merged_at !== null && pull.base.ref === "main",
      );
      const listed = merged.find((pull) => pull.merge_commit_sha === commit) ?? merged[0];
      const pull = listed && (await read(listed.number));
      // A fork's listing can name its parent's pull request, whose number means another one here.
      if (!pull?.merge_commit_sha || pull.id !== listed?.id) return null;
      const by = pull.merged_by ? accountOf(pull.merged_by, await self()) : null;
      return { pull: pull.number, head: pull.head.sha, commit: pull.merge_commit_sha, by };
    },

    async movements(until, branch = "main") {
      const me = await self();
      const activity = await dialect.activity(until, branch);
      const last = activity.findIndex(({ after }) => after === until);
      return activity.slice(0, last === -1 ? undefined : last + 1).map((movement) => ({
        before: /^0+$/.test(movement.before) ? null : movement.before,
        after: movement.after,
        type: movement.activity_type,
        by: movement.actor && accountOf(movement.actor, me),
      }));
    },
  };
}

import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { CarrelError } from "../core/errors.ts";
import { type Dialect, SAME_ACT_MS } from "./dialect.ts";
import type { ForgeAddress } from "./forge.ts";
import { movementsInFeed } from "./gitea-feed.ts";
import { listAll, listShifting } from "./listing.ts";
import { ApiPull, ApiUser, sameLogin, Time } from "./responses.ts";
import type { Query, Transport } from "./transport.ts";

/** The most that Gitea gives, unless it was set to give another number. */
export const GITEA_PAGE: Query = { limit: 50 };

const EVENT_NAMES: Record<string, string> = {
  close: "closed",
  reopen: "reopened",
  delete_branch: "head_ref_deleted",
};
const TimelineEntry = z
  .object({ type: z.string(), user: ApiUser.nullable(), created_at: Time })
  .transform(({ type, user, created_at }) => ({ event: EVENT_NAMES[type] ?? type, actor: user, created_at }));
const Label = z.object({ id: z.number(), name: z.string() });
const Settings = z.object({ owner: ApiUser, autodetect_manual_merge: z.boolean().optional() });

export function giteaLabels(transport: Transport): Promise<z.infer<typeof Label>[]> {
  const path = `${transport.repo}/labels`;
  return listAll(transport, { doing: "list the labels", path, query: GITEA_PAGE, shape: z.array(Label) });
}

export function giteaDialect(transport: Transport, address: ForgeAddress): Dialect {
  const { repo } = transport;
  const settings = (): Promise<z.infer<typeof Settings>> =>
    transport.send({ doing: "read the repository", path: repo, shape: Settings });

  return {
    fullPage: GITEA_PAGE,
    reviewsApart: false,
    oldestFirst: { sort: "oldest" },

    // Gitea lists in order of creation whatever is asked, so the walk cannot start again from a later time.
    async updatedSince(call, since) {
      const query = { ...call.query, ...GITEA_PAGE, ...(since !== null && { since }) };
      return (await listShifting(transport, { ...call, query })).items;
    },

    // Asked for no page, Gitea gives the whole timeline. Its pages do not say whether more follow.
    async events(thread) {
      const request = {
        doing: `read the history of #${thread}`,
        path: `${repo}/issues/${thread}/timeline`,
        shape: z.array(TimelineEntry).nullable(),
      };
      const events = (await transport.find(request)) ?? [];
      const last = events.at(-1);
      // Gitea logs a branch's deletion after the closing that it causes. Read between the two, that would be a refusal.
      const wait = last?.event === "closed" ? Date.parse(last.created_at) + SAME_ACT_MS - Date.now() : 0;
      if (wait <= 0) return events;
      await sleep(Math.min(wait, SAME_ACT_MS));
      return (await transport.find(request)) ?? [];
    },

    async pullsFrom(branch) {
      const doing = `find the pull request for ${branch}`;
      const path = `${repo}/pulls/main/${branch.split("/").map(encodeURIComponent).join("/")}`;
      // This gives only one of them, and the listing has no filter by branch.
      const one = await transport.find({ doing, path, shape: ApiPull });
      if (one === null) return [];
      const query = { ...GITEA_PAGE, state: "all", base_branch: "main" };
      const since = (page: ApiPull[]): boolean => page.some(({ number }) => number < one.number);
      return listAll(transport, { doing, path: `${repo}/pulls`, query, shape: z.array(ApiPull) }, since);
    },

    async pullsWith(commit) {
      // With this on, Gitea takes a push for a merge, and names the merger by the commit's author, which anyone can set.
      if ((await settings()).autodetect_manual_merge !== false) return [];
      const pull = await transport.find({
        doing: "find the pull request behind a commit",
        path: `${repo}/commits/${encodeURIComponent(commit)}/pull`,
        shape: ApiPull,
      });
      return pull === null ? [] : [pull];
    },

    activity: (until, branch) => movementsInFeed(transport, GITEA_PAGE, until, branch),

    labels: async (names) =>
      (await giteaLabels(transport)).filter(({ name }) => names.includes(name)).map(({ id }) => id),

    // Gitea tells only an administrator what another account may do, and the bot must not be one. Anyone can see
    // the owner, and the possible assignees, which in a person's repository are exactly those who may write.
    async permission(login) {
      const { owner } = await settings();
      if (sameLogin(owner.login, login)) return "admin";
      const writers = await transport.send({
        doing: `look up what ${login} may do`,
        path: `${repo}/assignees`,
        shape: z.array(ApiUser),
      });
      if (!writers.some(({ id }) => id === owner.id)) throw inOrganisation(address);
      return writers.some((writer) => sameLogin(writer.login, login)) ? "write" : "none";
    },

    async isCollaborator(login) {
      const { owner } = await settings();
      const collaborators = await listAll(transport, {
        doing: "list the collaborators",
        path: `${repo}/collaborators`,
        query: GITEA_PAGE,
        shape: z.array(ApiUser),
      });
      return [owner, ...collaborators].some((one) => sameLogin(one.login, login));
    },

    hasSecondAdministrator: async () => false,
  };
}

function inOrganisation({ owner, repo }: ForgeAddress): CarrelError {
  return new CarrelError(
    "not-allowed",
    `${owner}/${repo} does not belong to an active person, so Gitea does not tell Carrel who may write or decide there.`,
    "Keep the library in the account of the person who decides, and not in an organisation.",
  );
}

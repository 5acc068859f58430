import { z } from "zod";
import type { AdminClient } from "./client.ts";

const PIN = "mutation ($id: ID!) { pinIssue(input: { issueId: $id }) { issue { number } } }";

const Events = z.array(z.object({ event: z.string() }));
const Answer = z.object({ errors: z.array(z.object({ message: z.string() })).default([]) });

export async function isPinned(client: AdminClient, issue: number): Promise<boolean> {
  const path = `${client.repo}/issues/${issue}/events`;
  const events = await client.list(`read the history of #${issue}`, path, Events);
  return events.findLast(({ event }) => ["pinned", "unpinned"].includes(event))?.event === "pinned";
}

/** Only GraphQL can. Returns GitHub's words if it refuses, as it does when three are pinned already. */
export async function pinIssue(client: AdminClient, issue: number): Promise<string | null> {
  const path = `${client.repo}/issues/${issue}`;
  const { node_id: id } = await client.read(`read #${issue}`, path, z.object({ node_id: z.string() }));
  const { errors } = await client.graphql(`pin #${issue}`, { query: PIN, variables: { id } }, Answer);
  return errors[0]?.message ?? null;
}

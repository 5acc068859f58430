import { z } from "zod";
import { graphqlPath } from "./address.ts";
import type { Connection } from "./connection.ts";
import type { DescriptionEdit, ForgeAddress } from "./forge.ts";
import { unlessRefused } from "./refusal.ts";
import { ApiUser, accountOf } from "./responses.ts";

const QUERY = `query DescriptionEdits($owner: String!, $repo: String!, $number: Int!) {
  repository(owner: $owner, name: $repo) {
    pullRequest(number: $number) {
      closedAt
      userContentEdits(first: 100) {
        nodes { editedAt diff editor { __typename login ... on User { databaseId } ... on Bot { databaseId } } }
      }
    }
  }
}`;

/** Despite its name, `diff` is the whole text after the edit. It is null once someone has deleted that revision. */
const Revision = z.object({
  editedAt: z.string(),
  diff: z.string().nullable(),
  editor: z
    .object({ __typename: z.string(), login: z.string(), databaseId: z.number() })
    .nullable()
    .catch(null),
});

const History = z.object({
  data: z.object({
    repository: z.object({
      pullRequest: z.object({
        closedAt: z.string().nullable(),
        userContentEdits: z.object({ nodes: z.array(Revision) }),
      }),
    }),
  }),
});

/** GitHub gives a description's history only through GraphQL, newest first. Gitea's API does not give it at all. */
export async function descriptionHistory(
  { transport, self }: Connection,
  address: ForgeAddress,
  pull: number,
): Promise<DescriptionEdit[]> {
  const { kind, owner, repo } = address;
  if (kind !== "github") return [];
  const asking = transport.send({
    doing: `read who edited #${pull}`,
    method: "POST",
    path: graphqlPath(address),
    body: { query: QUERY, variables: { owner, repo, number: pull } },
    shape: History.nullable().catch(null),
  });
  const found = (await unlessRefused(asking, 403, 404))?.data.repository.pullRequest;
  if (!found) return [];
  const me = await self();
  const revisions = found.userContentEdits.nodes.toReversed();
  return revisions.flatMap(({ editedAt, diff: after, editor }, place) => {
    const before = revisions[place - 1]?.diff;
    if (!before || !after || !editor) return [];
    const by = accountOf({ login: editor.login, id: editor.databaseId, type: editor.__typename }, me);
    const whileOpen = found.closedAt === null || Date.parse(editedAt) <= Date.parse(found.closedAt);
    return { pull, by, before, after, whileOpen };
  });
}

const Edited = z.object({
  action: z.literal("edited"),
  sender: ApiUser,
  changes: z.object({ body: z.object({ from: z.string() }) }),
  pull_request: z.object({ number: z.number(), state: z.string(), body: z.string() }),
});

/** The edit that an event tells of. The caller must know that the event came from the forge. */
export function descriptionEditIn(payload: unknown): DescriptionEdit | null {
  const event = Edited.safeParse(payload).data;
  if (!event) return null;
  const { number: pull, state, body: after } = event.pull_request;
  const before = event.changes.body.from;
  return { pull, by: accountOf(event.sender, ""), before, after, whileOpen: state === "open" };
}

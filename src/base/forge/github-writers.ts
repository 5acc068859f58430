import { z } from "zod";
import { graphqlPath } from "./address.ts";
import type { Connection } from "./connection.ts";
import type { Account, ForgeAddress, Wording, Writer } from "./forge.ts";
import { sameBody } from "./outbound.ts";
import { unlessRefused } from "./refusal.ts";
import { accountOf, Time } from "./responses.ts";

const NODES_AT_ONCE = 100;
const PERSON = "{ login ... on User { databaseId } }";
const QUERY = `query Writers($ids: [ID!]!) {
  nodes(ids: $ids) {
    ... on Comment { body lastEditedAt editor ${PERSON} }
    ... on Issue {
      title
      timelineItems(last: 1, itemTypes: [RENAMED_TITLE_EVENT]) {
        nodes { ... on RenamedTitleEvent { createdAt actor ${PERSON} } }
      }
    }
  }
}`;

/** A bot has no `databaseId` here. */
const Person = z.object({ login: z.string(), databaseId: z.number().nullish() }).nullable();
const Node = z.object({
  body: z.string(),
  lastEditedAt: Time.nullable(),
  editor: Person,
  title: z.string().optional(),
  timelineItems: z.object({ nodes: z.array(z.object({ createdAt: Time, actor: Person })) }).optional(),
});
type Node = z.infer<typeof Node>;
const Answer = z.object({ data: z.object({ nodes: z.array(Node.nullable()) }) });

/** The REST API has no editor, and its times cannot tell an edit within the first second. GraphQL has both. */
export async function githubWriters(
  { transport, self }: Connection,
  address: ForgeAddress,
  posts: Wording[],
): Promise<(Writer | null)[]> {
  const writers: (Writer | null)[] = [];
  for (let start = 0; start < posts.length; start += NODES_AT_ONCE) {
    const some = posts.slice(start, start + NODES_AT_ONCE);
    const ask = async (): Promise<(Node | null)[] | undefined> => {
      const asking = transport.send({
        doing: "learn who last edited a post",
        method: "POST",
        path: graphqlPath(address),
        body: { query: QUERY, variables: { ids: some.map(({ node }) => node ?? "") } },
        shape: Answer,
      });
      return (await unlessRefused(asking, 404))?.data.nodes;
    };
    const nodes = await transport.unlessBehind(
      ask,
      (found) => !!found && some.some((post, at) => !isSame(post, found[at])),
    );
    const me = await self();
    writers.push(...some.map((post, at) => (nodes ? writerOf(post, nodes[at] ?? null, me) : byTimes(post))));
  }
  return writers;
}

function isSame({ part, body }: Wording, node: Node | null | undefined): boolean {
  return !!node && sameBody(body, (part === "thread" && !node.body.trim() && node.title) || node.body);
}

function writerOf(post: Wording, node: Node | null, self: string): Writer | null {
  if (!node) return null;
  const isTitle = post.part === "thread" && !node.body.trim();
  const [renamed] = node.timelineItems?.nodes ?? [];
  const bodyEdit = node.lastEditedAt ? { createdAt: node.lastEditedAt, actor: node.editor } : undefined;
  const edit = (isTitle && renamed) || bodyEdit;
  // An answer from before an edit names no editor, and must not pass the new words off as the author's.
  if (!edit) return isSame(post, node) ? { account: post.author, edited: false } : byTimes(post);
  // It may have been edited again since it was listed, and then this editor wrote other words.
  if (!edit.actor?.databaseId || !isSame(post, node)) return null;
  const account: Account = accountOf({ login: edit.actor.login, id: edit.actor.databaseId }, self);
  const isLater = Date.parse(edit.createdAt) > Date.parse(post.createdAt);
  return { account, edited: isLater || account.id !== post.author.id };
}

/** All that a server with no GraphQL API shows. */
function byTimes({ author, createdAt, updatedAt }: Wording): Writer | null {
  return createdAt === updatedAt ? { account: author, edited: false } : null;
}

import { z } from "zod";
import type { Incoming } from "./api.ts";
import type { Reply } from "./faults.ts";
import type { World } from "./world.ts";

const Query = z.object({
  query: z.string().startsWith("query DescriptionEdits("),
  variables: z.object({ owner: z.string(), repo: z.string(), number: z.int() }),
});

export function asksForDescriptionHistory({ url, bytes }: Incoming): boolean {
  return url.pathname === "/api/graphql" && bytes.includes("query DescriptionEdits(");
}

/** GraphQL's `userContentEdits`: newest first, each with the whole text. Once there is an edit, the first wording is one too. */
export function descriptionHistory(world: World, { bytes, token }: Incoming): Reply {
  const { owner, repo: name, number } = Query.parse(JSON.parse(bytes.toString())).variables;
  const [credential, repo] = [world.credential(token), world.repoNamed(owner, name)];
  if (!credential) return { status: 401, body: { message: "Bad credentials" } };
  if (!repo || repo.accessOf(credential) === "none")
    return { status: 200, body: { data: { repository: null }, errors: [{ type: "NOT_FOUND" }] } };
  const { closedAt, wordings = [] } = repo.pull(number);
  const nodes = wordings.toReversed().map(({ user, body, at }) => ({
    editedAt: at,
    diff: body,
    editor: { __typename: user.type, login: user.login.replace("[bot]", ""), databaseId: user.id },
  }));
  return {
    status: 200,
    body: { data: { repository: { pullRequest: { closedAt, userContentEdits: { nodes } } } } },
  };
}

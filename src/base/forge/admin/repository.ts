import { z } from "zod";
import { CarrelError } from "../../core/errors.ts";
import { markerOf } from "../marker.ts";
import { refusedWith } from "../refusal.ts";
import { type AdminClient, IGNORED } from "./client.ts";

const RepositoryFacts = z.object({
  id: z.int(),
  private: z.boolean(),
  archived: z.boolean(),
  has_issues: z.boolean(),
  default_branch: z.string(),
  permissions: z.object({ admin: z.boolean() }).optional(),
});
export type RepositoryFacts = z.infer<typeof RepositoryFacts>;

export interface Label {
  name: string;
  color: string;
  description: string;
}

const Named = z.array(z.object({ name: z.string() }));

const Comments = z.array(
  z.object({
    user: z.object({ login: z.string(), type: z.string() }).nullable(),
    body: z.string().default(""),
    created_at: z.string(),
  }),
);

export async function whoAmI(client: AdminClient): Promise<string> {
  const shape = z.object({ login: z.string() });
  return (await client.send({ doing: "learn who you are", path: "/user", shape })).login;
}

/** Null when it does not exist, or the token cannot see it. */
export function readRepository(client: AdminClient): Promise<RepositoryFacts | null> {
  return client.find({ doing: "read the repository", path: client.repo, shape: RepositoryFacts });
}

export async function branchNames(client: AdminClient): Promise<string[]> {
  const branches = await client.list({
    doing: "list the branches",
    path: `${client.repo}/branches`,
    shape: Named,
  });
  return branches.map(({ name }) => name);
}

/** Private and empty, in her own account or in an organisation. */
export async function createRepository(client: AdminClient, login: string): Promise<void> {
  const { owner, repo } = client.address;
  const isHers = owner.toLowerCase() === login.toLowerCase();
  try {
    await client.send({
      doing: `create ${owner}/${repo}`,
      method: "POST",
      path: isHers ? "/user/repos" : `/orgs/${encodeURIComponent(owner)}/repos`,
      body: { name: repo, private: true, has_issues: true, description: "A Carrel research library" },
      shape: IGNORED,
    });
  } catch (error) {
    if (isHers || !refusedWith(error, 404)) throw error;
    throw new CarrelError(
      "not-found",
      `You are signed in as ${login}, and ${owner} is not an organisation in which you can create a repository.`,
      `Try ${login}/${repo}.`,
    );
  }
}

export async function changeRepository(
  client: AdminClient,
  body: Partial<Pick<RepositoryFacts, "has_issues" | "default_branch">>,
): Promise<void> {
  await client.send({
    doing: "change the repository's settings",
    method: "PATCH",
    path: client.repo,
    body,
    shape: IGNORED,
  });
}

export async function missingLabels(client: AdminClient, wanted: Label[]): Promise<Label[]> {
  const labels = await client.list({ doing: "list the labels", path: `${client.repo}/labels`, shape: Named });
  return wanted.filter((label) => !labels.some(({ name }) => name.toLowerCase() === label.name));
}

export async function createLabel(client: AdminClient, body: Label): Promise<void> {
  await client.send({
    doing: `create the label ${body.name}`,
    method: "POST",
    path: `${client.repo}/labels`,
    body,
    shape: IGNORED,
  });
}

/** A person's token cannot ask which Apps are installed, but it can see which bots have lately posted as Carrel. */
export async function recentCarrelPosts(client: AdminClient): Promise<{ login: string; at: string }[]> {
  const comments = await client.send({
    doing: "read the latest comments",
    path: `${client.repo}/issues/comments?sort=created&direction=desc&per_page=100`,
    shape: Comments,
  });
  return comments.flatMap(({ user, body, created_at }) =>
    user?.type === "Bot" && markerOf(body) ? { login: user.login, at: created_at } : [],
  );
}

import { z } from "zod";
import { CarrelError } from "../../core/errors.ts";
import { markerOf } from "../marker.ts";
import { refusedWith, unlessRefused } from "../refusal.ts";
import type { AdminClient } from "./client.ts";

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

const Names = z.array(z.object({ name: z.string() }).transform(({ name }) => name));

const Comments = z.array(
  z.object({
    user: z.object({ login: z.string(), type: z.string() }).nullable(),
    body: z.string().default(""),
    created_at: z.string(),
  }),
);

export async function whoAmI(client: AdminClient): Promise<string> {
  return (await client.read("learn who you are", "/user", z.object({ login: z.string() }))).login;
}

/** Null when it does not exist, or the token cannot see it. */
export function readRepository(client: AdminClient): Promise<RepositoryFacts | null> {
  return unlessRefused(client.read("read the repository", client.repo, RepositoryFacts), 404);
}

export function branchNames(client: AdminClient): Promise<string[]> {
  return client.list("list the branches", `${client.repo}/branches`, Names);
}

/** Private and empty, in her own account or in an organisation. */
export async function createRepository(client: AdminClient, login: string): Promise<void> {
  const { owner, repo } = client.address;
  const isHers = owner.toLowerCase() === login.toLowerCase();
  const path = isHers ? "/user/repos" : `/orgs/${encodeURIComponent(owner)}/repos`;
  const body = { name: repo, private: true, has_issues: true, description: "A Carrel research library" };
  try {
    await client.send(`create ${owner}/${repo}`, "POST", path, body);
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
  await client.send("change the repository's settings", "PATCH", client.repo, body);
}

export async function missingLabels(client: AdminClient, wanted: Label[]): Promise<Label[]> {
  const names = await client.list("list the labels", `${client.repo}/labels`, Names);
  return wanted.filter((label) => !names.some((name) => name.toLowerCase() === label.name));
}

export async function createLabel(client: AdminClient, body: Label): Promise<void> {
  await client.send(`create the label ${body.name}`, "POST", `${client.repo}/labels`, body);
}

/** A person's token cannot ask which Apps are installed, but it can see which bots have lately posted as Carrel. */
export async function recentCarrelPosts(client: AdminClient): Promise<{ login: string; at: string }[]> {
  const path = `${client.repo}/issues/comments?sort=created&direction=desc&per_page=100`;
  const comments = await client.read("read the latest comments", path, Comments);
  return comments.flatMap(({ user, body, created_at }) =>
    user?.type === "Bot" && markerOf(body) ? { login: user.login, at: created_at } : [],
  );
}

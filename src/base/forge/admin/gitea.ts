import { z } from "zod";
import { exactJson } from "../../core/hash.ts";
import type { ForgeAddress } from "../forge.ts";
import { GITEA_PAGE, giteaLabels } from "../gitea-dialect.ts";
import { listAll } from "../listing.ts";
import { unlessRefused } from "../refusal.ts";
import { ApiUser } from "../responses.ts";
import { tokenOctokit } from "../token.ts";
import { type Call, Transport } from "../transport.ts";

/** Fields of a repository or of a branch's protection, by Gitea's names. */
export type Fields = Record<string, string | boolean | string[]>;

const User = ApiUser.extend({ is_admin: z.boolean() });
export type GiteaUser = z.infer<typeof User>;

const Repository = z.looseObject({
  name: z.string(),
  owner: ApiUser,
  private: z.boolean(),
  empty: z.boolean(),
  permissions: z.object({ admin: z.boolean(), push: z.boolean() }),
});
export type GiteaRepository = z.infer<typeof Repository>;

const Hook = z.object({ id: z.number(), config: z.object({ url: z.string() }) });

export function holdsFields(found: Record<string, unknown>, wanted: Fields): boolean {
  return Object.entries(wanted).every(([name, value]) => exactJson(found[name] ?? []) === exactJson(value));
}

/** A repository's settings on Gitea. The reconciler never holds one of these, and it too has no way to merge. */
export class GiteaSettings {
  readonly #address: ForgeAddress;
  readonly #transport: Transport;

  constructor(address: ForgeAddress, token: string, secrets: string[]) {
    this.#address = address;
    this.#transport = new Transport({ address, octokit: tokenOctokit(address, token), secrets });
  }

  /** Null when no Gitea answers at the address. */
  self(): Promise<GiteaUser | null> {
    return this.#find("learn whose token it has", "/user", User);
  }

  account(login: string): Promise<GiteaUser | null> {
    return this.#find(`look up ${login}`, `/users/${encodeURIComponent(login)}`, User);
  }

  repository(): Promise<GiteaRepository | null> {
    return this.#find("read the repository", this.#transport.repo, Repository);
  }

  async createRepository(): Promise<void> {
    await this.#transport.send({
      doing: "create the repository",
      method: "POST",
      path: "/user/repos",
      body: { name: this.#address.repo, private: true, default_branch: "main" },
      shape: Repository,
      recover: () => this.repository(),
    });
  }

  configure(fields: Fields): Promise<void> {
    return this.#write("change the repository's settings", "PATCH", "", fields);
  }

  async roleOf(login: string): Promise<string> {
    const { permission } = await this.#transport.send({
      doing: `look up what ${login} may do`,
      path: `${this.#transport.repo}/collaborators/${encodeURIComponent(login)}/permission`,
      shape: z.object({ permission: z.string() }),
    });
    return permission;
  }

  addWriter(login: string): Promise<void> {
    const path = `/collaborators/${encodeURIComponent(login)}`;
    return this.#write(`let ${login} write`, "PUT", path, { permission: "write" });
  }

  async labels(): Promise<string[]> {
    return (await giteaLabels(this.#transport)).map(({ name }) => name);
  }

  addLabel(label: { name: string; color: string; description: string }): Promise<void> {
    return this.#write(`add the label ${label.name}`, "POST", "/labels", label);
  }

  protection(branch: string): Promise<Record<string, unknown> | null> {
    const path = `${this.#transport.repo}/branch_protections/${branch}`;
    return this.#find(`read how ${branch} is protected`, path, z.looseObject({}));
  }

  async protect(branch: string, fields: Fields): Promise<void> {
    const doing = `protect ${branch}`;
    if (await this.protection(branch))
      await this.#write(doing, "PATCH", `/branch_protections/${branch}`, fields);
    else await this.#write(doing, "POST", "/branch_protections", { ...fields, rule_name: branch });
  }

  async hooks(): Promise<{ id: number; url: string }[]> {
    const path = `${this.#transport.repo}/hooks`;
    const call = { doing: "list the webhooks", path, query: GITEA_PAGE, shape: z.array(Hook) };
    return (await listAll(this.#transport, call)).map(({ id, config }) => ({ id, url: config.url }));
  }

  addHook(url: string, secret: string, events: string[]): Promise<void> {
    const config = { url, secret, content_type: "json" };
    return this.#write("add the webhook", "POST", "/hooks", { type: "gitea", active: true, events, config });
  }

  removeHook(id: number): Promise<void> {
    return this.#write("remove the old webhook", "DELETE", `/hooks/${id}`, {});
  }

  async isPinned(issue: number): Promise<boolean> {
    const path = `${this.#transport.repo}/issues/pinned`;
    const pinned = await this.#find(
      "list the pinned issues",
      path,
      z.array(z.object({ number: z.number() })),
    );
    return pinned?.some(({ number }) => number === issue) ?? false;
  }

  pin(issue: number): Promise<void> {
    return this.#write(`pin #${issue}`, "POST", `/issues/${issue}/pin`, {});
  }

  async isWatched(): Promise<boolean> {
    const path = `${this.#transport.repo}/subscription`;
    return (await this.#find("learn whether you watch the repository", path, z.looseObject({}))) !== null;
  }

  unwatch(): Promise<void> {
    return this.#write("stop your watching the repository", "DELETE", "/subscription", {});
  }

  async #write(doing: string, method: Call<unknown>["method"], subPath: string, body: object): Promise<void> {
    const path = this.#transport.repo + subPath;
    await this.#transport.send({ doing, method, path, body, shape: z.unknown() });
  }

  /** Unlike the transport's own, this does not take for granted that the repository exists. */
  #find<T>(doing: string, path: string, shape: z.ZodType<T>): Promise<T | null> {
    return unlessRefused(this.#transport.send({ doing, path, shape }), 404);
  }
}

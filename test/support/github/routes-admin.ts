import { z } from "zod";
import type { Reply } from "./faults.ts";
import { atLeast } from "./forum.ts";
import { invalid, notFound, Rejection, type User } from "./model.ts";
import type { Repo } from "./repo.ts";
import { type ApiRequest, bodyAs, paged, type RepoRequest, type RepoRoute } from "./routing.ts";
import type { Ruleset } from "./settings.ts";
import { labelShape } from "./shapes.ts";
import { identity, type Json, repositoryShape } from "./shapes-accounts.ts";

const NewRepository = z.object({ name: z.string(), private: z.boolean().default(false) });
const RepositoryChange = z.object({
  has_issues: z.boolean().optional(),
  default_branch: z.string().optional(),
});
const NewLabel = z.object({
  name: z.string().max(50),
  color: z.hex().length(6),
  description: z.string().max(100),
});
const NewSecret = z.object({ encrypted_value: z.base64(), key_id: z.string() });
const RulesetBody = z.object({
  name: z.string(),
  target: z.literal("branch"),
  enforcement: z.enum(["active", "disabled"]),
  conditions: z.object({
    ref_name: z.object({ include: z.array(z.string()), exclude: z.array(z.string()) }),
  }),
  bypass_actors: z.array(z.object({ actor_type: z.string(), actor_id: z.number(), bypass_mode: z.string() })),
  rules: z.array(z.object({ type: z.string(), parameters: z.record(z.string(), z.unknown()).optional() })),
});

const NO_CONTENT: Reply = { status: 204 };

function settingsShape(repo: Repo, user: User): Json {
  const access = repo.permissionOf(user);
  const permissions = { admin: access === "admin", push: atLeast(access, "write"), pull: true };
  const { hasIssues, defaultBranch } = repo.settings;
  return { ...repositoryShape(repo), has_issues: hasIssues, default_branch: defaultBranch, permissions };
}

/** Loaded only when a secret is stored, since it is slow to load. Each repository's key follows from its id. */
async function boxOf(repo: Repo): Promise<{ key: string; open(sealed: string): string }> {
  const { default: sodium } = await import("libsodium-wrappers");
  await sodium.ready;
  const { publicKey, privateKey } = sodium.crypto_box_seed_keypair(
    sodium.from_string(String(repo.id).padStart(32)),
  );
  return {
    key: Buffer.from(publicKey).toString("base64"),
    open: (sealed) =>
      sodium.crypto_box_seal_open(
        Uint8Array.from(Buffer.from(sealed, "base64")),
        publicKey,
        privateKey,
        "text",
      ),
  };
}

async function create(request: ApiRequest, organisation: User | null): Promise<Reply> {
  const { world, credential } = request;
  if (credential?.user.type !== "User") throw new Rejection(401, "Requires authentication");
  const { user } = credential;
  const owner = organisation ?? user;
  if (organisation && !world.organisations.get(organisation)?.includes(user)) notFound();
  const body = bodyAs(request, NewRepository);
  if (world.repoNamed(owner.login, body.name)) invalid("Repository", "name already exists on this account");
  const repo = await world.createRepo(owner, body.name, {
    private: body.private,
    actionsMayOpenPulls: false,
  });
  if (organisation) repo.grant(user, "admin");
  return { status: 201, body: settingsShape(repo, user) };
}

export const CREATION_ROUTES: [pattern: string, handle: (request: ApiRequest) => Promise<Reply>][] = [
  ["POST /user/repos", (request) => create(request, null)],
  [
    "POST /orgs/([^/]+)/repos",
    (request) => create(request, request.world.userNamed(request.params[0] ?? "") ?? notFound()),
  ],
];

function rulesetsOf({ world, repo }: RepoRequest): Ruleset[] {
  if (repo.private && world.freePlan.has(repo.owner))
    throw new Rejection(403, "Upgrade to GitHub Pro or make this repository public to enable this feature.");
  return repo.settings.rulesets;
}

function rulesetIn(request: RepoRequest): Ruleset {
  return rulesetsOf(request).find(({ id }) => id === Number(request.params[0])) ?? notFound();
}

function rulesetBody(request: RepoRequest): Omit<Ruleset, "id"> {
  const { world, repo } = request;
  const body = bodyAs(request, RulesetBody);
  const installed = (id: number): boolean =>
    world.installations.some(({ app, repos }) => app.id === id && repos.includes(repo));
  if (
    body.bypass_actors.some(
      ({ actor_type, actor_id }) => actor_type === "Integration" && !installed(actor_id),
    )
  )
    invalid("Ruleset", "Actor must be part of the ruleset source or owner organization");
  return body;
}

function rulesetSummary(repo: Repo, { id, name, target, enforcement }: Ruleset): Json {
  return {
    ...identity("RRS", id),
    name,
    target,
    enforcement,
    source_type: "Repository",
    source: repo.fullName,
  };
}

function rulesetShape({ repo, user }: RepoRequest, ruleset: Ruleset): Json {
  const { conditions, rules, bypass_actors } = ruleset;
  return {
    ...rulesetSummary(repo, ruleset),
    conditions,
    rules,
    ...(repo.permissionOf(user) === "admin" && { bypass_actors }),
  };
}

export const ADMIN_ROUTES: RepoRoute[] = [
  ["GET ", "read", ({ repo, user }) => ({ status: 200, body: settingsShape(repo, user) })],
  [
    "PATCH ",
    "admin",
    (request) => {
      const { settings } = request.repo;
      const { has_issues = settings.hasIssues, default_branch } = bodyAs(request, RepositoryChange);
      if (default_branch && !request.repo.tip(default_branch))
        invalid("Repository", "The branch was not found");
      Object.assign(settings, {
        hasIssues: has_issues,
        defaultBranch: default_branch ?? settings.defaultBranch,
      });
      return { status: 200, body: settingsShape(request.repo, request.user) };
    },
  ],
  [
    "GET /branches",
    "read",
    (request) =>
      paged(request, [...request.repo.tips], (page) =>
        page.map(([ref, sha]) => ({
          name: ref.slice("refs/heads/".length),
          commit: { sha, url: `${request.repo.apiUrl}/commits/${sha}` },
          protected: false,
        })),
      ),
  ],
  [
    "GET /labels",
    "read",
    (request) =>
      paged(request, request.repo.settings.labels, (page) =>
        page.map((name) => labelShape(request.repo, name)),
      ),
  ],
  [
    "POST /labels",
    "write",
    (request) => {
      const { repo } = request;
      const { name } = bodyAs(request, NewLabel);
      if (repo.settings.labels.includes(name))
        throw new Rejection(422, "Validation Failed", [
          { resource: "Label", code: "already_exists", field: "name" },
        ]);
      repo.settings.labels.push(name);
      return { status: 201, body: labelShape(repo, name) };
    },
  ],
  [
    "GET /actions/permissions",
    "admin",
    ({ repo: { settings } }) => ({
      status: 200,
      body: settings.actionsEnabled ? { enabled: true, allowed_actions: "all" } : { enabled: false },
    }),
  ],
  [
    "GET /actions/permissions/workflow",
    "admin",
    ({ repo }) => ({
      status: 200,
      body: {
        default_workflow_permissions: "read",
        can_approve_pull_request_reviews: repo.actionsMayOpenPulls,
      },
    }),
  ],
  [
    "PUT /actions/permissions/workflow",
    "admin",
    (request) => {
      request.repo.actionsMayOpenPulls = bodyAs(
        request,
        z.object({ can_approve_pull_request_reviews: z.boolean() }),
      ).can_approve_pull_request_reviews;
      return NO_CONTENT;
    },
  ],
  [
    "GET /actions/secrets",
    "admin",
    (request) => {
      const [names, at] = [[...request.repo.settings.secrets.keys()], request.world.clock.now()];
      return paged(request, names, (page) => ({
        total_count: names.length,
        secrets: page.map((name) => ({ name, created_at: at, updated_at: at })),
      }));
    },
  ],
  [
    "GET /actions/secrets/public-key",
    "admin",
    async ({ repo }) => ({ status: 200, body: { key_id: String(repo.id), key: (await boxOf(repo)).key } }),
  ],
  [
    "PUT /actions/secrets/(\\w+)",
    "admin",
    async (request) => {
      const {
        repo,
        params: [name = ""],
      } = request;
      const { encrypted_value, key_id } = bodyAs(request, NewSecret);
      if (key_id !== String(repo.id)) invalid("Secret", "key_id is not the repository's");
      const isNew = !repo.settings.secrets.has(name);
      repo.settings.secrets.set(name, (await boxOf(repo)).open(encrypted_value));
      return isNew ? { status: 201, body: {} } : NO_CONTENT;
    },
  ],
  [
    "GET /rulesets",
    "read",
    (request) =>
      paged(request, rulesetsOf(request), (page) => page.map((one) => rulesetSummary(request.repo, one))),
  ],
  [
    "GET /rulesets/(\\d+)",
    "read",
    (request) => ({ status: 200, body: rulesetShape(request, rulesetIn(request)) }),
  ],
  [
    "POST /rulesets",
    "admin",
    (request) => {
      const rulesets = rulesetsOf(request);
      const made = { ...rulesetBody(request), id: request.world.nextId() };
      if (rulesets.some(({ name }) => name === made.name)) invalid("Ruleset", "Name must be unique");
      rulesets.push(made);
      return { status: 201, body: rulesetShape(request, made) };
    },
  ],
  [
    "PUT /rulesets/(\\d+)",
    "admin",
    (request) => ({
      status: 200,
      body: rulesetShape(request, Object.assign(rulesetIn(request), rulesetBody(request))),
    }),
  ],
  [
    "DELETE /rulesets/(\\d+)",
    "admin",
    (request) => {
      const rulesets = rulesetsOf(request);
      rulesets.splice(rulesets.indexOf(rulesetIn(request)), 1);
      return NO_CONTENT;
    },
  ],
];

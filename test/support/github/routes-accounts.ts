import { type App, type Installation, notFound, Rejection } from "./model.ts";
import { type ApiRequest, paged, type RepoRoute, type Route } from "./routing.ts";
import {
  APP_PERMISSIONS,
  appShape,
  installationShape,
  profileShape,
  repositoryShape,
  userShape,
} from "./shapes-accounts.ts";

function signedIn({ app }: ApiRequest): App {
  if (app === null) throw new Rejection(401, "A JSON web token could not be decoded");
  return app;
}

function installationsOf(request: ApiRequest): Installation[] {
  const app = signedIn(request);
  return request.world.installations.filter((installation) => installation.app === app);
}

export const ACCOUNT_ROUTES: Route[] = [
  [
    "GET /user",
    ({ world, credential }) => {
      if (credential === null) throw new Rejection(401, "Requires authentication");
      if (credential.user.type === "Bot") throw new Rejection(403, "Resource not accessible by integration");
      return { status: 200, body: profileShape(world, credential.user) };
    },
  ],
  ["GET /app", (request) => ({ status: 200, body: appShape(request.world, signedIn(request)) })],
  [
    "GET /app/installations",
    (request) =>
      paged(request, installationsOf(request), (page) =>
        page.map((one) => installationShape(request.world, one)),
      ),
  ],
  [
    "GET /repos/([^/]+)/([^/]+)/installation",
    (request) => {
      const [owner = "", name = ""] = request.params;
      const repo = request.world.repoNamed(owner, name);
      const installation =
        installationsOf(request).find(({ repos }) => repo && repos.includes(repo)) ?? notFound();
      return { status: 200, body: installationShape(request.world, installation) };
    },
  ],
  [
    "POST /app/installations/(\\d+)/access_tokens",
    (request) => {
      const { world, params } = request;
      const installation = installationsOf(request).find(({ id }) => id === Number(params[0])) ?? notFound();
      const token = world.issueToken(
        "ghs",
        { user: installation.app.bot, repos: installation.repos, installation },
        1,
      );
      const expires = new Date(world.clock.ms() + 3_600_000).toISOString().replace(/\.\d+/, "");
      const body = {
        token,
        expires_at: expires,
        permissions: APP_PERMISSIONS,
        repository_selection: "selected",
      };
      return { status: 201, body };
    },
  ],
  [
    "GET /installation/repositories",
    (request) => {
      const repos = request.credential?.repos;
      if (!repos) throw new Rejection(403, "You must authenticate with an installation access token.");
      return paged(request, repos, (page) => ({
        total_count: repos.length,
        repository_selection: "selected",
        repositories: page.map(repositoryShape),
      }));
    },
  ],
];

export const REPOSITORY_ROUTES: RepoRoute[] = [
  [
    "GET /collaborators",
    "write",
    ({ world, repo, url }) => {
      const wanted = url.searchParams.get("permission");
      const body = [repo.owner, ...repo.collaborators.keys()]
        .map((user) => ({ ...userShape(world, user), role_name: repo.permissionOf(user) }))
        .filter(({ role_name }) => wanted === null || role_name === wanted);
      return { status: 200, body };
    },
  ],
  [
    "GET /collaborators/([^/]+)/permission",
    "write",
    ({ world, repo, params: [login = ""] }) => {
      const user = world.userNamed(login);
      if (user === undefined) throw new Rejection(404, `${login} is not a user`);
      const permission = repo.permissionOf(user);
      const role = { role_name: permission === "none" ? "" : permission };
      return { status: 200, body: { permission, ...role, user: { ...userShape(world, user), ...role } } };
    },
  ],
];

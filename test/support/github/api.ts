import type { IncomingHttpHeaders } from "node:http";
import { z } from "zod";
import type { Faults, Reply } from "./faults.ts";
import { atLeast } from "./forum.ts";
import { notFound, Rejection } from "./model.ts";
import { PIN_ROUTE } from "./pins.ts";
import { ACCOUNT_ROUTES, REPOSITORY_ROUTES } from "./routes-accounts.ts";
import { ADMIN_ROUTES, CREATION_ROUTES } from "./routes-admin.ts";
import { CHECK_ROUTES } from "./routes-checks.ts";
import { ISSUE_ROUTES } from "./routes-issues.ts";
import { PULL_ROUTES } from "./routes-pulls.ts";
import { REVIEW_ROUTES } from "./routes-reviews.ts";
import type { ApiRequest } from "./routing.ts";
import type { World } from "./world.ts";

/** A request, read to its end. */
export interface Incoming {
  method: string;
  url: URL;
  headers: IncomingHttpHeaders;
  bytes: Buffer;
  /** From the Authorization header, in any of its forms; empty when there is none. */
  token: string;
}

const REPO_ROUTES = [
  ...ADMIN_ROUTES,
  ...REPOSITORY_ROUTES,
  ...ISSUE_ROUTES,
  ...PULL_ROUTES,
  ...CHECK_ROUTES,
  ...REVIEW_ROUTES,
];

function captures(pattern: string, line: string): string[] | undefined {
  return new RegExp(`^${pattern}$`).exec(line)?.slice(1).map(decodeURIComponent);
}

function route(request: Omit<ApiRequest, "params">, method: string, path: string): Reply | Promise<Reply> {
  for (const [pattern, handle] of [...ACCOUNT_ROUTES, ...CREATION_ROUTES, PIN_ROUTE]) {
    const params = captures(pattern, `${method} ${path}`);
    if (params) return handle({ ...request, params });
  }
  const [, owner = "", name = "", rest = ""] = /^\/repos\/([^/]+)\/([^/]+)(.*)$/.exec(path) ?? notFound();
  const { world, credential } = request;
  if (credential === null) throw new Rejection(401, "Requires authentication");
  const repo = world.repoNamed(owner, name) ?? notFound();
  const access = repo.accessOf(credential);
  if (access === "none") notFound();
  for (const [pattern, needs, handle] of REPO_ROUTES) {
    const params = captures(pattern, `${method} ${rest}`);
    if (!params) continue;
    const isBot = credential.user.type === "Bot";
    if (!atLeast(access, isBot && method !== "GET" && needs === "read" ? "write" : needs)) {
      throw new Rejection(
        403,
        `Resource not accessible by ${isBot ? "integration" : "personal access token"}`,
      );
    }
    return handle({ ...request, params, repo, user: credential.user });
  }
  return notFound();
}

function withHtml({ pictures }: World, reply: Reply): Reply {
  const post = z.looseObject({ body: z.string() }).safeParse(reply.body).data;
  return post ? { ...reply, body: { ...post, body_html: pictures.rendered(post.body) } } : reply;
}

function parsed(bytes: Buffer): unknown {
  try {
    return bytes.length === 0 ? null : JSON.parse(bytes.toString());
  } catch {
    return undefined;
  }
}

/** Answers and logs a request to the REST API. Unlike GitHub's, it serves no repository without a token. */
export async function serveApi(world: World, faults: Faults, incoming: Incoming): Promise<Reply> {
  const { method, url, token } = incoming;
  const path = url.pathname.replace(/^\/api(\/v3)?/, "");
  const body = parsed(incoming.bytes);
  const login = world.credential(token)?.user.login ?? null;
  const isLater = Number(url.searchParams.get("page")) > 1 || url.searchParams.has("after");
  const reply = await faults.around(
    `${method} ${path}${isLater ? " (a later page)" : ""}`,
    token,
    async () => {
      try {
        const credential = world.credential(token);
        const app = credential === null ? world.appOf(token) : null;
        if (token !== "" && credential === null && app === null) throw new Rejection(401, "Bad credentials");
        if (body === undefined) throw new Rejection(400, "Problems parsing JSON");
        const routed = await route({ world, url, body, credential, app }, method, path);
        return incoming.headers.accept?.includes("full+json") ? withHtml(world, routed) : routed;
      } catch (error) {
        if (!(error instanceof Rejection)) throw error;
        const { status, message, errors } = error;
        return {
          status,
          body: { message, errors, documentation_url: `${world.url}/docs`, status: String(status) },
        };
      }
    },
  );
  const apiVersion = incoming.headers["x-github-api-version"]?.toString() ?? null;
  const query = Object.fromEntries(url.searchParams);
  world.requests.push({
    method,
    path,
    query,
    body,
    login,
    apiVersion,
    status: reply.status,
    response: reply.body,
  });
  const scopes = world.credential(token)?.scopes;
  return scopes ? { ...reply, headers: { ...reply.headers, "x-oauth-scopes": scopes.join(", ") } } : reply;
}

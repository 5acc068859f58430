import type { z } from "zod";
import type { Reply } from "./faults.ts";
import { type Access, type App, type Credential, Rejection, type User } from "./model.ts";
import type { Repo } from "./repo.ts";
import type { World } from "./world.ts";

export interface ApiRequest {
  world: World;
  url: URL;
  body: unknown;
  /** The captures of the route's pattern, decoded. */
  params: string[];
  credential: Credential | null;
  /** Set when the request carries an App's JWT. */
  app: App | null;
}

export interface RepoRequest extends ApiRequest {
  repo: Repo;
  user: User;
}

/** A pattern is a regular expression for the whole of "METHOD /path". */
export type Route = [pattern: string, handle: (request: ApiRequest) => Reply];

/** The same, with the path taken from after `/repos/{owner}/{repo}`. */
export type RepoRoute = [
  pattern: string,
  needs: Access,
  handle: (request: RepoRequest) => Reply | Promise<Reply>,
];

export function bodyAs<T>(request: ApiRequest, shape: z.ZodType<T>): T {
  const parsed = shape.safeParse(request.body);
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues.map((issue) => `${issue.path.join(".")}: ${issue.message}`);
  throw new Rejection(422, `Invalid request.\n\n${faults.join("\n")}`);
}

export function pageSize({ world, url }: Pick<ApiRequest, "world" | "url">): number {
  return Math.min(world.longestPage, Math.max(0, Math.floor(Number(url.searchParams.get("per_page")))) || 30);
}

export function linkTo(url: URL, name: string, value: string | number, rel: string): string {
  const target = new URL(url);
  target.searchParams.set(name, String(value));
  return `<${target}>; rel="${rel}"`;
}

/** One page of a list, with its Link header. */
export function paged<T>({ world, url }: ApiRequest, items: T[], render: (page: T[]) => unknown): Reply {
  const size = pageSize({ world, url });
  const page = Math.max(1, Number(url.searchParams.get("page")) || 1);
  const last = Math.ceil(items.length / size);
  const links = [
    ...(page > 1 ? [linkTo(url, "page", page - 1, "prev")] : []),
    ...(page < last ? [linkTo(url, "page", page + 1, "next"), linkTo(url, "page", last, "last")] : []),
    ...(page > 1 ? [linkTo(url, "page", 1, "first")] : []),
  ];
  const body = render(items.slice((page - 1) * size, page * size));
  return { status: 200, headers: links.length > 0 ? { link: links.join(", ") } : {}, body };
}

/** Applies `since`, `sort` and `direction`. */
export function arranged<T extends { id: number; updatedAt: string }>(
  { url }: ApiRequest,
  items: T[],
  usualDirection: "asc" | "desc",
): T[] {
  const since = Date.parse(url.searchParams.get("since") ?? "1970-01-01T00:00:00Z");
  if (Number.isNaN(since)) throw new Rejection(422, "The since parameter needs to be in ISO 8601 format.");
  const byUpdate = url.searchParams.get("sort") === "updated";
  const sorted = items
    .filter((item) => Date.parse(item.updatedAt) >= since)
    .sort((a, b) => (byUpdate ? Date.parse(a.updatedAt) - Date.parse(b.updatedAt) : 0) || a.id - b.id);
  return (url.searchParams.get("direction") ?? usualDirection) === "desc" ? sorted.reverse() : sorted;
}

export function inState<T extends { closedAt: string | null }>({ url }: ApiRequest, items: T[]): T[] {
  const state = url.searchParams.get("state") ?? "open";
  return items.filter((item) => state === "all" || (state === "open") === (item.closedAt === null));
}

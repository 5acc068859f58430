import type { Incoming } from "./api.ts";
import { noticePush } from "./branches.ts";
import type { Faults, Reply } from "./faults.ts";
import { atLeast } from "./forum.ts";
import type { Repo } from "./repo.ts";
import type { World } from "./world.ts";

const GIT_PATH = /^\/([^/]+)\/([^/]+?)(?:\.git)?\/(info\/refs|git-upload-pack|git-receive-pack)$/;

function refusal(status: number, text: string): Reply {
  const challenge = status === 401 && { "www-authenticate": 'Basic realm="GitHub"' };
  return { status, headers: { "content-type": "text/plain", ...challenge }, body: Buffer.from(`${text}\n`) };
}

/** The refs that a push asks to move, from the packet lines that open it. */
function refsIn(bytes: Buffer): string[] {
  const refs: string[] = [];
  for (let at = 0; ; ) {
    const length = Number.parseInt(bytes.toString("latin1", at, at + 4), 16);
    if (!(length > 4)) return refs;
    refs.push(...(/ (refs\/[^\0\s]+)/.exec(bytes.toString("utf8", at + 4, at + length))?.slice(1) ?? []));
    at += length;
  }
}

async function backend(
  repo: Repo,
  { method, url, headers, bytes }: Incoming,
  endpoint: string,
): Promise<Reply> {
  const env = {
    GIT_PROJECT_ROOT: repo.git.dir,
    GIT_HTTP_EXPORT_ALL: "1",
    GIT_PROTOCOL: headers["git-protocol"]?.toString() ?? "",
    PATH_INFO: `/${endpoint}`,
    QUERY_STRING: url.search.slice(1),
    REQUEST_METHOD: method,
    CONTENT_TYPE: headers["content-type"] ?? "",
    CONTENT_LENGTH: String(bytes.length),
    HTTP_CONTENT_ENCODING: headers["content-encoding"] ?? "",
  };
  const { out, err } = await repo.git.attempt(["http-backend"], { input: bytes, env });
  const split = out.indexOf("\r\n\r\n");
  if (split === -1) return refusal(500, err);
  const lines = out.toString("latin1", 0, split).split("\r\n");
  const { status = "200", ...rest } = Object.fromEntries(
    lines.map((line) => [line.slice(0, line.indexOf(":")).toLowerCase(), line.slice(line.indexOf(":") + 2)]),
  );
  return { status: Number.parseInt(status, 10), headers: rest, body: out.subarray(split + 4) };
}

/** Git's smart HTTP, behind the same tokens and permissions as the API. */
export function serveGit(world: World, faults: Faults, incoming: Incoming): Promise<Reply> {
  const [, owner = "", name = "", endpoint = ""] = GIT_PATH.exec(incoming.url.pathname) ?? [];
  const repo = world.repoNamed(owner, name);
  const service = endpoint === "info/refs" ? incoming.url.searchParams.get("service") : endpoint;
  const needs = service === "git-receive-pack" ? "write" : "read";
  const refs = endpoint === "git-receive-pack" ? refsIn(incoming.bytes) : [];

  async function serve(): Promise<Reply> {
    const credential = world.credential(incoming.token);
    const access = repo?.accessOf(credential) ?? "none";
    if (credential === null && (incoming.token !== "" || !atLeast(access, needs))) {
      return refusal(401, "Invalid username or token.");
    }
    if (repo === undefined || access === "none") return refusal(404, "Repository not found.");
    if (!atLeast(access, needs)) return refusal(403, "Write access to repository not granted.");
    if (credential === null || refs.length === 0) return backend(repo, incoming, endpoint);
    if (refs.some((ref) => repo.forbids(credential.user, ref, "push")))
      return refusal(403, "GH013: Repository rule violations found.");
    return repo.exclusively(async () => {
      const reply = await backend(repo, incoming, endpoint);
      const changes = (await noticePush(repo, credential.user)).map(({ change }) => change);
      world.pushes.push({ repo: repo.fullName, login: credential.user.login, changes });
      return reply;
    });
  }

  if (refs.length > 0) return faults.around(`PUSH ${owner}/${name} ${refs.join(" ")}`, incoming.token, serve);
  // Git first knocks without its token; that is not the fetch.
  const startsFetch =
    endpoint === "info/refs" && needs === "read" && (incoming.token !== "" || !repo?.private);
  return startsFetch ? faults.around(`FETCH ${owner}/${name}`, incoming.token, serve) : serve();
}

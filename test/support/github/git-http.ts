import { gunzipSync } from "node:zlib";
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

/** One line of git's wire protocol. */
export function packetLine(text: string): string {
  return (Buffer.byteLength(text) + 4).toString(16).padStart(4, "0") + text;
}

/** In version 2 a fetch opens with what the server can do, which is the same for every repository. */
let capabilities: Buffer | undefined;

/** What `git http-backend` does, without its two processes for each request. */
async function backend(repo: Repo, { method, headers, bytes }: Incoming, service: string): Promise<Reply> {
  const env = { GIT_PROTOCOL: headers["git-protocol"]?.toString() ?? "" };
  const args = [service.replace("git-", ""), "--stateless-rpc", "."];
  const answer = (kind: string, body: Buffer): Reply => ({
    status: 200,
    headers: { "content-type": `application/x-${service}-${kind}` },
    body,
  });
  if (method === "POST") {
    const input = headers["content-encoding"] === "gzip" ? gunzipSync(bytes) : bytes;
    return answer("result", (await repo.git.attempt(args, { input, env })).out);
  }
  const advertised = async (): Promise<Buffer> =>
    (await repo.git.attempt([...args, "--advertise-refs"], { env })).out;
  if (service === "git-upload-pack" && env.GIT_PROTOCOL === "version=2") {
    capabilities ??= await advertised();
    return answer("advertisement", capabilities);
  }
  const opening = Buffer.from(`${packetLine(`# service=${service}\n`)}0000`);
  return answer("advertisement", Buffer.concat([opening, await advertised()]));
}

/** Git's smart HTTP, behind the same tokens and permissions as the API. */
export function serveGit(world: World, faults: Faults, incoming: Incoming): Promise<Reply> {
  const [, owner = "", name = "", endpoint = ""] = GIT_PATH.exec(incoming.url.pathname) ?? [];
  const repo = world.repoNamed(owner, name);
  const service = endpoint === "info/refs" ? (incoming.url.searchParams.get("service") ?? "") : endpoint;
  const needs = service === "git-receive-pack" ? "write" : "read";
  const refs = endpoint === "git-receive-pack" ? refsIn(incoming.bytes) : [];

  async function serve(): Promise<Reply> {
    const credential = world.credential(incoming.token);
    const access = repo?.accessOf(credential) ?? "none";
    if (credential === null && (incoming.token !== "" || !atLeast(access, needs))) {
      return refusal(401, "Invalid username or token.");
    }
    if (repo === undefined || access === "none") return refusal(404, "Repository not found.");
    if (!/^git-(upload|receive)-pack$/.test(service)) return refusal(403, "Only smart HTTP is served.");
    if (!atLeast(access, needs)) return refusal(403, "Write access to repository not granted.");
    if (credential === null || refs.length === 0) return backend(repo, incoming, service);
    if (refs.some((ref) => repo.forbids(credential.user, ref, "push")))
      return refusal(403, "GH013: Repository rule violations found.");
    return repo.exclusively(async () => {
      const reply = await backend(repo, incoming, service);
      const changes = (await noticePush(repo, credential.user)).map(({ change }) => change);
      world.pushes.push({ repo: repo.fullName, login: credential.user.login, changes });
      return reply;
    });
  }

  if (refs.length > 0) return faults.around(`PUSH ${owner}/${name} ${refs.join(" ")}`, incoming.token, serve);
  if (endpoint === "git-upload-pack") {
    const step = incoming.bytes.includes("command=ls-refs") ? "REFS" : "PACK";
    return faults.around(`${step} ${owner}/${name}`, incoming.token, serve);
  }
  // Git first knocks without its token; that is not the fetch.
  const startsFetch =
    endpoint === "info/refs" && needs === "read" && (incoming.token !== "" || !repo?.private);
  return startsFetch ? faults.around(`FETCH ${owner}/${name}`, incoming.token, serve) : serve();
}

import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { serveApi } from "./api.ts";
import type { Files } from "./bare-git.ts";
import { asksForDescriptionHistory, descriptionHistory } from "./description-history.ts";
import { type Fault, Faults, HANG_UP, type Reply } from "./faults.ts";
import { serveGit } from "./git-http.ts";
import { lastEditors } from "./last-editors.ts";
import type { User } from "./model.ts";
import { PICTURES_PATH } from "./pictures.ts";
import { Repo } from "./repo.ts";
import { World } from "./world.ts";

export { ANY_WRITE, type Fault } from "./faults.ts";
export type { App, Installation, User, Webhook } from "./model.ts";
export { deliver } from "./webhooks.ts";
export type { Repo };

export interface RepoOptions {
  /** True by default. */
  private?: boolean;
  /** True by default, as after set-up; a new repository on GitHub has it off. */
  actionsMayOpenPulls?: boolean;
  /** A first commit on `main`. Without it the repository is empty. */
  files?: Files;
}

function tokenOf(authorization = ""): string {
  const [scheme = "", value = ""] = authorization.split(" ");
  if (scheme.toLowerCase() !== "basic") return value;
  const [user = "", password = ""] = Buffer.from(value, "base64").toString().split(":");
  return password || user;
}

/** A small stateful GitHub on loopback: the REST API at `api`, and real git at `url`. */
export class GitHub extends World {
  readonly #server: Server;
  readonly #dir: string;
  readonly #faults = new Faults(this);
  readonly #serving = new Set<Promise<void>>();
  readonly #crashes: unknown[] = [];

  constructor(server: Server, dir: string) {
    super(`http://127.0.0.1:${(server.address() as AddressInfo).port}`);
    this.#server = server;
    this.#dir = dir;
    server.on("request", (request, response) => {
      const serving = this.#serve(request, response)
        .catch((error: unknown) => {
          this.#crashes.push(error);
          response.destroy();
        })
        .finally(() => this.#serving.delete(serving));
      this.#serving.add(serving);
    });
  }

  async createRepo(owner: User, name: string, options: RepoOptions = {}): Promise<Repo> {
    const repo = new Repo(this, owner, name, await mkdtemp(join(this.#dir, "repo-")));
    repo.private = options.private ?? true;
    repo.actionsMayOpenPulls = options.actionsMayOpenPulls ?? true;
    await repo.git.run(["init", "--quiet", "--bare", "--template=", "--initial-branch=main"]);
    this.repos.push(repo);
    if (options.files) await repo.push(owner, "main", options.files, { message: "Start", from: null });
    return repo;
  }

  /** Arms a fault. The result counts how often it has struck. */
  fail(fault: Fault): { readonly struck: number } {
    return this.#faults.arm(fault);
  }

  clearFaults(): void {
    this.#faults.clear();
  }

  /** Throws if the fake itself, or a staged race, crashed: a client's retry would otherwise hide that. */
  async stop(): Promise<void> {
    this.#server.close();
    this.#server.closeAllConnections();
    await Promise.all(this.#serving);
    await rm(this.#dir, { recursive: true, force: true });
    if (this.#crashes.length > 0) throw this.#crashes[0];
  }

  async #serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const bytes = await buffer(request).catch(() => null);
    if (bytes === null) return;
    const { method = "GET", headers } = request;
    const url = new URL(this.url + request.url);
    const incoming = { method, url, headers, bytes, token: tokenOf(headers.authorization) };
    if (url.pathname.startsWith(PICTURES_PATH))
      return this.#answer(response, this.pictures.serve(url, incoming.token));
    const asksForWriters = url.pathname === "/api/graphql" && bytes.includes("query Writers(");
    if (asksForWriters || asksForDescriptionHistory(incoming)) {
      const query = async (): Promise<Reply> =>
        (asksForWriters ? lastEditors : descriptionHistory)(this, incoming);
      return this.#answer(response, await this.#faults.around("QUERY", incoming.token, query));
    }
    const serve = /^\/api\/(v3\/|graphql$)/.test(url.pathname) ? serveApi : serveGit;
    this.#answer(response, await serve(this, this.#faults, incoming));
  }

  #answer(response: ServerResponse, { status, headers, body }: Reply): void {
    if (status === HANG_UP) {
      response.destroy();
      return;
    }
    const date = new Date(this.clock.ms()).toUTCString();
    response.writeHead(status, { date, "content-type": "application/json; charset=utf-8", ...headers });
    response.end(Buffer.isBuffer(body) ? body : JSON.stringify(body));
  }
}

export async function startGitHub(): Promise<GitHub> {
  // An idle connection stays open, so that no client picks one up just as it closes.
  const server = createServer({ keepAliveTimeout: 0 }).listen(0, "127.0.0.1");
  await once(server, "listening");
  return new GitHub(server, await mkdtemp(join(tmpdir(), "carrel-github-")));
}

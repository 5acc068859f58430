import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { chown, mkdtemp, rm, writeFile } from "node:fs/promises";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import { eventually } from "../../surfaces/programs.ts";

export interface Answer<Body> {
  status: number;
  body: Body;
}

export interface Person {
  login: string;
  token: string;
  /** Asks the API, whatever it may answer. */
  attempt<Body>(method: string, path: string, body?: object): Promise<Answer<Body>>;
  /** Asks the API, which must agree. */
  ask<Body>(method: string, path: string, body?: object): Promise<Body>;
}

export interface Gitea {
  url: string;
  account(login: string): Promise<Person>;
  stop(): Promise<void>;
}

/** Gitea refuses to run as root. */
const NOBODY = 65_534;

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

function program(): string {
  const found = (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, "gitea"))
    .find(existsSync);
  if (found) return found;
  throw new Error(
    "These tests need `gitea` on the PATH. Run `micromamba create --prefix /tmp/gitea --channel conda-forge gitea`, and add /tmp/gitea/bin to the PATH.",
  );
}

/** It reaches nothing but loopback. */
function settings(folder: string, port: number): string {
  return `WORK_PATH = ${folder}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = ${port}
ROOT_URL = http://127.0.0.1:${port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
SQLITE_TIMEOUT = 20000
[security]
INSTALL_LOCK = true
[cron]
ENABLED = false
[cron.update_checker]
ENABLED = false
[picture]
DISABLE_GRAVATAR = true
[webhook]
ALLOWED_HOST_LIST = loopback
[log]
LEVEL = Error
`;
}

function person(url: string, login: string, token: string): Person {
  async function attempt<Body>(method: string, path: string, body?: object): Promise<Answer<Body>> {
    const response = await fetch(`${url}/api/v1${path}`, {
      method,
      headers: { authorization: `token ${token}`, "content-type": "application/json" },
      body: body ? JSON.stringify(body) : null,
    });
    return { status: response.status, body: JSON.parse((await response.text()) || "null") };
  }
  async function ask<Body>(method: string, path: string, body?: object): Promise<Body> {
    const answer = await attempt<Body>(method, path, body);
    if (answer.status >= 300) throw new Error(`${method} ${path} as ${login}: ${JSON.stringify(answer)}`);
    return answer.body;
  }
  return { login, token, attempt, ask };
}

/** A real Gitea on loopback, with no accounts yet. */
export async function startGitea(moreSettings = ""): Promise<Gitea> {
  const gitea = program();
  const [folder, port] = [await mkdtemp(join(tmpdir(), "carrel-gitea-")), await freePort()];
  const [config, url] = [join(folder, "app.ini"), `http://127.0.0.1:${port}`];
  await writeFile(config, settings(folder, port) + moreSettings);
  const asRoot = process.getuid?.() === 0;
  if (asRoot) await Promise.all([folder, config].map((path) => chown(path, NOBODY, NOBODY)));
  const options = {
    cwd: folder,
    env: { PATH: process.env.PATH, HOME: folder },
    ...(asRoot && { uid: NOBODY, gid: NOBODY }),
  };
  const run = async (...args: string[]): Promise<string> =>
    (await promisify(execFile)(gitea, ["--config", config, ...args], options)).stdout;

  await run("migrate");
  const server = spawn(gitea, ["--config", config, "web"], { ...options, stdio: "ignore" });
  const exit = once(server, "exit");
  async function stop(): Promise<void> {
    server.kill("SIGKILL");
    await exit;
    await rm(folder, { recursive: true, force: true, maxRetries: 5 });
  }
  await eventually(() => fetch(`${url}/api/healthz`)).catch(async (error: unknown) => {
    await stop();
    throw error;
  });

  return {
    url,
    stop,
    async account(login) {
      const said = await run(
        ...["admin", "user", "create", "--username", login, "--email", `${login}@example.org`],
        ...["--random-password", "--must-change-password=false", "--access-token"],
        // The rights that the manual asks for, and no more.
        ...["--access-token-scopes", "write:repository,write:issue,write:user"],
      );
      return person(url, login, /\b[0-9a-f]{40}\b/.exec(said)?.[0] ?? "");
    },
  };
}

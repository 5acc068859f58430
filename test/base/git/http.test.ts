import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { afterEach, beforeEach, describe, expect, test } from "vitest";
import { openMirror } from "../../../src/base/git/mirror.ts";
import type { Repository } from "../../../src/base/git/repository.ts";
import { closedLater, created, folder, herGit, land, refreshed, write } from "./scratch.ts";

let origin: Repository;
let server: Server;
let url: string;
let token: string;
let onPush: "answer" | "forbid" | "drop request" | "drop answer";

beforeEach(async () => {
  origin = await created();
  herGit(origin.dir, "config", "uploadpack.allowFilter", "true");
  await land(origin, "main", { a: "1", b: "2" });
  token = "Bearer first-secret";
  onPush = "answer";
  server = createServer(async (request, response) => {
    const [path = "", query = ""] = (request.url ?? "").split("?");
    const pushing = path.endsWith("/git-receive-pack");
    if (request.headers.authorization !== token) return void response.writeHead(401).end();
    if (pushing && onPush === "forbid") return void response.writeHead(403).end();
    if (pushing && onPush === "drop request") return void response.writeHead(502).end();
    const env = {
      PATH: process.env.PATH,
      GIT_PROJECT_ROOT: origin.dir,
      GIT_HTTP_EXPORT_ALL: "1",
      GIT_PROTOCOL: String(request.headers["git-protocol"] ?? ""),
      REMOTE_USER: "reader",
      REQUEST_METHOD: request.method,
      PATH_INFO: path,
      QUERY_STRING: query,
      CONTENT_TYPE: request.headers["content-type"],
    };
    const backend = spawn("git", ["http-backend"], { env });
    request.pipe(backend.stdin);
    const output = await buffer(backend.stdout);
    if (pushing && onPush === "drop answer") return void response.writeHead(502).end();
    const split = output.indexOf("\r\n\r\n");
    const type = /Content-Type: (.*)/.exec(output.toString("latin1", 0, split))?.[1] ?? "";
    response.writeHead(200, { "content-type": type }).end(output.subarray(split + 4));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
});

afterEach(() => {
  server.close();
});

async function mirror(address = url): Promise<Repository> {
  return closedLater(await openMirror(join(folder(), "mirror"), address, async () => token));
}

describe("a home behind HTTP", () => {
  test("is given the current token each time, and the token stays off the disk", async () => {
    const repository = await mirror();
    const main = (await refreshed(repository)).tip("main") ?? "";
    expect(String(await repository.read(main, "a"))).toBe("1");
    token = "Bearer second-secret";
    expect(String(await repository.read(main, "b"))).toBe("2");
    token = "Bearer third-secret";
    expect(await land(repository, "record", { c: "3" })).toBe(await origin.resolve("record"));
    expect(readFileSync(join(repository.gitDir, "config"), "utf8")).not.toContain("secret");
  });

  test("a push that landed counts, even if its answer was lost", async () => {
    onPush = "drop answer";
    expect(await land(await mirror(), "record", { c: "3" })).toBe(await origin.resolve("record"));
  });

  test.each([
    ["forbid", "not-allowed"],
    ["drop request", "home-unreachable"],
  ] as const)("when the server says %s, a push fails as %s", async (behaviour, code) => {
    onPush = behaviour;
    await expect(land(await mirror(), "record", { c: "3" })).rejects.toMatchObject({ code });
  });

  test("a wrong token is refused without a prompt", async () => {
    const repository = await mirror();
    repository.authorize(url, async () => "Bearer stale");
    await expect(refreshed(repository)).rejects.toMatchObject({ code: "not-allowed" });
  });

  test("an unreachable home is reported without the password in its address", async () => {
    const repository = await mirror(url.replace("//", "//reader:secret@"));
    const home = await refreshed(repository);
    server.removeAllListeners("request").on("request", (request) => request.socket.destroy());
    const expected = { code: "home-unreachable", message: expect.not.stringContaining("secret") };
    await expect(home.refresh()).rejects.toMatchObject(expected);
    await expect(home.advance("record", null, await write(repository, null, {}))).rejects.toMatchObject(
      expected,
    );
    await expect(repository.read(home.tip("main") ?? "", "a")).rejects.toMatchObject(expected);
  });
});

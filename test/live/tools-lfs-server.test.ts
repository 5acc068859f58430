import { readFileSync, rmSync } from "node:fs";
import type { IncomingMessage, ServerResponse } from "node:http";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { describe, expect, test } from "vitest";
import { sha256 } from "../../src/base/core/hash.ts";
import { storeInLfs } from "../../src/base/git/lfs.ts";
import { Repository } from "../../src/base/git/repository.ts";
import { gitAuthorization } from "../../src/kernel/library/credentials.ts";
import { closedLater, STAMP } from "../base/git/scratch.ts";
import { useScene } from "../features/hosting/scene.ts";
import { Cli } from "../support/cli.ts";
import { forward, serve } from "../support/front.ts";

const scene = useScene();
const SIGNED = "RemoteAuth one-transfer";
const PATH = "papers/large.bin";
const LARGE = Buffer.from("Herons, at great length.\n");

/** The GitHub fake with an LFS server. `transfers` has the Authorization headers of each upload and download. */
async function forgeWithLfs(
  storage: "elsewhere" | "here",
  signs: boolean,
): Promise<{ url: string; transfers: string[][] }> {
  const [objects, transfers] = [new Map<string, Buffer>(), [] as string[][]];
  const isAda = ({ headers }: IncomingMessage): boolean =>
    headers.authorization === gitAuthorization(scene.ada.token);
  async function transfer(incoming: IncomingMessage, response: ServerResponse): Promise<unknown> {
    const [body, oid] = [await buffer(incoming), incoming.url?.slice(-64) ?? ""];
    if (storage === "here" && !signs && !isAda(incoming)) return response.writeHead(401).end();
    transfers.push(incoming.headersDistinct.authorization ?? []);
    if (incoming.method === "PUT") objects.set(oid, body);
    return response.end(incoming.method === "GET" ? objects.get(oid) : "");
  }
  const elsewhere = await serve(transfer);
  const url: string = await serve(async (incoming, response) => {
    const [repo, endpoint] = incoming.url?.split("/info/lfs/") ?? [];
    if (!endpoint) return forward(incoming, response, scene.github.url);
    if (/^objects\/\w{64}$/.test(endpoint)) return transfer(incoming, response);
    if (!isAda(incoming)) return response.writeHead(401).end();
    if (endpoint !== "objects/batch") return response.writeHead(404).end();
    const { operation, objects: wanted } = JSON.parse(String(await buffer(incoming)));
    const answers = wanted.map((object: { oid: string }) => {
      const href = `${storage === "here" ? `${url}${repo}/info/lfs/objects` : elsewhere}/${object.oid}`;
      return {
        ...object,
        actions: { [operation]: { href, header: signs ? { Authorization: SIGNED } : {} } },
      };
    });
    return response
      .setHeader("content-type", "application/vnd.git-lfs+json")
      .end(JSON.stringify({ objects: answers }));
  });
  return { url, transfers };
}

async function addLargeFile(cli: Cli): Promise<void> {
  const repository = closedLater(await Repository.open(cli.dir));
  const files = [
    { path: PATH, content: await storeInLfs(repository, LARGE) },
    { path: "papers/.gitattributes", content: Buffer.from("*.bin filter=lfs\n") },
  ];
  cli.git("merge", await repository.commit({ ...STAMP, parents: [cli.git("rev-parse", "main")], files }));
}

describe.each([
  ["elsewhere", false],
  ["elsewhere", true],
  ["here", true],
  ["here", false],
] as const)("with large files stored %s, and signed by the server: %s", (storage, signs) => {
  const expected = (): string[] =>
    signs ? [SIGNED] : storage === "here" ? [gitAuthorization(scene.ada.token)] : [];

  test("set-up sends each with the one header that its store asks for, and a folder that is behind gets it back", async () => {
    const { url, transfers } = await forgeWithLfs(storage, signs);
    const cli = scene.terminal({ GITHUB_SERVER_URL: url });
    await cli.json("init", ".");
    const before = cli.git("rev-parse", "main");
    await addLargeFile(cli);
    await cli.json("github", "setup", `ada/${storage}-${signs}`, "--app", "7");
    expect(transfers).toEqual([expected()]);

    cli.git("reset", "--hard", before);
    rmSync(join(cli.dir, ".git/lfs/objects"), { recursive: true });
    await cli.json("proposals");
    expect(sha256(readFileSync(join(cli.dir, PATH)))).toBe(sha256(LARGE));
    expect(transfers).toEqual([expected(), expected()]);
    expect(readFileSync(join(cli.dir, ".git/config"), "utf8")).not.toContain(scene.ada.token);
  });

  test("so do a backup and its drill", async () => {
    const { url, transfers } = await forgeWithLfs(storage, signs);
    const { name } = await scene.github.createRepo(scene.ada, `backup-${storage}-${signs}`);
    const cli = await Cli.holding();
    await addLargeFile(cli);
    await cli.json(
      "mirror",
      "--backup",
      `${url.replace("//", `//x-access-token:${scene.ada.token}@`)}/ada/${name}.git`,
    );
    expect(await cli.json("drill")).toMatchObject({ restored: { largeFiles: 1, lost: [] } });
    expect(transfers).toEqual([expected(), expected()]);
  });
});

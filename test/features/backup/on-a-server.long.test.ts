import { randomBytes } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { isPublic } from "../../../src/base/git/public-access.ts";
import { created, folder, withEnvironment } from "../../base/git/scratch.ts";
import { Cli } from "../../support/cli.ts";
import { forward, serve } from "../../support/front.ts";
import type { Repo } from "../../support/github/index.ts";
import { useScene } from "../hosting/scene.ts";

const scene = useScene();
let original: Cli;

beforeAll(async () => {
  original = await Cli.holding();
});

const newRepo = (options = {}): Promise<Repo> =>
  scene.github.createRepo(scene.ada, `backup-${scene.github.repos.length}`, options);
const through = (server: string, { fullName }: Repo): string =>
  `${server.replace("//", `//ada:${scene.ada.token}@`)}/${fullName}.git`;

test.each([403, 407, 429, 503, "silence"] as const)(
  "a public repository gets nothing when the anonymous question meets %s",
  async (failure) => {
    const repo = await newRepo({ private: false });
    const server = await serve((incoming, response) => {
      if (incoming.headers.authorization) forward(incoming, response, scene.github.url);
      else if (failure === "silence") response.destroy();
      else response.writeHead(failure).end();
    });
    const { code, stdout } = await original.copy().run("mirror", "--backup", through(server, repo));
    expect([code, repo.tip("record") ?? null]).toEqual([1, null]);
    expect(stdout).toContain("could not learn whether that repository is private");
  },
);

test("the question goes by her proxy, and without her sign-in", async () => {
  const [open, closed] = [await newRepo({ private: false }), await newRepo()];
  const unreachable = await serve((_, response) => response.destroy());
  const proxy = await serve((incoming, response) => forward(incoming, response, scene.github.url));
  const settings = join(folder(), "gitconfig");
  writeFileSync(settings, `[http]\nproxy=${proxy}\nextraHeader=Authorization: Bearer ${scene.ada.token}\n`);
  await withEnvironment({ GIT_CONFIG_GLOBAL: settings, no_proxy: "", NO_PROXY: "" }, async () => {
    const mirror = ({ fullName }: Repo) =>
      original.copy().run("mirror", "--backup", `${unreachable}/${fullName}.git`);
    expect(await mirror(open)).toMatchObject({ code: 1, stdout: expect.stringContaining("Anyone can read") });
    expect(await mirror(closed)).toMatchObject({ code: 0 });
  });
});

test("an ssh address is asked about on the web", async () => {
  const [open, closed] = [await newRepo({ private: false }), await newRepo()];
  const silent = await serve((_, response) => response.destroy());
  const settings = join(folder(), "gitconfig");
  const standIn = (server: string, host: string): string =>
    `[url "${server}/"]\ninsteadOf=https://${host}/\n`;
  writeFileSync(
    settings,
    standIn(scene.github.url, "forge.test") + standIn(silent, "own.test") + standIn(silent, "github.com"),
  );
  await withEnvironment({ GIT_CONFIG_GLOBAL: settings }, async () => {
    const repository = await created();
    for (const start of ["git@forge.test:", "ssh://git@forge.test:2222/"]) {
      expect(await isPublic(repository, `${start}${open.fullName}.git`)).toBe(true);
      expect(await isPublic(repository, `${start}${closed.fullName}.git`)).toBe(false);
    }
    expect(await isPublic(repository, "ada@own.test:/backups/library.git")).toBe(false);
    await expect(isPublic(repository, "ssh://git@ssh.github.com:443/ada/b.git")).rejects.toThrow(
      "could not learn",
    );
  });
});

test("with no token, a library whose git can push still records nothing while its home is public", async () => {
  const hers = original.copy({ GITHUB_SERVER_URL: scene.github.url, GH_TOKEN: scene.ada.token });
  await hers.json("github", "setup", "ada/tokenless", "--app", "7");
  const repo = scene.repo("tokenless");
  hers.git("config", "http.extraHeader", `Authorization: Bearer ${scene.ada.token}`);
  delete hers.env.GH_TOKEN;
  await hers.say("Good morning");
  const record = repo.tip("record");
  repo.private = false;
  expect((await hers.failure("say", "Good evening")).message).toContain("The repository is public");
  expect(repo.tip("record")).toBe(record);
});

test("a server that refuses a push in chunks takes a large backup, a library's first push, and a later one", async () => {
  const server = await serve((incoming, response) =>
    incoming.headers["transfer-encoding"]
      ? response.writeHead(400).end()
      : forward(incoming, response, scene.github.url),
  );
  const cli = original.copy({ GITHUB_SERVER_URL: server, GH_TOKEN: scene.ada.token });
  const scan = (): Buffer => randomBytes(1_500_000);
  await cli.add({ "first.bin": scan() }, "--merge");
  await cli.json("mirror", "--backup", through(server, await newRepo()));
  await cli.json("github", "setup", "ada/unchunked", "--app", "7");
  const { proposal } = await cli.add({ "second.bin": scan() });
  expect(scene.repo("unchunked").tip(`proposal/${proposal}`)).toEqual(expect.any(String));
});

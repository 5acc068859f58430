import { createHmac } from "node:crypto";
import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { afterEach, beforeEach, describe, expect, test } from "vitest";
import { type App, deliver } from "../../support/github/index.ts";
import {
  botComments,
  eventsOn,
  type HostedLibrary,
  recordFiles,
  startHostedLibrary,
} from "../../support/hosted-library.ts";
import { type ModelServer, startModelServer } from "../../support/model-server.ts";
import { CHEMISTRY, isPerformer, LATENCY, latestWords, sampleCast } from "../../support/sample-cast.ts";
import { CARREL, endPrograms, eventually, launch, type Running } from "../programs.ts";
import { walkTheLoop } from "../whole-loop.ts";

const SECRET = "a-webhook-secret";

let hosted: HostedLibrary;
let models: ModelServer;
let app: App;

beforeEach(async () => {
  [hosted, models] = await Promise.all([startHostedLibrary(), startModelServer(sampleCast)]);
  app = hosted.github.app("carrel");
  hosted.github.install(app, hosted.repo);
});
afterEach(async () => {
  // A server that still ran would write to the folders as they are removed.
  await endPrograms();
  await Promise.all([models.close(), hosted.stop()]);
});

async function launchServer(env: Record<string, string> = {}): Promise<Running> {
  return launch([CARREL, "serve"], {
    ...models.env("anthropic"),
    APP_ID: String(app.id),
    PRIVATE_KEY: app.privateKey.replaceAll("\n", "\\n"),
    WEBHOOK_SECRET: SECRET,
    PORT: "0",
    GITHUB_API_URL: hosted.github.api,
    CARREL_HOME: await hosted.folder(),
    ...env,
  });
}

async function startServer(env: Record<string, string> = {}): Promise<Running & { webhooks: string }> {
  const running = await launchServer(env);
  const address = /http:\/\/127\.0\.0\.1:\d+/;
  await eventually(() => expect(running.output()).toMatch(address));
  return { ...running, webhooks: `${address.exec(running.output())?.[0]}/api/github/webhooks` };
}

/** Each comes twice, as it may from GitHub. */
async function deliverAll(webhooks: string): Promise<void> {
  for (const webhook of hosted.github.takeWebhooks().flatMap((one) => [one, one])) {
    expect(await deliver(webhook, webhooks, SECRET)).toBe(200);
  }
}

describe("the App", () => {
  test("goes from a signed webhook to a merged edge and its recall, and stops cleanly", async () => {
    const { repo } = hosted;
    const server = await startServer();
    await walkTheLoop(hosted, models, {
      after: (assert) => eventually(() => deliverAll(server.webhooks).then(assert)),
      checksOn: (commit) =>
        Object.fromEntries(
          repo.checkRuns.filter(({ sha }) => sha === commit).map((run) => [run.name, run.conclusion]),
        ),
    });
    expect(repo.statuses).toEqual([]);
    server.child.kill("SIGTERM");
    expect(await server.exit).toBe(0);
  }, 240_000);

  test("catches up at the start on each library, keeps them apart, and leaves other repositories alone", async () => {
    const { github, repo, ada, bob } = hosted;
    const other = await hosted.another(bob, "notes");
    const code = await github.createRepo(ada, "code", { files: { "README.md": "Not a library.\n" } });
    for (const one of [other, code]) github.install(app, one);
    repo.openIssue(ada, "Coffee at night", LATENCY.question);
    other.openIssue(bob, "Chocolate", CHEMISTRY.question);
    code.openIssue(ada, "A bug", LATENCY.question);
    const keyFile = join(await hosted.folder(), "app.pem");
    await writeFile(keyFile, app.privateKey);

    const server = await startServer({ PRIVATE_KEY: "", PRIVATE_KEY_PATH: keyFile });
    await eventually(() => {
      for (const one of [repo, other]) expect(botComments(one, 1)).toEqual([expect.stringContaining("100%")]);
      expect(server.output()).toContain("ada/code: not a Carrel library");
    });
    expect((await recordFiles(repo, "transcript")).join()).not.toMatch(CHEMISTRY.cue);
    expect((await recordFiles(other, "transcript")).join()).not.toMatch(LATENCY.cue);
    expect([code.comments, code.tip("record")]).toEqual([[], null]);
    expect(await deliver(code.comment(ada, 1, "Hello"), server.webhooks, "another-secret")).toBe(400);
    await eventually(() => expect(server.output()).toContain("WEBHOOK_SECRET"));
  });

  test("a slow answer holds up no other thread, and its claim is given up when the server stops", async () => {
    const { repo, ada, bob } = hosted;
    models.script = (call) =>
      isPerformer(call) && LATENCY.cue.test(latestWords(call))
        ? { cut: "Caffeine", by: "silence" }
        : sampleCast(call);
    const slow = repo.openIssue(ada, "Coffee at night", LATENCY.question).number;
    const server = await startServer();
    await eventually(() => expect(models.calls).toHaveLength(1));

    const quick = repo.openIssue(bob, "Chocolate", CHEMISTRY.question).number;
    await deliverAll(server.webhooks);
    await eventually(() => expect(botComments(repo, quick)).toEqual([expect.stringContaining("100%")]));
    server.child.kill("SIGTERM");
    await eventually(() => expect(server.child.exitCode).toBe(0));
    expect(await eventsOn(repo)).toContainEqual(
      expect.objectContaining({ type: "turn.released", turn: "t1" }),
    );
    expect(botComments(repo, slow)).toEqual([]);
  });

  test("two replicas, given webhooks twice and backwards, answer each message once and in order", async () => {
    const { github, repo, ada, bob } = hosted;
    const replicas = await Promise.all([startServer(), startServer()]);
    const { number } = repo.openIssue(ada, "Greetings", "Good morning.");
    repo.comment(bob, number, "Good day.");
    for (const webhook of github.takeWebhooks().reverse())
      await Promise.all(replicas.map(({ webhooks }) => deliver(webhook, webhooks, SECRET)));
    await eventually(() => expect(botComments(repo, number).at(1)).toContain("No score"));
    for (const { child } of replicas) child.kill("SIGTERM");

    expect(await Promise.all(replicas.map(({ exit }) => exit))).toEqual([0, 0]);
    expect(botComments(repo, number)).toEqual(
      ["t1", "t2"].map((id) => expect.stringContaining(`in reply to ${id}`)),
    );
    expect(models.calls.filter(isPerformer)).toHaveLength(2);
  });

  test("takes webhooks from a smee channel", async () => {
    const { repo, ada } = hosted;
    let stream: ServerResponse | undefined;
    const channel = createServer((_, response) => {
      stream = response;
      response.writeHead(200, { "content-type": "text/event-stream" }).flushHeaders();
    }).unref();
    await once(channel.listen(0, "127.0.0.1"), "listening");
    const server = await startServer({
      WEBHOOK_PROXY_URL: `http://127.0.0.1:${(channel.address() as AddressInfo).port}/channel`,
    });
    // The round at the start has read the issues, so only the webhook can bring this one.
    await eventually(() =>
      expect(hosted.github.requests.map(({ path }) => path)).toContain("/repos/ada/library/pulls"),
    );

    const { id, name, payload, number } = repo.openIssue(ada, "Chocolate", CHEMISTRY.question);
    const signature = createHmac("sha256", SECRET).update(JSON.stringify(payload)).digest("hex");
    const headers = {
      "x-github-event": name,
      "x-github-delivery": id,
      "x-hub-signature-256": `sha256=${signature}`,
    };
    stream?.write(`data: ${JSON.stringify({ ...headers, body: payload })}\n\n`);
    await eventually(() => expect(botComments(repo, number)).toHaveLength(1));
    server.child.kill("SIGINT");
    expect(await server.exit).toBe(0);
    channel.close();
  });

  test("refuses to start on settings that cannot work, and says what to do", async () => {
    const mistakes: [Record<string, string>, RegExp][] = [
      [{ APP_ID: "", WEBHOOK_SECRET: " " }, /without APP_ID and WEBHOOK_SECRET.*app\.yml/],
      [{ PRIVATE_KEY: "half a key" }, /not a whole key/],
      [{ APP_ID: "999" }, /does not accept this App's id/],
      [{ PORT: new URL(hosted.github.url).port }, /another program is using it/],
      [{ WEBHOOK_PROXY_URL: `${hosted.github.url}/no-channel` }, /could not connect to the webhook proxy/],
    ];
    for (const [env, words] of mistakes) {
      const server = await launchServer(env);
      expect([await server.exit, server.output()]).toEqual([2, expect.stringMatching(words)]);
    }
  });
});

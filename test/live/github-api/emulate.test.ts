import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { afterEach, beforeEach, describe, expect, test } from "vitest";
import { z } from "zod";
import { appSettings } from "../../../src/surfaces/app/app-settings.ts";
import { githubApp } from "../../../src/surfaces/app/github-app.ts";
import type { Access, ServedRepository, Source } from "../../../src/surfaces/app/source.ts";
import { eventually } from "../../surfaces/programs.ts";
import { type Emulator, INSTALLATION, newKey, startEmulator } from "./emulator.ts";
import { CHECK, DISPLAY } from "./every-call.ts";

const LIBRARY = "/repos/ada/library";

let receiver: Server;
let emulator: Emulator;
let logged: string[];

beforeEach(async () => {
  logged = [];
  receiver = createServer().listen(0, "127.0.0.1");
  await once(receiver, "listening");
  const { port } = receiver.address() as AddressInfo;
  emulator = await startEmulator(`http://127.0.0.1:${port}/api/github/webhooks`);
});
afterEach(async () => {
  receiver.close().closeAllConnections();
  await emulator.close();
});

function signIn(env: Record<string, string> = {}): Promise<Source> {
  const machine = { ...emulator.machine, env: { ...emulator.machine.env, ...env } };
  return githubApp(appSettings(machine), machine, (message) => logged.push(message));
}

/** Ada opens an issue, and the App learns of her library from the emulator's own signed webhook. */
async function connectByWebhook(): Promise<Access> {
  const hinted: ServedRepository[] = [];
  const source = await signIn();
  receiver.on("request", await source.webhooks({ hint: (served) => hinted.push(served), catchUp() {} }));
  await emulator.ask(`${LIBRARY}/issues`, { body: { title: "Coffee at night" } });
  await eventually(() => expect(hinted.map(({ name }) => name)).toEqual(["ada/library"]));
  return (hinted[0] as ServedRepository).connect();
}

describe("against emulate, the App", () => {
  test("is refused with another key or another id", async () => {
    const mistakes: Record<string, string>[] = [{ PRIVATE_KEY: newKey() }, { APP_ID: "999" }];
    for (const env of mistakes) {
      await expect(signIn(env)).rejects.toThrow("GitHub does not accept this App's id and private key.");
    }
  });

  test("signs in, lists its installations, and gets a token for each", async () => {
    const source = await signIn();
    // emulate has no `GET /installation/repositories`, so the last step is tried only against the fake.
    expect(await source.repositories()).toEqual([]);
    expect(logged).toEqual([expect.stringMatching(`^Installation ${INSTALLATION} is left .*Not Found`)]);
    expect((await emulator.ask("/_emulate/installation-tokens")).data).toMatchObject({
      installation_tokens: [{ installation: { id: INSTALLATION } }],
    });
  });

  test("follows a webhook to a private library, replies as itself, and knows its reply again", async () => {
    const { forge } = await connectByWebhook();
    expect([await forge.isPublic(), await forge.permission("ada")]).toEqual([false, "admin"]);
    const reply = await forge.createComment(1, DISPLAY);
    expect(reply).toMatchObject({ author: { login: "carrel[bot]", bot: true }, marker: DISPLAY.marker });
    expect(await forge.comment(reply.id)).toEqual(reply);
  });

  test("gives git a token that opens one library's contents and nothing else", async () => {
    const { authorization } = await connectByWebhook();
    const token = atob((await authorization()).slice("Basic ".length)).split(":")[1] ?? "";
    const answers = [
      await emulator.ask(`${LIBRARY}/contents/README.md`, { token }),
      await emulator.ask("/repos/ada/diary/contents/README.md", { token }),
      await emulator.ask(`${LIBRARY}/issues`, { token, body: { title: "Not allowed" } }),
    ];
    expect(answers.map(({ status }) => status)).toEqual([200, 403, 403]);
  });

  // emulate names no App on a run, so Carrel takes none for its own, and adds a run where on GitHub it changes one.
  test("reports a check run, and then a different result in its place", async () => {
    const { forge } = await connectByWebhook();
    const { sha } = z.object({ sha: z.string() }).parse((await emulator.ask(`${LIBRARY}/commits/main`)).data);
    const shown = async (): Promise<unknown> =>
      (await emulator.ask(`${LIBRARY}/commits/${sha}/check-runs`)).data;

    await forge.ensureChecks(sha, [CHECK], { fresh: true });
    const output = { title: CHECK.summary, summary: CHECK.details };
    expect(await shown()).toMatchObject({
      check_runs: [
        { name: "scribe", status: "completed", conclusion: "success", details_url: CHECK.url, output },
      ],
    });
    const failed = { ...CHECK, passed: false, summary: "An edge was altered." };
    await forge.ensureChecks(sha, [failed], { fresh: false });
    expect(await shown()).toMatchObject({
      check_runs: [{ name: "scribe", conclusion: "failure", output: { title: failed.summary } }],
    });
  });
});

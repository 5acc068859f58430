import { cp, readdir, readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { afterEach, beforeEach, describe, expect, test } from "vitest";
import { parse } from "yaml";
import type { Webhook } from "../../support/github/index.ts";
import {
  botComments,
  eventsOn,
  type HostedLibrary,
  startHostedLibrary,
} from "../../support/hosted-library.ts";
import { type ModelServer, startModelServer } from "../../support/model-server.ts";
import { LATENCY, sampleCast } from "../../support/sample-cast.ts";
import { eventually, launch, type Running } from "../programs.ts";
import { walkTheLoop } from "../whole-loop.ts";

const SCHEDULE = { name: "schedule", payload: { schedule: "37 4 * * *" } };

let hosted: HostedLibrary;
let models: ModelServer;
let vendored: string;
let cache: string;
let tokens: string[];

beforeEach(async () => {
  [hosted, models] = await Promise.all([startHostedLibrary(), startModelServer(sampleCast)]);
  [vendored, cache, tokens] = [await hosted.folder(), await hosted.folder(), []];
  await cp(new URL("../../../action", import.meta.url), vendored, { recursive: true });
});
afterEach(() => Promise.all([models.close(), hosted.stop()]));

/** Starts the bundle as a runner would, from a copy with no node_modules above it. */
async function startJob(
  event: Pick<Webhook, "name" | "payload">,
  env: Record<string, string> = {},
): Promise<Running> {
  const { github, repo } = hosted;
  const workspace = await hosted.folder();
  await writeFile(join(workspace, "event.json"), JSON.stringify(event.payload));
  const { main } = parse(await readFile(join(vendored, "action.yml"), "utf8")).runs;
  const { ANTHROPIC_API_KEY = "", ...modelAddress } = models.env("anthropic");
  const token = repo.actionsToken();
  tokens.push(token);
  const runner = {
    GITHUB_EVENT_NAME: event.name.replace("pull_request", "pull_request_target"),
    GITHUB_EVENT_PATH: join(workspace, "event.json"),
    GITHUB_REPOSITORY: repo.fullName,
    GITHUB_SERVER_URL: github.url,
    GITHUB_API_URL: github.api,
    CARREL_HOME: cache,
    "INPUT_GITHUB-TOKEN": token,
    "INPUT_ANTHROPIC-API-KEY": ANTHROPIC_API_KEY,
    "INPUT_OPENAI-API-KEY": "",
  };
  return launch([join(vendored, main)], { ...runner, ...modelAddress, ...env }, workspace);
}

async function job(...args: Parameters<typeof startJob>): Promise<{ code: number | null; log: string }> {
  const running = await startJob(...args);
  return { code: await running.exit, log: running.output() };
}

describe("the bundled Action", () => {
  test("goes from an event to a merged edge and its recall, and leaves no credential in its cache", async () => {
    const { github, repo } = hosted;
    await walkTheLoop(hosted, models, {
      async after(assert) {
        for (const event of github.takeWebhooks()) {
          expect(await job(event)).toEqual({ code: 0, log: expect.not.stringMatching(/^::/m) });
        }
        await assert();
      },
      checksOn: (commit) =>
        Object.fromEntries(
          repo.statuses.filter(({ sha }) => sha === commit).map((one) => [one.context, one.state]),
        ),
    });
    expect(repo.checkRuns).toEqual([]);

    const headers = tokens.map((token) => Buffer.from(`x-access-token:${token}`).toString("base64"));
    const secrets = [...tokens, ...headers, models.env("anthropic").ANTHROPIC_API_KEY ?? ""];
    const files = (await readdir(cache, { recursive: true, withFileTypes: true })).filter((entry) =>
      entry.isFile(),
    );
    const kept = Buffer.concat(
      await Promise.all(files.map((file) => readFile(join(file.parentPath, file.name)))),
    );
    expect(kept.includes(repo.fullName)).toBe(true);
    expect(secrets.filter((secret) => kept.includes(secret))).toEqual([]);
  }, 240_000);

  test("with no key, the daily run answers an issue whose event was lost", async () => {
    const { number } = hosted.repo.openIssue(hosted.ada, "Does caffeine cause longer sleep latency?");
    expect(await job(SCHEDULE, { "INPUT_ANTHROPIC-API-KEY": "" })).toMatchObject({ code: 0 });
    expect(botComments(hosted.repo, number)).toEqual([expect.stringContaining(LATENCY.sentence)]);
    expect(models.calls).toEqual([]);
  });

  test("a cancelled job gives up its claim, so that the next one finishes at once", async () => {
    const { repo, ada } = hosted;
    const opened = repo.openIssue(ada, "Coffee at night", LATENCY.question);
    models.script = () => ({ cut: "Caffeine", by: "silence" });
    const running = await startJob(opened);
    await eventually(() => expect(models.calls).toHaveLength(1));
    running.child.kill("SIGINT");
    await eventually(() => expect(running.output()).toMatch(/^::error.*was stopped/m));
    expect(await running.exit).toBe(1);
    expect((await eventsOn(repo)).map(({ type }) => type)).toContain("turn.released");

    models.script = sampleCast;
    expect(await job(SCHEDULE)).toMatchObject({ code: 0 });
    expect(botComments(repo, opened.number)).toEqual([expect.stringContaining("100%")]);
  });

  test("a failure fails the job with one error, which says what to do", async () => {
    expect(await job(SCHEDULE, { "INPUT_GITHUB-TOKEN": "ghs_expired" })).toEqual({
      code: 1,
      log: expect.stringMatching(/^::error title=Carrel::[^\n]*token[^\n]*\n$/),
    });
    const mistakes: [Record<string, string>, string][] = [
      [{ "INPUT_GITHUB-TOKEN": "" }, "github-token is empty"],
      [{ "INPUT_OPENALEX-API-KEY": "two words" }, "openalex-api-key has a space"],
      [{ "INPUT_OPENAI-API-KEY": "two words" }, "openai-api-key has a space"],
      [{ "INPUT_BASE-URL": "localhost:11434" }, "base-url is not a web address"],
      [{ "INPUT_API-KEY": "key" }, "base-url is not"],
      [{ GITHUB_EVENT_PATH: "" }, "which event"],
    ];
    for (const [env, words] of mistakes) {
      expect(await job(SCHEDULE, env)).toEqual({ code: 1, log: expect.stringContaining(words) });
    }
  });
});

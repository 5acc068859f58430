import { afterEach, beforeEach, describe, expect, test } from "vitest";
import { appSettings } from "../../../src/surfaces/app/app-settings.ts";
import { githubApp } from "../../../src/surfaces/app/github-app.ts";
import { type GitHub, startGitHub } from "../../support/github/index.ts";

let github: GitHub;

beforeEach(async () => {
  github = await startGitHub();
});
afterEach(() => github.stop());

describe("the App's token for git", () => {
  test("is for one repository's contents, is shared while it is fresh, and is renewed before it expires", async () => {
    const app = github.app("carrel");
    const repo = await github.createRepo(github.account("ada"), "library");
    github.install(app, repo);
    const env = {
      APP_ID: String(app.id),
      PRIVATE_KEY: btoa(app.privateKey),
      WEBHOOK_SECRET: "secret",
      GITHUB_API_URL: github.api,
    };
    // This machine's clock is a day behind GitHub's.
    const machine = { env, now: () => new Date(github.clock.ms() - 86_400_000) };
    const [served] = await (await githubApp(appSettings(machine), machine, () => {})).repositories();
    const access = await served?.connect();
    const token = async (): Promise<string> =>
      atob((await access?.authorization())?.slice("Basic ".length) ?? "").split(":")[1] ?? "";

    const [first, same] = await Promise.all([token(), token()]);
    expect(github.requests.at(-1)?.body).toEqual({
      repository_ids: [repo.id],
      permissions: { contents: "write" },
    });
    github.clock.advance(40 * 60);
    expect([same, await token()]).toEqual([first, first]);
    github.clock.advance(15 * 60);
    const renewed = await token();
    github.clock.advance(10 * 60);
    expect([github.credential(first), github.credential(renewed)?.user]).toEqual([null, app.bot]);
  });
});

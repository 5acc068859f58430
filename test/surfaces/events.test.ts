import { describe, expect, test } from "vitest";
import { githubSite } from "../../src/features/hosting/github-site.ts";
import { annotation, logLines } from "../../src/surfaces/action/job-log.ts";
import { type Hint, hintOf } from "../../src/surfaces/hint.ts";

const BOT = { sender: { type: "Bot" } };
const RUN = { sweep: false, landing: false };

function pull(action: string, ref: string, merged = false): object {
  return { action, pull_request: { merged, head: { ref } } };
}

describe("an event", () => {
  test.each<[string, string, object, Hint | null]>([
    ["a person's comment starts a run", "issue_comment", { action: "created" }, RUN],
    ["a review starts a run", "pull_request_review", { action: "submitted" }, RUN],
    ["so does a line comment", "pull_request_review_comment", { action: "created" }, RUN],
    ["so does the workflow that relays a review", "workflow_run", { action: "completed" }, RUN],
    ["a bot's comment starts nothing", "issue_comment", { action: "created", ...BOT }, null],
    ["a deleted comment starts a sweep", "issue_comment", { action: "deleted" }, { ...RUN, sweep: true }],
    ["a transferred issue starts a sweep", "issues", { action: "transferred" }, { ...RUN, sweep: true }],
    ["an assignment starts nothing", "issues", { action: "assigned" }, null],
    ["a push to the record starts nothing", "push", { ref: "refs/heads/record" }, null],
    ["a push to a proposal starts nothing", "push", { ref: "refs/heads/proposal/2" }, null],
    [
      "a bot's push to main is examined",
      "push",
      { ref: "refs/heads/main", ...BOT },
      { ...RUN, landing: true },
    ],
    [
      "Carrel's own pull request starts nothing",
      "pull_request",
      { ...pull("opened", "proposal/2"), ...BOT },
      null,
    ],
    ["another bot's pull request is checked", "pull_request", { ...pull("opened", "update"), ...BOT }, RUN],
    [
      "a bot's merge is examined",
      "pull_request",
      { ...pull("closed", "proposal/2", true), ...BOT },
      { ...RUN, landing: true },
    ],
    ["the Re-run button starts a run", "check_run", { action: "rerequested" }, RUN],
    ["a finished check starts nothing", "check_run", { action: "completed" }, null],
  ])("%s", (_, event, payload, hint) => {
    expect(hintOf(event, payload)).toEqual(hint);
  });
});

describe("a job's log", () => {
  const words = "one\n::warning::two\r  ::notice::three ##[warning]four 100%0A my-model-key";

  test("has no line that the runner would take for a command", () => {
    expect(logLines(words, ["my-model-key"]).split("\n")).toEqual([
      "carrel: one",
      "carrel: ::warning::two",
      "carrel:   ::notice::three ## [warning]four 100%0A [redacted]",
      "",
    ]);
  });

  test("keeps an error on one line", () => {
    expect(annotation("error", words, ["my-model-key"])).toBe(
      "::error title=Carrel::one%0A::warning::two%0A  ::notice::three ## [warning]four 100%250A [redacted]\n",
    );
  });
});

describe("the forge's address", () => {
  test.each([
    [{}, "https://github.com", "https://api.github.com"],
    [{ GITHUB_SERVER_URL: "https://git.example/" }, "https://git.example", "https://git.example/api/v3"],
    [{ GITHUB_API_URL: "https://git.example/api/v3" }, "https://git.example", "https://git.example/api/v3"],
  ])("follows from %j", (env, web, api) => {
    expect(githubSite({ env, now: () => new Date() })).toEqual({ kind: "github", web, api });
  });
});

import { Octokit } from "@octokit/rest";
import { describe, expect, test } from "vitest";
import { giteaAddress } from "../../../src/base/forge/address.ts";
import { connectForge } from "../../../src/base/forge/connect.ts";
import type { Forge } from "../../../src/base/forge/forge.ts";

const address = giteaAddress("http://127.0.0.1:3000/ada/library");
const [ada, bob] = [
  { login: "ada", id: 1 },
  { login: "bob", id: 2 },
];

/** A forge whose network gives these answers, by path. What a real Gitea does is tested in test/live/gitea. */
function answering(answers: Record<string, unknown>): Forge {
  const fetch = async (url: string): Promise<Response> =>
    Response.json(answers[new URL(url).pathname.replace("/api/v1/repos/ada/library", "")]);
  const octokit = new Octokit({ auth: "token", baseUrl: address.api, request: { fetch } });
  return connectForge({ address, octokit, checks: "statuses", self: "carrel", secrets: [] });
}

describe("an address on Gitea", () => {
  test("may be under a path, and leaves its credentials behind", () => {
    expect(giteaAddress("https://ada:secret@example.org/git/ada/my.notes.git/")).toEqual({
      kind: "gitea",
      web: "https://example.org/git",
      api: "https://example.org/git/api/v1",
      owner: "ada",
      repo: "my.notes",
    });
  });

  test.each([
    "ada/library",
    "localhost:3000/ada/library",
    "http://localhost/ada",
    "https://github.com/ada/library",
  ])("is not %j", (url) =>
    expect(() => giteaAddress(url)).toThrow("not the address of a repository on Gitea"),
  );
});

describe("Gitea's word", () => {
  test("on who merged is not taken while it goes by a commit's author", async () => {
    const side = { ref: "main", sha: "b", repo: { id: 1 } };
    const time = "2026-01-02T03:04:05Z";
    const pull = {
      ...{ id: 1, number: 1, title: "Notes", state: "closed", user: bob, head: side, base: side },
      ...{ created_at: time, updated_at: time, merged_at: time, merge_commit_sha: "b", merged_by: ada },
    };
    const mergeOf = (autodetect_manual_merge: boolean): Promise<unknown> =>
      answering({
        "": { owner: ada, autodetect_manual_merge },
        "/commits/b/pull": pull,
        "/pulls/1": pull,
      }).mergeOf("b");
    expect(await mergeOf(false)).toMatchObject({ by: ada });
    expect(await mergeOf(true)).toBeNull();
  });

  test("on who pushed is read from pushes to main alone, newest first", async () => {
    const push = (id: number, act_user: object, range: string, changes: object = {}): object => ({
      ...{
        id,
        act_user,
        op_type: "commit_repo",
        ref_name: "refs/heads/main",
        created: "2026-01-02T03:04:05Z",
      },
      content: JSON.stringify({
        HeadCommit: { Sha1: range.at(-1) },
        CompareURL: `ada/library/compare/${range}`,
      }),
      ...changes,
    });
    const feed = [
      push(1, bob, "a...b"),
      push(2, ada, "a...b", { op_type: "comment_issue" }),
      push(3, ada, "a...b", { ref_name: "refs/heads/notes" }),
      push(4, ada, "a...b", { content: "{ cut short" }),
      push(5, ada, "b...c"),
    ];
    expect(await answering({ "/activities/feeds": feed }).movements("a")).toMatchObject([
      { before: "b", after: "c", by: ada },
      { before: "a", after: "b", by: bob },
    ]);
  });

  test("on who may write is not taken in an organisation, where readers can be assignees", async () => {
    const forge = answering({ "": { owner: { login: "ada", id: 9 } }, "/assignees": [bob] });
    await expect(forge.permission("bob")).rejects.toThrow("not in an organisation");
  });
});

import { expect } from "vitest";
import type { Check, Display, Forge } from "../../../src/base/forge/forge.ts";
import type { Bench } from "../../base/forge/bench.ts";
import { beginReview, submitReview } from "../../support/github/reviews.ts";

export const DISPLAY: Display = { marker: "turn:t1", text: "Caffeine delays sleep." };
export const CHECK: Check = {
  name: "scribe",
  passed: true,
  summary: "Every edge is as it was proposed.",
  details: "Three edges were compared with the record.",
  url: "https://example.org/checks/scribe",
};

/** The forge, and the names of its methods that have not yet been asked for. */
export function watched(forge: Forge): { forge: Forge; unused: Set<string> } {
  const unused = new Set(Object.keys(forge));
  unused.delete("address");
  const get = (target: Forge, name: keyof Forge): unknown => {
    unused.delete(name);
    return target[name];
  };
  return { forge: new Proxy(forge, { get }), unused };
}

export async function askAboutAccess(forge: Forge): Promise<void> {
  expect(await forge.isPublic()).toBe(false);
  expect(await forge.repositoryId()).toBeGreaterThan(0);
  const standings = await Promise.all(["ada", "bob", "nobody"].map((login) => forge.permission(login)));
  expect(standings).toEqual(["admin", "write", "none"]);
  expect([await forge.isCollaborator("bob"), await forge.isCollaborator("nobody")]).toEqual([true, false]);
  expect(await forge.hasSecondAdministrator()).toBe(false);
  await expect(forge.tokenHolder()).rejects.toThrow(/did not allow .*learn who you are/);
}

export async function converse(forge: Forge, { github, repo, ada, bob }: Bench): Promise<void> {
  const { number: thread } = repo.openIssue(ada, "Coffee at night", "Does it matter?");
  repo.label(ada, thread, "carrel");
  // More than a page, so that the queries which follow a link are seen too.
  for (let count = 0; count < 101; count += 1) repo.comment(bob, thread, `Remark ${count}`);
  const reply = await forge.createComment(thread, DISPLAY);
  expect(forge.shows(reply.body, DISPLAY)).toBe(true);
  expect(await forge.commentsSince(null)).toHaveLength(102);
  await forge.acknowledge({ thread, comment: null });
  await forge.acknowledge({ thread, comment: reply.id });
  await forge.acknowledge({ thread, comment: reply.id });

  github.clock.advance(60);
  await forge.editComment(reply.id, { ...DISPLAY, text: "It does." });
  expect(await forge.commentsSince(github.clock.now())).toEqual([await forge.comment(reply.id)]);

  const bytes = Buffer.from("A picture");
  const pasted = github.pictures.paste(bytes);
  const id = /assets\/([^"]+)/.exec(pasted)?.[1] ?? "";
  const { comment } = repo.comment(ada, thread, pasted);
  expect(await forge.attachment({ thread, comment }, id, 100)).toEqual({ name: null, bytes });
  expect(await forge.attachment({ thread, comment: null }, id, 100)).toBeNull();
  await expect(forge.attachment({ thread, comment }, id, 3)).rejects.toThrow(/over the limit/);
  github.clock.advance(60);

  const { number } = await forge.createIssue("An alarm", { ...DISPLAY, marker: "alarm:1" }, ["carrel"]);
  await forge.editIssue(number, { title: "A past alarm", display: DISPLAY, open: false });
  repo.reopen(ada, number);
  repo.label(ada, number, "seen");
  await forge.removeLabel(number, "carrel");
  expect(await forge.lastActor(number, "reopened")).toMatchObject({ login: "ada" });
  expect(await forge.threadsSince(github.clock.now())).toEqual([await forge.thread(number)]);
  await forge.waitOutLag();
}

export async function propose(forge: Forge, { repo, ada }: Bench): Promise<void> {
  const start = repo.tip("main") ?? "";
  const { commit } = await repo.push(ada, "proposal/1", { "map/e1.md": "An edge.\n" });
  await forge.createPull("proposal/1", "One edge", DISPLAY);
  const number = (await forge.pullFrom("proposal/1"))?.number ?? 0;
  await forge.editPull(number, { title: "An edge", display: DISPLAY, open: false });
  expect(await forge.closing(number)).toMatchObject({ by: { bot: true }, byDeletion: false });
  await forge.editPull(number, { open: true });
  expect(await forge.pullsFrom("proposal/1")).toMatchObject([{ number, open: true }]);
  expect(await forge.descriptionEdits(number)).toEqual([]);
  expect(await forge.soleWriter()).toBeNull();
  expect(await forge.openPulls()).toEqual([await forge.pull(number)]);

  await forge.ensureChecks(commit, [CHECK, { ...CHECK, name: "bare", details: "", url: "" }], {
    fresh: true,
  });
  await forge.ensureChecks(
    commit,
    [{ ...CHECK, passed: false, summary: "é".repeat(300), details: "é".repeat(70_000) }],
    {
      fresh: false,
    },
  );

  submitReview(repo, beginReview(repo, ada, number, { "map/e1.md": "/drop" }), "CHANGES_REQUESTED", "No.");
  const reviews = await forge.reviews(number);
  expect(reviews).toMatchObject([{ path: "map/e1.md" }, { verdict: "changes-requested" }]);
  expect(await forge.writersOf(reviews)).toMatchObject(reviews.map(() => ({ account: { login: "ada" } })));
  for (const { id, part } of reviews) await forge.acknowledge({ thread: number, comment: id, part });

  const merged = await repo.merge(ada, number);
  expect(await forge.mergeOf(merged.commit)).toMatchObject({ pull: number, by: { login: "ada" } });
  expect(await forge.movements(start)).toMatchObject([{ type: "pr_merge" }, { before: null }]);
  expect(await forge.lastActor(number, "closed")).toMatchObject({ login: "ada" });
  expect(await forge.threadsSince(null)).toContainEqual(expect.objectContaining({ number, isPull: true }));
}

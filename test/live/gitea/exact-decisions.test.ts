import { appendFile } from "node:fs/promises";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { cast } from "../../kernel/reconciler/cast.ts";
import { eventually, type Running } from "../../surfaces/programs.ts";
import { git, Library, type Pull, startWorld, type World } from "./library.ts";

let world: World;
beforeAll(async () => {
  world = await startWorld();
  world.models.script = cast;
});
afterAll(() => world?.stop());

async function proposing(
  name: string,
  words: string,
): Promise<{ library: Library; server: Running; pull: Pull }> {
  const library = await Library.hosted(world, name);
  const server = await library.serve();
  await library.openIssue(world.ada, words);
  return { library, server, pull: await library.checkedPull() };
}

async function stop(server: Running): Promise<void> {
  server.child.kill("SIGTERM");
  await server.exit;
}

async function mapOf(library: Library): Promise<unknown[]> {
  return (await library.carrel<{ edges: unknown[] }>(await library.clone(world.bob), ["map", "list"])).edges;
}

/** Puts a second edge's push on the far side of her decision, where a race would put it. */
async function decideDuringPush(
  name: string,
  decide: (library: Library, pull: Pull) => Promise<unknown>,
): Promise<{ library: Library; pull: Pull }> {
  const { library, server, pull } = await proposing(name, "Gin goes with tonic.");
  await library.comment(world.ada, pull.number - 1, "Rum goes with cola.");
  await eventually(async () => expect((await library.checkedPull()).head.sha).not.toBe(pull.head.sha));
  await stop(server);
  const clone = await library.clone(world.bot);
  const grown = await git(clone, "rev-parse", `origin/${pull.head.ref}`);
  await git(clone, "push", "--force", "origin", `${pull.head.sha}:refs/heads/${pull.head.ref}`);
  await eventually(async () =>
    expect(await git(clone, "ls-remote", "origin", `refs/pull/${pull.number}/head`)).toContain(pull.head.sha),
  );
  await decide(library, pull);
  await git(clone, "push", "origin", `${grown}:refs/heads/${pull.head.ref}`);
  return { library, pull };
}

function close(library: Library, { number }: Pull): Promise<unknown> {
  return world.ada.ask("PATCH", `${library.api}/pulls/${number}`, { state: "closed" });
}

test("what she dropped a moment before merging is not on the map", async () => {
  const { library, server, pull } = await proposing("drop", "Tea goes with biscuits. Milk goes with honey.");
  await stop(server);
  await library.comment(world.ada, pull.number, "/drop 2");
  await library.merge(world.ada, pull.number);
  await library.serve();

  await library.recorded("proposal.merged", { head: pull.head.sha, items: [expect.any(String)] });
  expect(await mapOf(library)).toHaveLength(1);
  await eventually(async () =>
    expect((await library.read<Pull>(`/pulls/${pull.number}`)).body).toContain("You dropped edge 2"),
  );
  await library.expectSound();
});

test("a merge during a push records the head that was merged, and the rest carries over", async () => {
  const { library, pull } = await decideDuringPush("merging", ({ api }, { number }) =>
    eventually(() => world.ada.ask("POST", `${api}/pulls/${number}/merge`, { Do: "squash" })),
  );
  await library.serve();
  await library.recorded("proposal.merged", { head: pull.head.sha, items: [expect.any(String)] });
  expect((await library.checkedPull()).body).toContain("cola");
});

test("a closing during a push refuses what she saw, and her deleting a branch refuses nothing", async () => {
  const { library, pull } = await decideDuringPush("closing", close);
  await library.serve();
  await library.recorded("proposal.rejected", { head: pull.head.sha, items: [expect.any(String)] });
  const carried = await library.checkedPull();
  expect(carried.body).toContain("cola");

  await git(await library.clone(world.ada), "push", "origin", `:${carried.head.ref}`);
  await eventually(async () =>
    expect((await library.replies(carried.number)).join()).toContain("refuses nothing"),
  );
  expect((await library.checkedPull()).body).toContain("cola");
  expect(await library.events("proposal.rejected")).toHaveLength(1);
});

test("of the pull requests that Gitea lets a race open, closing one decides nothing, and one is left", async () => {
  const { library, server, pull } = await proposing("duplicates", "Gin goes with tonic.");
  await stop(server);
  const opening = { title: "Again", head: pull.head.ref, base: "main" };
  const open = (): Promise<Pull[]> => library.read("/pulls?state=open");
  await eventually(async () => {
    for (const one of await open())
      await world.bot.ask("PATCH", `${library.api}/pulls/${one.number}`, { state: "closed" });
    await Promise.all([1, 2, 3].map(() => world.bot.attempt("POST", `${library.api}/pulls`, opening)));
    expect(await open()).toHaveLength(3);
  });
  const [newest = pull] = (await open()).sort((a, b) => b.number - a.number);
  await close(library, newest);
  await library.serve();

  const kept = await library.checkedPull();
  expect(await library.events("proposal.rejected")).toEqual([]);
  await new Promise((resolve) => setTimeout(resolve, 1100));
  await close(library, kept);
  await library.recorded("proposal.rejected", { items: [expect.any(String)] });
});

test("servers that race open one pull request for what is carried over", async () => {
  const { library, pull } = await decideDuringPush("racing", close);
  // Each has a port and a cache of its own.
  const rivals = await Promise.all([1, 2, 3].map(() => Library.found(world, "racing")));
  await Promise.all(rivals.map((rival) => rival.serve()));
  await library.recorded("proposal.rejected", { head: pull.head.sha });
  await library.checkedPull();
  expect(await library.read("/pulls?state=all")).toHaveLength(2);
});

test("a collaborator's change to a grant is named, fails governance until approved, and is not in force if merged first", async () => {
  const { ada, bob } = world;
  const { library, pull } = await proposing("grant", "/grant performer write notes To keep drafts");
  const clone = await library.clone(bob, "--branch", pull.head.ref);
  const change = async (lines: string): Promise<string> => {
    await appendFile(join(clone, `grants/g${pull.head.ref.split("/")[1]}.yml`), lines);
    await git(clone, "commit", "--all", "--amend", "--no-edit");
    await git(clone, "push", "--force");
    const head = await git(clone, "rev-parse", "HEAD");
    await eventually(async () => {
      const { body } = await library.read<Pull>(`/pulls/${pull.number}`);
      expect(body).toMatch(
        new RegExp(`bob changed this proposal.*/approve ${head.slice(0, 12)}[^]*run \`tidy\``),
      );
      const { statuses } = await library.read<{ statuses: unknown[] }>(`/commits/${head}/status`);
      expect(statuses).toContainEqual(expect.objectContaining({ context: "governance", status: "failure" }));
    });
    return head;
  };
  await library.comment(ada, pull.number, `/approve ${await change("execute:\n  tidy:\n    run: [date]\n")}`);
  await library.checkedPull();

  await change("  other:\n    run: [ls]\n");
  await ada.ask("DELETE", `${library.api}/branch_protections/main`);
  const earlier = await library.events("proposal.merged");
  const to = await library.merge(ada, pull.number);
  await library.recorded("landing.judged", { to, verdict: "foreign", unwanted: "changed" });
  expect(await library.events("proposal.merged")).toEqual(earlier);
});

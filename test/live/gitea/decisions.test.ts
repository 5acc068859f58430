import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { LATENCY } from "../../support/sample-cast.ts";
import { eventually } from "../../surfaces/programs.ts";
import { git, Library, type Post, type Pull, startWorld, type World } from "./library.ts";

let world: World;
beforeAll(async () => {
  world = await startWorld();
});
afterAll(() => world?.stop());

async function proposing(name: string): Promise<{ library: Library; pull: Pull }> {
  const library = await Library.hosted(world, name);
  await library.serve();
  await library.openIssue(world.bob, LATENCY.question);
  return { library, pull: await library.checkedPull() };
}

async function mapOf(library: Library): Promise<unknown[]> {
  return (await library.carrel<{ edges: unknown[] }>(await library.clone(world.bob), ["map", "list"])).edges;
}

const by = (name: string): unknown => expect.objectContaining({ name });

describe("with protection on", () => {
  test("Gitea refuses the bot's and a collaborator's merges and pushes, and takes the owner's squash", async () => {
    const { ada, bob, bot } = world;
    const { library, pull } = await proposing("protected");
    for (const person of [bot, bob]) {
      await eventually(async () =>
        expect(
          await person.attempt("POST", `${library.api}/pulls/${pull.number}/merge`, {
            Do: "merge",
            force_merge: true,
          }),
        ).toMatchObject({ status: 405, body: { message: expect.stringMatching(/not allowed to merge/i) } }),
      );
      await expect(library.push(person, "main", "note.md")).rejects.toThrow(/protected branch main/);
    }
    const clone = await library.clone(bot);
    await expect(
      git(clone, "push", "--force", "origin", "origin/record~1:refs/heads/record"),
    ).rejects.toThrow(/protected/);
    await expect(git(clone, "push", "origin", ":record")).rejects.toThrow(/protected/);
    expect(await mapOf(library)).toEqual([]);

    const to = await library.merge(ada, pull.number, "squash");
    await library.recorded("landing.judged", { to, verdict: "approved", by: by("ada"), pull: pull.number });
    expect(await mapOf(library)).toHaveLength(1);
  });

  test("the owner's own push is approved, and so is her rebase onto it", async () => {
    const { library, pull } = await proposing("rebase");
    const pushed = await library.push(world.ada, "main", "note.md");
    await library.recorded("landing.judged", { to: pushed, verdict: "approved", evidence: "activity" });
    await library.checkedPull();
    const to = await library.merge(world.ada, pull.number, "rebase");
    await library.recorded("landing.judged", { from: pushed, to, verdict: "approved" });
    expect(await mapOf(library)).toHaveLength(1);
    await library.expectSound();
  });

  test("a collaborator's closing decides nothing, and the owner's rejects", async () => {
    const { library, pull } = await proposing("closing");
    const path = `${library.api}/pulls/${pull.number}`;
    await world.bob.ask("PATCH", path, { state: "closed" });
    const { number } = await library.checkedPull();
    expect(await library.events("proposal.rejected")).toEqual([]);
    await world.ada.ask("PATCH", `${library.api}/pulls/${number}`, { state: "closed" });
    await library.recorded("proposal.rejected", { actor: by("ada") });
    expect(await mapOf(library)).toEqual([]);
  });
});

describe("with protection off", () => {
  test("a collaborator's merge is inert and raises the alarm, until the owner ratifies it", async () => {
    const { ada, bob } = world;
    const { library, pull } = await proposing("unprotected");
    const alarms = (): Promise<Post[]> => library.read("/issues?labels=carrel-alarm&state=open");
    await ada.ask("DELETE", `${library.api}/branch_protections/main`);
    const to = await library.merge(bob, pull.number);
    await library.recorded("landing.judged", { to, verdict: "foreign", by: by("bob") });
    const line = `/ratify ${to.slice(0, 12)}`;
    await eventually(async () =>
      expect(await alarms()).toMatchObject([{ body: expect.stringContaining(line) }]),
    );
    const alarm = (await alarms())[0]?.number ?? 0;

    await library.comment(bob, alarm, `${line} It is fine`);
    await eventually(async () => expect(await library.replies(alarm)).toHaveLength(1));
    expect(await mapOf(library)).toEqual([]);

    await library.comment(ada, alarm, `${line} I have read it`);
    await eventually(async () => expect(await alarms()).toEqual([]));
    expect(await mapOf(library)).toHaveLength(1);
    await library.expectSound();
  });

  test("a collaborator's push in the owner's name does not ride in on her merge", async () => {
    const { ada, bob } = world;
    const library = await Library.hosted(world, "pushed");
    await ada.ask("DELETE", `${library.api}/branch_protections/main`);
    const his = await library.push(bob, "main", "his.md");
    await library.push(ada, "notes", "hers.md");
    const pull = { title: "My notes", head: "notes", base: "main" };
    await library.merge(ada, (await ada.ask<Pull>("POST", `${library.api}/pulls`, pull)).number, "rebase");
    // More than a page of Gitea's feed now lies between the push and the present.
    const thread = await library.openIssue(world.eve, "Noise");
    for (let note = 1; note <= 55; note += 1) await library.comment(world.eve, thread, `Noise ${note}`);

    await library.serve();
    await library.recorded("landing.judged", { to: his, verdict: "foreign", by: by("bob") });
    const onGitea = (await library.events("landing.judged")).filter(
      ({ evidence }) => evidence !== "keyboard",
    );
    expect(onGitea).toMatchObject([{ to: his }]);
  });
});

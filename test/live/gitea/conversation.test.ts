import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { CHEMISTRY, isPerformer, LATENCY } from "../../support/sample-cast.ts";
import { eventually } from "../../surfaces/programs.ts";
import { git, Library, type Post, type Pull, startWorld, type World } from "./library.ts";

let world: World;
beforeAll(async () => {
  world = await startWorld();
});
afterAll(() => world?.stop());

describe("a library on Gitea", () => {
  test("goes from a question to a merged edge and its recall", async () => {
    const { ada, bob, models } = world;
    const library = await Library.hosted(world, "loop");
    const server = await library.serve();

    const first = await library.openIssue(ada, LATENCY.question);
    const pull = await library.checkedPull();
    await eventually(async () =>
      expect(await library.replies(first)).toEqual([expect.stringContaining("**100%** · 1 of 1 claim")]),
    );
    const [reply = ""] = await library.replies(first);
    expect(reply).toContain(LATENCY.sentence);
    expect(pull.body).toContain(LATENCY.sentence);
    expect(await library.read(`/issues/${first}/reactions`)).toMatchObject([{ content: "eyes" }]);
    expect(reply).toContain(`](${library.url}/src/branch/main/store/access/`);

    const commit = await library.merge(ada, pull.number);
    await library.recorded("landing.judged", { to: commit, verdict: "approved" });

    const later = await library.openIssue(bob, "What changes sleep latency?");
    await eventually(async () =>
      expect(await library.replies(later)).toEqual([expect.stringContaining("100%")]),
    );
    const shown = models.calls.findLast(isPerformer)?.messages.at(0)?.text ?? "";
    expect(/<map>[\s\S]*<\/map>/.exec(shown)?.[0]).toContain(LATENCY.sentence);

    server.child.kill("SIGTERM");
    expect(await server.exit).toBe(0);
    expect(server.output()).not.toContain(world.bot.token);
    expect(await library.replies(first)).toHaveLength(1);
    expect(models.rejections).toEqual([]);
    await library.expectSound();
  });

  test("gives no turn to someone who may only read, or to an unsigned webhook", async () => {
    const { ada, eve, models } = world;
    const library = await Library.hosted(world, "strangers");
    await library.serve();
    const before = models.calls.length;
    const hers = await library.openIssue(eve, "A stranger's question");
    const ours = await library.openIssue(ada, "/help");
    await library.comment(eve, ours, "A stranger's remark");
    await library.comment(ada, ours, "/holdings");
    await eventually(async () => expect(await library.replies(ours)).toHaveLength(2));

    expect(await library.replies(hers)).toEqual([expect.stringContaining("only people with write access")]);
    expect(models.calls).toHaveLength(before);
    expect(JSON.stringify(await library.events("turn.recorded"))).toContain('"ada"');
    expect(JSON.stringify(await library.events("turn.recorded"))).not.toContain('"eve"');
    const forged = await fetch(`http://127.0.0.1:${library.port}/api/gitea/webhooks`, {
      method: "POST",
      headers: { "x-gitea-event": "issues", "x-gitea-signature": "00".repeat(32) },
      body: "{}",
    });
    expect(forged.status).toBe(400);
  });

  test("catches up on more than a page of issues and comments, then follows an edit and a deletion", async () => {
    const { ada, bob, eve } = world;
    const library = await Library.hosted(world, "long");
    const thread = await library.openIssue(ada, "/aside Notes on my reading");
    for (let note = 1; note <= 55; note += 1) {
      await library.openIssue(eve, `Noise ${note}`);
      await library.comment(eve, thread, `Noise ${note}`);
    }
    const lonely = await library.openIssue(ada, "Hello");
    const edited = await library.comment(bob, thread, "Thank you");
    await library.serve();
    await eventually(async () => {
      expect((await library.replies(thread)).join()).toContain("You are welcome");
      expect(await library.replies(lonely)).toHaveLength(1);
    });

    await bob.ask("PATCH", `${library.api}/issues/comments/${edited}`, { body: CHEMISTRY.question });
    await library.recorded("turn.recorded", { alias: `comment:${edited}`, replaces: expect.any(String) });
    await eventually(async () =>
      expect((await library.replies(thread)).join()).toContain(CHEMISTRY.sentence),
    );
    await library.checkedPull();
    expect(await library.events("turn.withdrawn")).toEqual([]);

    await bob.ask("DELETE", `${library.api}/issues/comments/${edited}`);
    const replacing = (await library.events("turn.recorded")).findLast(
      ({ alias }) => alias === `comment:${edited}`,
    );
    await library.recorded("turn.withdrawn", { turn: replacing?.turn });
    await library.expectSound();
  });

  test("takes turns and files from a clone, whose keyboard decides nothing", async () => {
    const { ada, bob } = world;
    const library = await Library.hosted(world, "clone");
    const [clone, note] = [await library.clone(bob), await noteOn("tea")];
    const main = await git(clone, "rev-parse", "main");
    const token = { GITEA_TOKEN: bob.token };

    expect(await library.carrel(clone, ["say", "Is there any tea?"], token)).toMatchObject({
      reply: { text: expect.any(String) },
    });
    const { proposal } = await library.carrel<{ proposal: number }>(clone, ["add", note, "--merge"], token);
    const [pull] = await library.read<[Pull]>("/pulls?state=open");
    expect(await library.carrel(clone, ["proposals"], token)).toMatchObject({
      proposals: [{ number: proposal, url: `${library.url}/pulls/${pull.number}` }],
    });
    for (const env of [{}, token, { GITEA_TOKEN: ada.token }]) {
      await library.carrel(clone, ["merge", String(proposal)], env);
      await library.carrel(clone, ["reject", String(proposal), "--reason", "No"], env);
    }
    expect(await library.read<Pull>(`/pulls/${pull.number}`)).toMatchObject({ state: "open" });
    expect(await git(clone, "ls-remote", "origin", "refs/heads/main")).toContain(main);
    expect(await library.events("proposal.rejected")).toEqual([]);

    await library.serve();
    await library.checkedPull();
    await library.carrel(clone, ["add", await noteOn("cocoa")]);
    await eventually(async () => expect(await library.read<Post[]>("/pulls?state=open")).toHaveLength(2));
    await library.recorded("landing.judged", {
      to: await library.merge(ada, pull.number),
      verdict: "approved",
    });
  });
});

async function noteOn(subject: string): Promise<string> {
  const file = join(await world.folder(), `${subject}.md`);
  await writeFile(
    file,
    `# On ${subject}\n\nA cup of ${subject} before bed did not change how long people slept.\n`,
  );
  return file;
}
